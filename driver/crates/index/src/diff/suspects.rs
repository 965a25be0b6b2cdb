//! The files in which a change may have broken something.

use graphify_facts::inflection::snake_case;
use graphify_facts::{Expr, Facts, Name};
use graphify_resolve::{Change, FileId, ReadKey, Workspace, stale_reads};
use rustc_hash::FxHashSet;

use super::versions::Versions;
use crate::scan::source::Tree;
use crate::update::workspace::StoredWorkspace;
use crate::{Node, Result};

/// Among those that read something which changed: all, if a function's parameters did, since a constructor is called
/// by other names. Otherwise those that asked for a deleted file, or that spell a name which was lost.
pub(super) fn suspects(
    now: &StoredWorkspace,
    tree: &Tree,
    files: &[Versions],
    removed: &[&Node],
    has_new_signatures: bool,
) -> Result<Vec<FileId>> {
    let changes = changes(files);
    let mut lost: FxHashSet<Name> = removed.iter().map(|node| Name::of(&node.name)).collect();
    for change in &changes {
        lost.extend(bound_names(change.before).difference(&bound_names(change.after)));
    }
    if lost.is_empty() && !has_new_signatures {
        return Ok(Vec::new());
    }
    let mut suspects = readers(now, &changes)?;
    // An installed package is read only for the names that the repo defines.
    let undefined: FxHashSet<_> = lost.iter().map(|&name| ReadKey::defined(name)).collect();
    suspects.extend(now.store().readers(|key| undefined.contains(&key))?);
    suspects.extend(files.iter().map(|file| file.id));
    // A name in a string, or one that is only defined, is in no expression.
    let spelled: Vec<String> = removed.iter().flat_map(|it| spellings(&it.name)).collect();
    let holds_text = |file| tree.text(now.path(file)).is_ok_and(|text| spelled.iter().any(|it| text.contains(it)));
    suspects.retain(|&file| {
        has_new_signatures || now.facts(file).is_some_and(|facts| spells(&facts, &lost)) || holds_text(file)
    });
    suspects.extend(readers(now, &changes.into_iter().filter(|change| change.after.is_none()).collect::<Vec<_>>())?);
    suspects.sort_unstable_by_key(|&file| now.path(file));
    suspects.dedup();
    Ok(suspects)
}

/// The ways in which code names a definition. An ORM calls `scopeMostRead` as `mostRead`, and reads
/// `getFullNameAttribute` as `full_name`.
pub(super) fn spellings(name: &str) -> Vec<String> {
    let accessed = || name.strip_prefix("get").or(name.strip_prefix("set"))?.strip_suffix("Attribute");
    let stem =
        name.strip_prefix("scope").or_else(accessed).filter(|it| it.starts_with(|c: char| c.is_ascii_uppercase()));
    let derived = stem.map(|stem| [stem[..1].to_lowercase() + &stem[1..], snake_case(stem)]);
    derived.into_iter().flatten().chain([name.to_owned()]).collect()
}

pub(super) fn changes<'v>(files: &'v [Versions]) -> Vec<Change<'v>> {
    let change = |file: &'v Versions| Change {
        path: &file.file.path,
        before: file.old_facts.as_deref(),
        after: file.new_facts.as_deref(),
    };
    files.iter().map(change).collect()
}

/// The files that asked a question to which `changes` give another answer.
pub(super) fn readers(now: &StoredWorkspace, changes: &[Change]) -> Result<Vec<FileId>> {
    let stale = stale_reads(now, changes);
    if stale.is_empty() { Ok(Vec::new()) } else { now.store().readers(|key| stale.contains(&key)) }
}

/// Imports and re-exports bind names too, so taking one away can break a reference.
fn bound_names(facts: Option<&Facts>) -> FxHashSet<Name> {
    facts.into_iter().flat_map(|facts| &facts.entries).map(|entry| entry.name).collect()
}

fn spells(facts: &Facts, names: &FxHashSet<Name>) -> bool {
    facts.exprs.iter().any(|expr| {
        matches!(expr, Expr::Name { name, .. } | Expr::Member { name, .. } | Expr::Import { name, .. } if names.contains(name))
    })
}
