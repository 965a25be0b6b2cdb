//! The references that a change broke.
//!
//! A file that could have noticed the change is resolved twice, against the repo as it was and as it is. A reference is
//! broken if it led to a definition then and leads nowhere now. So a namesake, a definition that moved with its
//! imports, and a method that is now inherited raise no alarm.

use std::panic::{AssertUnwindSafe, catch_unwind};

use graphify_facts::{Def, Expr, Facts, Kind, Name, Relation, SymbolKey};
use graphify_resolve::{Change, Edge, FileId, Lack, LooseName, Resolver, Workspace, stale_reads};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::earlier::Earlier;
use super::versions::Versions;
use super::{BrokenReference, DiffEntry, DiffKind, MAX_DIFF_FILES, edits};
use crate::update::workspace::StoredWorkspace;
use crate::{Node, NodeId, Result};

/// The broken references by path and line, and how many files past the limit went unchecked. Needs a worker's stack.
pub(super) fn references(
    now: &StoredWorkspace,
    files: &[Versions],
    entries: &[DiffEntry],
) -> Result<(Vec<BrokenReference>, usize)> {
    let earlier = Earlier::new(now, files);
    let removed: Vec<&Node> = files.iter().flat_map(edits::removed).collect();
    let mut suspects = suspects(now, files, &removed)?;
    let unchecked = suspects.len().saturating_sub(MAX_DIFF_FILES);
    suspects.truncate(MAX_DIFF_FILES);

    let search = Search {
        now,
        earlier: &earlier,
        resolve_now: crate::update::resolver(now),
        resolve_earlier: crate::update::resolver(&earlier),
        removed: removed.iter().map(|&node| (node.id, node)).collect(),
        renamed: entries
            .iter()
            .filter_map(|entry| if let DiffKind::Renamed(was) = &entry.edit { Some(was.id) } else { None })
            .collect(),
        removed_names: (files.iter())
            .filter_map(|file| Some((file.old_facts.as_ref()?.family, file)))
            .flat_map(|(family, file)| edits::removed(file).map(move |node| ((family, Name::of(&node.name)), node)))
            .collect(),
    };
    // A file on which the resolver fails has no edges in the graph either, and the build has reported it.
    let in_file = |&file| catch_unwind(AssertUnwindSafe(|| search.in_file(file))).unwrap_or_else(|_| Ok(Vec::new()));
    let found: Vec<Vec<BrokenReference>> = suspects.par_iter().map(in_file).collect::<Result<_>>()?;
    now.check()?;
    Ok((found.into_iter().flatten().collect(), unchecked))
}

