//! The references that a change broke.
//!
//! A file that could have noticed the change is resolved twice, against the repo as it was and as it is. A reference is
//! broken if it led to a definition then and leads nowhere now. So a namesake, a definition that moved with its
//! imports, and a method that is now inherited raise no alarm. A call is also broken if its arguments fitted its
//! callee's parameters then and do not now.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use graphify_facts::{Def, Kind, Name, Relation, SymbolKey};
use graphify_resolve::{Edge, FileId, FormerSignatures, Lack, LooseName, Mismatch, Resolver, Workspace};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::earlier::Earlier;
use super::suspects::{spellings, suspects};
use super::versions::Versions;
use super::{Breakage, BrokenReference, DiffEntry, DiffKind, MAX_DIFF_FILES, edits, signatures};
use crate::scan::source::Tree;
use crate::update::workspace::StoredWorkspace;
use crate::{Node, NodeId, Result};

/// The broken references by path and line, and how many files the limits left unchecked. Needs a worker's stack.
pub(super) fn references(
    now: &StoredWorkspace,
    tree: &Tree,
    files: &[Versions],
    entries: &[DiffEntry],
    deadline: Option<Instant>,
) -> Result<(Vec<BrokenReference>, usize)> {
    let earlier = Earlier::new(now, files);
    let removed: Vec<&Node> = files.iter().flat_map(edits::removed).collect();
    let former = signatures::former(files, entries);
    let mut suspects = suspects(now, tree, files, &removed, !former.is_empty())?;
    let unchecked = suspects.len().saturating_sub(MAX_DIFF_FILES);
    suspects.truncate(MAX_DIFF_FILES);

    let search = Search {
        now,
        tree,
        former,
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
    let in_time = |file| deadline.is_none_or(|deadline| Instant::now() < deadline).then(|| in_file(file)).transpose();
    let found: Vec<Option<Vec<BrokenReference>>> = suspects.par_iter().map(in_time).collect::<Result<_>>()?;
    now.check()?;
    let unchecked = unchecked + found.iter().filter(|found| found.is_none()).count();
    Ok((found.into_iter().flatten().flatten().collect(), unchecked))
}

struct Search<'a, 'db> {
    now: &'a StoredWorkspace<'db>,
    tree: &'a Tree,
    former: FormerSignatures,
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
        old_edges.retain(|edge| !matches!(edge.relation, Relation::Contains | Relation::Method));
        let mut broken = self.lost_edges(file, &old_edges)?;
        old_edges.retain(|edge| edge.relation != Relation::Overrides);
        let loose_before = self.resolve_earlier.loose_names(file);
        let path = self.now.path(file);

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
                let (line, relation, breakage) = (loose.line, loose.relation, Breakage::Name);
                BrokenReference { source, path: path.into(), line, target, relation, breakage, is_certain }
            }));
        }
        broken.extend(self.imports_of_deleted_files(file, &old_edges));
        broken.extend(self.misfits(file)?);
        broken.sort_by_key(|reference| (reference.line, !reference.is_certain));
        broken.dedup_by_key(|reference| reference.line);
        Ok(broken)
    }

    fn misfits(&self, file: FileId) -> Result<Vec<BrokenReference>> {
        if self.former.is_empty() {
            return Ok(Vec::new());
        }
        let misfits = self.resolve_now.misfits(file, &self.former).into_iter().map(|call| {
            Ok(BrokenReference {
                source: NodeId::new(file, call.owner),
                path: self.now.path(file).into(),
                line: call.line,
                target: self.now.store().node(call.callee.into())?,
                relation: Relation::Calls,
                breakage: match call.mismatch {
                    Mismatch::Missing => Breakage::MissingArgument,
                    Mismatch::Extra => Breakage::ExtraArgument,
                    Mismatch::Label => Breakage::UnknownLabel,
                },
                is_certain: call.is_error,
            })
        });
        misfits.collect()
    }

    /// The edges of unedited lines that are gone with their targets, though no name on the line has come loose: that
    /// of `[PageController::class, 'show']`, and that of an override whose base was renamed.
    fn lost_edges(&self, file: FileId, old_edges: &[Edge]) -> Result<Vec<BrokenReference>> {
        let is_lost = |edge: &&Edge| {
            self.removed.contains_key(&edge.target.into())
                || edge.relation == Relation::Overrides && self.former.contains_key(&edge.target)
        };
        let lost: Vec<&Edge> = old_edges.iter().filter(is_lost).collect();
        let Some(facts) = self.now.facts(file).filter(|_| !lost.is_empty()) else { return Ok(Vec::new()) };
        let (path, versions) = (self.now.path(file), self.earlier.changed.get(&file));
        let text = self.tree.text(path).unwrap_or_default();
        let lines: Vec<&str> = text.lines().collect();
        let written =
            facts.sites.iter().filter_map(|site| Some((site.line, facts.written_name(facts.named_by(site))?.0)));
        let written: FxHashSet<(u32, Name)> = written.collect();
        let mut edges = FxHashMap::<_, Vec<_>>::default();
        for edge in self.resolve_now.resolve(file).edges {
            edges.entry((edge.line, edge.relation)).or_default().push(edge.target);
        }

        let mut broken = Vec::new();
        for edge in lost {
            let Some(line) = versions.map_or(Some(edge.line), |versions| versions.new_line(edge.line)) else {
                continue;
            };
            let node = |id: NodeId| self.now.store().node_with_handle(id.handle());
            let was = self.removed.get(&edge.target.into()).map(|&was| was.clone());
            let (Some(target), Some(source)) = (was.or(node(edge.target.into())?), node(edge.source.into())?) else {
                continue;
            };
            let is_override = edge.relation == Relation::Overrides;
            let spelled = spellings(&target.name);
            let mut is_judged = !is_override && written.contains(&(line, Name::of(&target.name)));
            for &now in edges.get(&(line, edge.relation)).into_iter().flatten() {
                is_judged |= node(now.into())?.is_some_and(|now| spelled.contains(&now.name));
            }
            // What went with its owner is left to the references to that, and a constructor has one to stand in.
            let is_part = target.parent.is_none_or(|owner| self.removed.contains_key(&owner) && owner != owner.file());
            let code = lines.get((line as usize).wrapping_sub(1));
            let is_spelled = code.is_some_and(|code| spelled.iter().any(|it| code.contains(it)));
            if is_spelled && !is_judged && !is_part && target.kind != Kind::Constructor {
                // A base that only drops a method leaves its subclasses with methods of their own.
                let is_certain = self.renamed.contains(&target.id)
                    || if is_override { !self.removed.contains_key(&target.id) } else { !self.could_override(&target) };
                let breakage = if is_override { Breakage::Override } else { Breakage::Name };
                let (source, path, relation) = (source.id, path.into(), edge.relation);
                broken.push(BrokenReference { source, path, line, target, relation, breakage, is_certain });
            }
        }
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
            let reference = BrokenReference {
                source,
                path: self.now.path(file).into(),
                line: site.line,
                target,
                relation: edge.relation,
                breakage: Breakage::Name,
                is_certain: true,
            };
            (imports(&edges, site.line) < imports(old_edges, was)).then_some(reference)
        });
        broken.collect()
    }
}

fn is_member(node: &Node) -> bool {
    matches!(node.kind, Kind::Method | Kind::Constructor | Kind::Property | Kind::Field)
}
