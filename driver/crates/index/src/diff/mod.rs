//! What differs between a commit and the work tree, in the graph's terms.
//!
//! `files` finds the files, through `git`. `versions` parses what they held, `edits` names the definitions that
//! changed and `signatures` their former parameters. `broken` searches the `suspects` for references that no longer
//! lead anywhere, and for calls that no longer fit. `routes` does the same for requests.
//! Nothing is written.
//!
//! If `def save` became `def store`, the old facts give `order.save()` an edge and the new ones do not: it is broken.

mod broken;
mod earlier;
mod edits;
mod files;
mod git;
mod repos;
mod routes;
mod signatures;
mod suspects;
mod versions;

use std::path::Path;
use std::time::Instant;

use graphify_facts::Relation;
use graphify_resolve::{FileId, Workspace};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::scan::source::Tree;
use crate::update::workspace::StoredWorkspace;
use crate::workers::Workers;
use crate::{FileNote, Graph, Node, NodeId, Result};
use files::{Comparison, Differing};
use git::Git;
use versions::Versions;

/// The most source files that a diff may change, and the most that are searched for broken references.
const MAX_DIFF_FILES: usize = 1000;

/// The changes from a commit to the work tree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diff {
    /// `None` before the first commit, when every file is new.
    pub commit: Option<String>,
    pub edits: Vec<DiffEntry>,
    /// Every definition that is gone, members included, as it was. The graph does not know these ids.
    pub removed: Vec<Node>,
    pub broken: Vec<BrokenReference>,
    /// Changed files that hold no definitions, or are not in the graph, and the submodules that moved to another commit.
    pub other_files: Vec<String>,
    /// What could not be compared or checked, in sentences.
    pub gaps: Vec<String>,
}

/// A definition or a file, and what was done to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiffEntry {
    /// As it is now, or as it was if it was removed.
    pub node: Node,
    pub edit: DiffKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DiffKind {
    Added,
    /// Lines of its own changed, outside the definitions that it holds.
    Modified,
    /// Its parameters or its result are written differently.
    Signature,
    /// It took the place of this one.
    Renamed(Box<Node>),
    Removed,
}

/// A line that still names what is no longer there, or uses it in a way that it no longer allows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BrokenReference {
    /// The definition that holds the line.
    pub source: NodeId,
    pub path: String,
    pub line: u32,
    /// What it used to lead to, which may not be in the graph.
    pub target: Node,
    pub relation: Relation,
    pub breakage: Breakage,
    /// `false` if a base from a library may supply the member that was removed, or the language runs the line anyway.
    pub is_certain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breakage {
    /// The target is gone, or can no longer be reached by this name.
    Name,
    MissingArgument,
    ExtraArgument,
    UnknownLabel,
    /// The line defines a method that no longer overrides the target.
    Override,
}

/// Why there is no diff to give.
#[derive(Debug, thiserror::Error)]
pub enum NoDiff {
    #[error("This repo is not in git, so it has no diff")]
    NotGit,
    #[error("This repo's .git leads to a repository that does not list it as a worktree; try `git worktree repair`")]
    ForeignHistory,
    #[error("`{0}` names no commit here; give one branch, tag or commit, such as main or HEAD~1")]
    UnknownBase(String),
    #[error(
        "This clone is shallow, and does not reach the commit where it parted from `{0}`; run `git fetch --unshallow`"
    )]
    Shallow(String),
    #[error("More than {MAX_DIFF_FILES} source files differ; give a nearer base")]
    TooLarge,
    #[error("This clone lacks the old content of some files, and graphify fetches nothing; `git diff` gets it")]
    MissingObjects,
    #[error("git failed ({0})")]
    Git(String),
    #[error("git could not be run ({0})")]
    Io(#[from] std::io::Error),
}

impl Graph {
    /// The changes to the repo at `root` since `HEAD`, or since `HEAD`'s history parted from `base`'s.
    pub fn diff(&mut self, root: &Path, base: Option<&str>) -> Result<std::result::Result<Diff, NoDiff>> {
        self.diff_by(root, base, None)
    }

    /// The same. Past `deadline`, no further file is searched for broken references.
    pub fn diff_by(
        &mut self,
        root: &Path,
        base: Option<&str>,
        deadline: Option<Instant>,
    ) -> Result<std::result::Result<Diff, NoDiff>> {
        self.diff_of(root, None, base, deadline)
    }

