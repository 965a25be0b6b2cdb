//! The functions whose parameters a change altered, and what they took before.

use graphify_facts::{Def, Facts, Name, SymbolKey};
use graphify_resolve::{FormerSignature, FormerSignatures, SymbolId};
use rustc_hash::FxHashMap;

use super::versions::Versions;
use super::{DiffEntry, DiffKind};

/// The overloads of a name are compared as a set, since their keys follow their order.
pub(super) fn former(files: &[Versions], entries: &[DiffEntry]) -> FormerSignatures {
    let renamed = entries.iter().filter_map(|entry| match &entry.edit {
        DiffKind::Renamed(was) => Some((entry.node.id, Name::of(&was.name))),
        _ => None,
    });
    let renamed: FxHashMap<_, _> = renamed.collect();
    let mut former = FormerSignatures::default();
    for file in files {
        let (Some(old), Some(new)) = (file.old_facts.as_deref(), file.new_facts.as_deref()) else { continue };
        let before = overloads(old);
        for ((scope, name), now) in overloads(new) {
            let id = |def: &Def| SymbolId { file: file.id, key: def.key };
            let old_name = now.iter().find_map(|&def| renamed.get(&id(def).into())).unwrap_or(&name);
            let Some(before) = before.get(&(scope, *old_name)) else { continue };
            if before.len() != now.len()
                || before
                    .iter()
                    .zip(&now)
                    .any(|(&was, &is)| !shape(old, was).eq(shape(new, is)) || was.flags != is.flags)
            {
                let signature = |def: &&Def| FormerSignature {
                    params: old.params(def.params).to_vec(),
                    flags: def.flags,
                    decorators: def.decorators.len(),
                };
                former.extend(now.into_iter().map(|def| (id(def), before.iter().map(signature).collect())));
            }
        }
    }
    former
}

/// A file's named functions, by their scope and name.
fn overloads(facts: &Facts) -> FxHashMap<(SymbolKey, Name), Vec<&Def>> {
    let mut sets = FxHashMap::<_, Vec<_>>::default();
    for def in facts.defs.iter().filter(|def| def.kind.is_callable() && def.name != Name::NONE) {
        sets.entry((facts.def(def.parent).key, def.name)).or_default().push(def);
    }
    sets
}

fn shape<'f>(facts: &'f Facts, def: &Def) -> impl Iterator<Item = (Name, u8)> + use<'f> {
    facts.params(def.params).iter().map(|param| (param.name, param.passing as u8))
}
