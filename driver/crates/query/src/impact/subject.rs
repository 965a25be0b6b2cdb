//! What an impact is about: the definitions that were named, or those that a diff changed.

use std::path::Path;

use graphify_api::{ChangeKind, Changed, Definition, NotFound};
use graphify_index::{
    BrokenReference, Diff, DiffEntry, DiffKind, Direction, Graph, Kind, Node, NodeId, Relation, Result,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::dispatch::reachable;
use crate::lookup::Fit;
use crate::{Query, terms};

/// How much of a commit's hash a reply shows.
const COMMIT_CHARS: usize = 12;
const SUGGESTIONS: usize = 5;

#[derive(Default)]
pub(crate) struct Subject {
    pub(super) base: Option<String>,
    pub(crate) changed: Vec<Changed>,
    /// Where the walk starts.
    pub(crate) starts: Vec<NodeId>,
    /// The definitions that were asked about, if it is no diff.
    pub(super) named: Vec<Node>,
    /// Definitions that are no longer in the graph.
    pub(super) removed: Vec<Node>,
    /// What the diff renamed, removed or gave another signature, as it was named. Members that went with their owner are
    /// left out.
    pub(super) breaking: Vec<(Node, ChangeKind)>,
    /// What each renamed definition has become.
    successors: FxHashMap<NodeId, NodeId>,
    /// Whether the diff left a part of the repo unchecked. A notice says which.
    pub(super) has_gaps: bool,
    pub(crate) broken: Option<Vec<BrokenReference>>,
    /// References that are broken unless a library supplies their target, or their language overlooks it.
    pub(super) doubtful: Vec<BrokenReference>,
    pub(crate) other_files: Vec<String>,
    /// The same files, by their paths in the repo.
    pub(super) other_paths: Vec<String>,
    pub(super) notices: Vec<String>,
}

type Found = Result<std::result::Result<Subject, NotFound>>;

impl Query<'_> {
    /// Every definition of each name. One name that matches nothing does not cost the answer about the others.
    pub(super) fn named_subject(&self, names: &[String]) -> Found {
        let (mut subject, mut misses) = (Subject::default(), Vec::new());
        let mut seen = FxHashSet::default();
        for name in names {
            let matches = match self.look_up(name)? {
                // What depends on something else of a like name says nothing about this one.
                Ok(matches) if matches.fit == Fit::Partial => {
                    let suggestions = matches.all().take(SUGGESTIONS).map(|node| self.viewpoint.definition(node));
                    let message = format!("Nothing in the graph is named `{}`.", name.trim());
                    misses.push(NotFound { message, suggestions: suggestions.collect() });
                    continue;
                }
                Ok(matches) => matches,
                Err(miss) => {
                    misses.push(miss);
                    continue;
                }
            };
            let taken = if matches.fit == Fit::Exact { matches.count() } else { 1 };
            subject.notices.extend(match taken {
                1 => matches.notice(&matches.best),
                _ => Some(format!("`{}` has {taken} definitions, and all count. Name one as path:line.", name.trim())),
            });
            for node in matches.all().take(taken).filter(|node| seen.insert(node.id)) {
                subject.changed.push(self.changed(node, None, None));
                subject.starts.extend(self.with_members(node)?);
                subject.named.push(node.clone());
            }
        }
        if subject.changed.is_empty() && !misses.is_empty() {
            let message = misses.iter().map(|miss| miss.message.as_str()).collect::<Vec<_>>().join(" ");
            return Ok(Err(NotFound { message, suggestions: misses.swap_remove(0).suggestions }));
        }
        subject.notices.extend(misses.into_iter().map(|miss| match miss.suggestions.first() {
            Some(nearest) => format!("{} The nearest spelling is {}.", miss.message, nearest.symbol),
            None => miss.message,
        }));
        subject.notices.extend(self.gaps_of(&subject.named)?);
        Ok(Ok(subject.without_repeats()))
    }

    pub(super) fn diff_subject(&mut self, root: &Path, base: Option<&str>) -> Found {
        match self.graph.diff_by(root, base, Some(self.deadline.0))? {
            Ok(diff) => self.subject_of(diff, base).map(Ok),
            Err(why) => {
                let message = format!("{why}. You can also name the changed definitions or files in `symbols`.");
                Ok(Err(NotFound { message, suggestions: Vec::new() }))
            }
        }
    }

    pub(crate) fn subject_of(&mut self, diff: Diff, base: Option<&str>) -> Result<Subject> {
        let Diff { commit, mut edits, removed, broken, other_files, gaps } = diff;
        // The note on the latest edits would only repeat a part of this answer.
        self.edits = None;
        let mut subject = Subject { removed, has_gaps: !gaps.is_empty(), notices: gaps, ..Subject::default() };
        if commit.is_none() {
            subject.notices.push("Nothing has been committed yet, so every file counts as added.".into());
        } else if edits.is_empty() && other_files.is_empty() {
            subject.notices.push(match base {
                None => "Nothing is uncommitted. For a branch's changes, set base to the branch it came from.".into(),
                Some(base) => format!("No code has changed since this tree parted from `{base}`."),
            });
        }
        subject.base = commit.map(|commit| commit.chars().take(COMMIT_CHARS).collect());
        subject.other_files = other_files.iter().map(|path| self.viewpoint.path(path)).collect();
        subject.other_paths = other_files;

        edits.sort_by_key(|DiffEntry { node, edit }| (node.is_test, kind(edit), node.kind == Kind::File));
        for DiffEntry { node, edit } in &edits {
            let was = if let DiffKind::Renamed(was) = edit { Some(terms::symbol(was)) } else { None };
            subject.changed.push(self.changed(node, Some(kind(edit)), was));
            match edit {
                DiffKind::Renamed(was) => {
                    subject.successors.insert(was.id, node.id);
                    subject.breaking.push((Node::clone(was), ChangeKind::Renamed));
                }
                DiffKind::Removed | DiffKind::Signature => subject.breaking.push((node.clone(), kind(edit))),
                DiffKind::Added | DiffKind::Modified => {}
            }
            match edit {
                DiffKind::Added | DiffKind::Renamed(_) => subject.starts.extend(self.with_members(node)?),
                DiffKind::Modified | DiffKind::Signature => subject.starts.push(node.id),
                // A type that loses a member, such as an override, behaves differently for those who use it.
                DiffKind::Removed => {
                    let owner = node.parent.map(|parent| self.graph.node(parent)).transpose()?;
                    subject.starts.extend(owner.filter(|owner| owner.kind.is_type()).map(|owner| owner.id));
                }
            }
        }
        let unread = self.gaps_of(&Vec::from_iter(subject.breaking.iter().map(|(node, _)| node.clone())))?;
        subject.has_gaps |= !unread.is_empty() && !subject.breaking.is_empty();
        subject.notices.extend(unread);
        let (certain, doubtful) = broken.into_iter().partition(|reference| reference.is_certain);
        (subject.broken, subject.doubtful) = (Some(certain), doubtful);
        Ok(subject.without_repeats())
    }

    /// What the graph has not read of the files that may name one of `nodes`.
    fn gaps_of(&self, nodes: &[Node]) -> Result<Vec<String>> {
        let (names, paths): (Vec<_>, Vec<_>) =
            nodes.iter().map(|node| (node.name.as_str(), node.path.as_str())).unzip();
        self.gaps(&names, &paths)
    }

    /// The definitions that hold broken lines. A file counts only if none of its definitions does, since its import is
    /// mended together with them.
    pub(super) fn holders(&self, broken: &[BrokenReference]) -> Result<Vec<NodeId>> {
        let nodes = broken.iter().map(|reference| self.graph.node(reference.source)).collect::<Result<Vec<_>>>()?;
        let covered: FxHashSet<_> =
            nodes.iter().filter(|node| node.kind != Kind::File).map(|node| &node.path).collect();
        let holders = nodes.iter().filter(|node| node.kind != Kind::File || !covered.contains(&node.path));
        Ok(holders.map(|node| node.id).collect())
    }

    fn changed(&self, node: &Node, change: Option<ChangeKind>, was: Option<String>) -> Changed {
        let Definition { symbol, at } = self.viewpoint.definition(node);
        Changed { symbol, at, change, was }
    }

    /// A file or a type stands for all that it holds.
    fn with_members(&self, node: &Node) -> Result<Vec<NodeId>> {
        if node.kind == Kind::File {
            return Ok(self.graph.nodes_of(node.id.file_id())?.iter().map(|node| node.id).collect());
        }
        let members = reachable(&self.graph, node.id, Direction::Out, &[Relation::Contains, Relation::Method])?;
        Ok([node.id].into_iter().chain(members).collect())
    }
}

impl Subject {
    /// A node of the graph, or one that the change removed.
    pub(crate) fn node(&self, graph: &Graph, id: NodeId) -> Result<Node> {
        self.removed.iter().find(|node| node.id == id).map_or_else(|| graph.node(id), |node| Ok(node.clone()))
    }

    /// What stands where `former` did: itself, unless it was renamed.
    pub(super) fn successor(&self, former: &Node) -> NodeId {
        self.successors.get(&former.id).copied().unwrap_or(former.id)
    }

    fn without_repeats(mut self) -> Self {
        let mut seen = FxHashSet::default();
        self.starts.retain(|&id| seen.insert(id));
        self
    }
}

fn kind(edit: &DiffKind) -> ChangeKind {
    match edit {
        DiffKind::Added => ChangeKind::Added,
        DiffKind::Modified => ChangeKind::Modified,
        DiffKind::Signature => ChangeKind::Signature,
        DiffKind::Renamed(_) => ChangeKind::Renamed,
        DiffKind::Removed => ChangeKind::Removed,
    }
}
