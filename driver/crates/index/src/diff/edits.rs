//! From the lines that differ to the innermost definitions around them.

use std::ops::Range;

use graphify_facts::{Facts, Kind, Relation};
use imara_diff::Hunk;
use rustc_hash::{FxHashMap, FxHashSet};

use super::versions::Versions;
use super::{DiffEntry, DiffKind};
use crate::{Node, NodeId};

/// What was done to the definitions of all files. What came or went with its owner is left to the owner's row.
pub(super) fn edits(files: &[Versions]) -> Vec<DiffEntry> {
    let deleted = files.iter().filter(|old| old.file.after.is_none());
    let mut deleted: Vec<&Versions> = deleted.collect();
    let mut edits = Vec::new();
    for file in files.iter().filter(|file| file.file.after.is_some()) {
        if file.file.before.is_some() {
            edits.extend(within(file));
        } else if let Some(node) = file.new_nodes.first() {
            let origin = deleted.iter().position(|old| is_moved(old, file)).map(|place| deleted.remove(place));
            let was = origin.and_then(|old| old.old_nodes.first().cloned());
            edits.push(DiffEntry {
                node: node.clone(),
                edit: was.map_or(DiffKind::Added, |was| DiffKind::Renamed(Box::new(was))),
            });
        }
    }
    let gone = deleted.iter().filter_map(|old| old.old_nodes.first());
    edits.extend(gone.map(|node| DiffEntry { node: node.clone(), edit: DiffKind::Removed }));
    edits
}

/// The old definitions of a file that it no longer has.
pub(super) fn removed(file: &Versions) -> impl Iterator<Item = &Node> {
    let kept: FxHashSet<NodeId> = file.new_nodes.iter().map(|node| node.id).collect();
    file.old_nodes.iter().filter(move |node| !kept.contains(&node.id))
}

/// A new file is a deleted one under another path if it defines the same things.
fn is_moved(old: &Versions, new: &Versions) -> bool {
    fn names(nodes: &[Node]) -> impl Iterator<Item = &str> {
        nodes.iter().skip(1).map(|node| node.name.as_str())
    }
    if old.old_nodes.len() > 1 {
        names(&old.old_nodes).eq(names(&new.new_nodes))
    } else {
        !old.old_text().is_empty() && old.old_text() == new.new_text()
    }
}

fn within(file: &Versions) -> Vec<DiffEntry> {
    let old: FxHashMap<NodeId, &Node> = file.old_nodes.iter().map(|node| (node.id, node)).collect();
    let new: FxHashSet<NodeId> = file.new_nodes.iter().map(|node| node.id).collect();
    let mut touched = around(&file.new_nodes, file.new_text(), file.hunks.iter().map(|hunk| hunk.after.clone()));
    touched.extend(around(&file.old_nodes, file.old_text(), file.hunks.iter().map(|hunk| hunk.before.clone())));

    let mut gone: Vec<&Node> =
        removed(file).filter(|node| node.parent.is_none_or(|parent| new.contains(&parent))).collect();
    let mut edits = Vec::new();
    for node in &file.new_nodes {
        let edit = if let Some(was) = old.get(&node.id) {
            let is_same = !node.kind.is_callable() || heading(was) == heading(node);
            touched.contains(&node.id).then_some(if is_same { DiffKind::Modified } else { DiffKind::Signature })
        } else if node.parent.is_some_and(|parent| old.contains_key(&parent)) {
            let origin = gone.iter().position(|was| is_renamed(file, was, node));
            Some(origin.map_or(DiffKind::Added, |place| DiffKind::Renamed(Box::new(gone.remove(place).clone()))))
        } else {
            None
        };
        edits.extend(edit.map(|edit| DiffEntry { node: node.clone(), edit }));
    }
    edits.extend(gone.into_iter().map(|node| DiffEntry { node: node.clone(), edit: DiffKind::Removed }));
    // The imports and comments that come with an edit would otherwise make the whole file count as changed.
    if edits.len() > 1 && !top_level_code_differs(file) {
        edits.retain(|entry| entry.node.kind != Kind::File);
    }
    edits
}

/// A signature without its layout: `f(a, b)` is `f(\n  a,\n  b,\n)`.
fn heading(node: &Node) -> String {
    node.signature.split_whitespace().collect::<String>().replace(",)", ")")
}

fn top_level_code_differs(file: &Versions) -> bool {
    let differs = |facts: Option<&Facts>, lines: fn(&Hunk) -> &Range<u32>| {
        let Some(facts) = facts else { return false };
        let code = facts.sites.iter().filter(|site| matches!(site.relation, Relation::Calls | Relation::References));
        code.filter(|site| facts.def(site.owner).kind == Kind::File)
            .any(|site| file.hunks.iter().any(|hunk| lines(hunk).contains(&site.line.saturating_sub(1))))
    };
    differs(file.old_facts.as_deref(), |hunk| &hunk.before) || differs(file.new_facts.as_deref(), |hunk| &hunk.after)
}

/// One edit replaced the one's name by the other's, and it kept either the rest of the signature or the last line.
fn is_renamed(file: &Versions, was: &Node, now: &Node) -> bool {
    let holds = |lines: &Range<u32>, node: &Node| lines.contains(&node.line.saturating_sub(1));
    was.kind == now.kind
        && was.parent == now.parent
        && file.hunks.iter().any(|hunk| holds(&hunk.before, was) && holds(&hunk.after, now))
        && (was.signature.replacen(&was.name, &now.name, 1) == now.signature
            || file.old_line(now.end_line) == Some(was.end_line))
}

/// The innermost of `nodes` around each line of `ranges` that is not blank. Definitions that share a line all count.
fn around(nodes: &[Node], text: &str, ranges: impl Iterator<Item = Range<u32>>) -> FxHashSet<NodeId> {
    let is_written: Vec<bool> = text.lines().map(|line| !line.trim().is_empty()).collect();
    let lines = ranges.flatten().filter(|&line| is_written.get(line as usize) == Some(&true));
    let lines: Vec<u32> = lines.map(|line| line + 1).collect();

    let height = |node: &Node| if node.kind == Kind::File { u32::MAX } else { node.end_line.abs_diff(node.start_line) };
    let covered = |node: &Node| match node.kind {
        Kind::File => 0..lines.len(),
        _ => {
            lines.partition_point(|&line| line < node.start_line)..lines.partition_point(|&line| line <= node.end_line)
        }
    };
    let mut least = vec![u32::MAX; lines.len()];
    for node in nodes {
        least.get_mut(covered(node)).into_iter().flatten().for_each(|least| *least = height(node).min(*least));
    }
    let is_innermost = |node: &&Node| least.get(covered(node)).is_some_and(|least| least.contains(&height(node)));
    nodes.iter().filter(is_innermost).map(|node| node.id).collect()
}