/// The files that asked for a deleted file, or that read something which changed and spell a name which was lost.
fn suspects(now: &StoredWorkspace, files: &[Versions], removed: &[&Node]) -> Result<Vec<FileId>> {
    let changes: Vec<Change> = files
        .iter()
        .map(|file| Change {
            path: &file.file.path,
            before: file.old_facts.as_deref(),
            after: file.new_facts.as_deref(),
        })
        .collect();
    let mut lost: FxHashSet<Name> = removed.iter().map(|node| Name::of(&node.name)).collect();
    for change in &changes {
        lost.extend(bound_names(change.before).difference(&bound_names(change.after)));
    }
    if lost.is_empty() {
        return Ok(Vec::new());
    }
    let readers = |changes: &[Change]| {
        let stale = stale_reads(now, changes);
        if stale.is_empty() { Ok(Vec::new()) } else { now.store().readers(|key| stale.contains(&key)) }
    };
    let mut suspects = readers(&changes)?;
    suspects.extend(files.iter().map(|file| file.id));
    suspects.retain(|&file| now.facts(file).is_some_and(|facts| spells(&facts, &lost)));
    suspects.extend(readers(&changes.into_iter().filter(|change| change.after.is_none()).collect::<Vec<_>>())?);
    suspects.sort_unstable_by_key(|&file| now.path(file));
    suspects.dedup();
    Ok(suspects)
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

struct Search<'a, 'db> {
    now: &'a StoredWorkspace<'db>,
    earlier: &'a Earlier<'a>,
    resolve_now: Resolver<'a>,
    resolve_earlier: Resolver<'a>,
    removed: FxHashMap<NodeId, &'a Node>,
    renamed: FxHashSet<NodeId>,
    /// By family of languages and name.
    removed_names: FxHashMap<(Name, Name), &'a Node>,
}

impl Search<'_, '_> {
    fn in_file(&self, file: FileId) -> Result<Vec<BrokenReference>> {
        let versions = self.earlier.changed.get(&file);
        let old_line = |line| versions.map_or(Some(line), |versions| versions.old_line(line));
        let mut old_edges = self.resolve_earlier.resolve(file).edges;
        old_edges.retain(|edge| !matches!(edge.relation, Relation::Contains | Relation::Method | Relation::Overrides));
        let loose_before = self.resolve_earlier.loose_names(file);
        let path = self.now.path(file);

        let mut broken = Vec::new();
        for loose in self.resolve_now.loose_names(file) {
            // An edited line has no counterpart, so all of the old file stands in for it.
            let line = old_line(loose.line);
            let is_counterpart = |old: u32| line.is_none_or(|line| line == old);
            let is_same = |old: &LooseName| {
                (old.name, old.through_receiver) == (loose.name, loose.through_receiver)
                    && (old.lack == loose.lack || loose.lack != Lack::Absent)
            };
            if loose_before.iter().any(|old| is_counterpart(old.line) && is_same(old)) {
                continue;
            }
            let edges: Vec<&Edge> = old_edges.iter().filter(|edge| is_counterpart(edge.line)).collect();
            let target = match self.former_target(&loose, &edges, line.is_some())? {
                None if line.is_none() => self.removed_namesake(file, &loose),
                found => found,
            };
            let source = NodeId::new(file, loose.owner);
            broken.extend(target.map(|target| {
                let is_certain = loose.lack != Lack::LeftToLibrary || !self.could_override(&target);
                BrokenReference { source, path: path.into(), line: loose.line, target, is_certain }
            }));
        }
        broken.extend(self.imports_of_deleted_files(file, &old_edges));
        broken.sort_by_key(|reference| (reference.line, !reference.is_certain));
        broken.dedup_by_key(|reference| reference.line);
        Ok(broken)
    }

    /// What a name that leads nowhere used to mean, among the targets of `edges`.
    fn former_target(&self, loose: &LooseName, edges: &[&Edge], same_line: bool) -> Result<Option<Node>> {
        // A receiver that has lost its type may still have the member.
        if loose.through_receiver && loose.lack == Lack::Unknown {
            return Ok(None);
        }
        let mut removed = edges.iter().filter_map(|edge| self.removed.get(&edge.target.into()).copied());
        if let Some(node) = removed.clone().find(|node| Name::of(&node.name) == loose.name) {
            return Ok(Some(node.clone()));
        }
        if !same_line || loose.lack == Lack::LeftToLibrary {
            return Ok(None);
        }
        for edge in edges.iter().filter(|_| loose.lack == Lack::Absent) {
            // The definition is still there, and the import or re-export that led to it is not.
            let node = self.now.store().node_with_handle(NodeId::from(edge.target).handle())?;
            if let Some(node) = node.filter(|node| Name::of(&node.name) == loose.name && !is_member(node)) {
                return Ok(Some(node));
            }
        }
        // A bare name may be an import's alias.
        Ok(removed.find(|node| !loose.through_receiver && !is_member(node) && node.kind != Kind::File).cloned())
    }

    /// Whether a removed definition may have stood in for a library's, which now takes its calls. No one renames such a
    /// member, and an extension without bases overrides nothing.
    fn could_override(&self, node: &Node) -> bool {
        let is_plain_extension = |def: &Def| def.kind == Kind::Extension && def.bases.is_empty();
        let is_in_plain_extension = |file: &&Versions| {
            let Some(facts) = file.old_facts.as_ref().filter(|_| file.file.path == node.path) else { return false };
            facts
                .defs
                .iter()
                .any(|def| NodeId::new(file.id, def.key) == node.id && is_plain_extension(facts.def(def.parent)))
        };
        is_member(node) && !self.renamed.contains(&node.id) && !self.earlier.changed.values().any(is_in_plain_extension)
    }

    /// New code that names a removed definition.
    fn removed_namesake(&self, file: FileId, loose: &LooseName) -> Option<Node> {
        let node = *self.removed_names.get(&(self.now.facts(file)?.family, loose.name))?;
        let is_in_reach =
            node.path == self.now.path(file) || (!node.is_test && (loose.through_receiver || !is_member(node)));
        (loose.lack == Lack::Absent && is_in_reach).then(|| node.clone())
    }

    /// A module that is gone can pass for an installed package, so its name is not loose.
    fn imports_of_deleted_files(&self, file: FileId, old_edges: &[Edge]) -> Vec<BrokenReference> {
        let is_import =
            |edge: &&Edge| matches!(edge.relation, Relation::Imports | Relation::ImportsFrom | Relation::ReExports);
        let is_deleted =
            |edge: &&Edge| self.earlier.changed.get(&edge.target.file).is_some_and(|old| old.file.after.is_none());
        let lost: Vec<&Edge> = old_edges.iter().filter(is_import).filter(is_deleted).collect();
        let Some(facts) = self.now.facts(file).filter(|_| !lost.is_empty()) else { return Vec::new() };
        let edges = self.resolve_now.resolve(file).edges;
        let imports = |edges: &[Edge], line| edges.iter().filter(is_import).filter(|edge| edge.line == line).count();
        let versions = self.earlier.changed.get(&file);
        let broken = facts.sites.iter().filter_map(|site| {
            let was = versions.map_or(Some(site.line), |versions| versions.old_line(site.line))?;
            let edge = lost.iter().find(|edge| edge.line == was)?;
            let target = (*self.removed.get(&edge.target.into())?).clone();
            let source = NodeId::new(file, SymbolKey::FILE);
            let reference =
                BrokenReference { source, path: self.now.path(file).into(), line: site.line, target, is_certain: true };
            (imports(&edges, site.line) < imports(old_edges, was)).then_some(reference)
        });
        broken.collect()
    }
}

fn is_member(node: &Node) -> bool {
    matches!(node.kind, Kind::Method | Kind::Constructor | Kind::Property | Kind::Field)
}