    /// In the graph of a set of repos: the changes to one of them, and what they broke in any.
    pub fn diff_of_repo(
        &mut self,
        repo: &str,
        base: Option<&str>,
        deadline: Option<Instant>,
    ) -> Result<std::result::Result<Diff, NoDiff>> {
        let root = self.tree.root().to_owned();
        self.diff_of(&root, Some(repo), base, deadline)
    }

    fn diff_of(
        &mut self,
        root: &Path,
        only: Option<&str>,
        base: Option<&str>,
        deadline: Option<Instant>,
    ) -> Result<std::result::Result<Diff, NoDiff>> {
        let indexed = self.indexed_files()?;
        let compared = match self.tree.repos() {
            Some(_) => repos::compare_each(&self.tree, &indexed, base, only),
            None => compare(root, &self.tree, &indexed, base),
        };
        let (sources, mut diff) = match compared {
            Ok(compared) => compared,
            Err(why) => return Ok(Err(why)),
        };
        if !sources.is_empty() {
            self.analyse(sources, &indexed, deadline, &mut diff)?;
        }
        diff.other_files.sort_unstable();
        diff.other_files.dedup();
        Ok(Ok(diff))
    }

    fn analyse(
        &mut self,
        sources: Vec<Differing>,
        indexed: &FxHashMap<String, FileId>,
        deadline: Option<Instant>,
        diff: &mut Diff,
    ) -> Result<()> {
        let unused_ids = (indexed.values().map(|id| id.0 + 1).max().unwrap_or_default()..).map(FileId);
        let mut files = Vec::new();
        for (file, unused) in sources.into_iter().zip(unused_ids) {
            let (id, nodes) = (file.after.as_ref().map_or(unused, |(id, _)| *id), self.nodes_in_file(&file.path)?);
            files.push((file, id, nodes));
        }
        let notes = self.file_notes()?;
        let mut now = StoredWorkspace::new(&mut self.store, &self.tree);
        indexed.iter().for_each(|(path, &id)| now.add(id, path));
        let workers = Workers::new(None)?;
        let files: Vec<Versions> = workers.run(|| {
            files.into_par_iter().map(|(file, id, nodes)| Versions::new(file, id, nodes, now.facts(id))).collect()
        });

        diff.edits = edits::edits(&files);
        diff.removed = files.iter().flat_map(edits::removed).cloned().collect();
        let without_nodes = files.iter().filter(|file| file.old_nodes.is_empty() && file.new_nodes.is_empty());
        diff.other_files.extend(without_nodes.map(|file| file.file.path.clone()));
        for file in files.iter().filter(|file| edits::removed(file).next().is_some()) {
            let note = notes.iter().find(|note| note.path == file.file.path);
            diff.gaps.extend(note.map(|FileNote { path, reason, .. }| {
                format!("{path} was only partly read ({reason}), so a definition may only seem removed.")
            }));
        }

        let (broken, unchecked) =
            workers.run(|| broken::references(&now, &self.tree, &files, &diff.edits, deadline))?;
        diff.broken = broken;
        workers.run(|| routes::compare(&now, &files, diff))?;
        if unchecked > 0 {
            diff.gaps.push(format!(
                "The search for broken references ran out of room or time; {unchecked} more files may have some."
            ));
        }
        Ok(())
    }
}

/// The source files of the repo at `root` that differ, and a diff that has all else.
fn compare(
    root: &Path,
    tree: &Tree,
    indexed: &FxHashMap<String, FileId>,
    base: Option<&str>,
) -> std::result::Result<(Vec<Differing>, Diff), NoDiff> {
    let git = Git::open(root)?;
    let commit = starting_point(&git, base)?;
    let Comparison { sources, others, unread, .. } = Comparison::of(root, tree, indexed, &git, commit.as_deref())?;
    let gaps = unread.iter().map(|(folder, why)| format!("The submodule {folder} was left out. {why}.")).collect();
    Ok((sources, Diff { commit, other_files: others, gaps, ..Diff::default() }))
}

/// What `base` has gained since the two histories parted is not this tree's change.
fn starting_point(git: &Git, base: Option<&str>) -> std::result::Result<Option<String>, NoDiff> {
    let head = git.commit("HEAD")?;
    let Some(base) = base else { return Ok(head) };
    let Some(commit) = git.commit(base)? else {
        let is_cut_off = base.contains(['~', '^']) && git.is_shallow()?;
        return Err(if is_cut_off { NoDiff::Shallow } else { NoDiff::UnknownBase }(base.to_owned()));
    };
    match head.map(|head| git.merge_base(&commit, &head)).transpose()?.flatten() {
        None if git.is_shallow()? => Err(NoDiff::Shallow(base.to_owned())),
        fork => Ok(fork.or(Some(commit))),
    }
}
