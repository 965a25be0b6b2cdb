//! Which files differ between a commit and the work tree, whether they are staged, unstaged or untracked.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use graphify_languages::Dialect;
use graphify_resolve::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::git::Git;
use super::{MAX_DIFF_FILES, NoDiff};
use crate::scan::source::{Decoded, Skip, Tree};

/// A source file that differs. Texts have `\n` for line ends, so a checkout with CRLF is no change.
pub(super) struct Differing {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<(FileId, String)>,
}

/// The search for differences, which goes on into submodules.
pub(super) struct Comparison<'a> {
    root: &'a Path,
    tree: &'a Tree,
    indexed: &'a FxHashMap<String, FileId>,
    committed: FxHashSet<&'a str>,
    pub sources: Vec<Differing>,
    /// Files that differ and are not in the graph, and submodules at another commit.
    pub others: Vec<String>,
    /// The submodules that could not be compared, each with a trailing `/`.
    pub unread: Vec<(String, NoDiff)>,
}

impl<'a> Comparison<'a> {
    /// Without a `commit`, every file is new.
    pub(super) fn of(
        root: &'a Path,
        tree: &'a Tree,
        indexed: &'a FxHashMap<String, FileId>,
        git: &Git,
        commit: Option<&str>,
    ) -> Result<Self, NoDiff> {
        let (committed, sources, others, unread) = Default::default();
        let mut found = Self { root, tree, indexed, committed, sources, others, unread };
        if let Some(commit) = commit {
            found.checkout(git, "", commit)?;
        }
        let is_unread = |path: &str| found.unread.iter().any(|(folder, _)| path.starts_with(folder));
        let added: Vec<_> =
            indexed.iter().filter(|(path, _)| !found.committed.contains(path.as_str()) && !is_unread(path)).collect();
        if found.sources.len() + added.len() > MAX_DIFF_FILES {
            return Err(NoDiff::TooLarge);
        }
        for (path, &id) in added {
            let after = Some((id, tree.text(path).unwrap_or_default()));
            found.sources.push(Differing { path: path.clone(), before: None, after });
        }
        found.sources.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        Ok(found)
    }

    fn checkout(&mut self, git: &Git, folder: &str, commit: &str) -> Result<(), NoDiff> {
        let mut staged = git.staged()?;
        let mut suspects = Vec::new();
        for (inner, stored) in git.tree(commit)? {
            let path = format!("{folder}{inner}");
            let staged = staged.remove(&inner);
            if stored.is_submodule {
                let is_moved = staged.is_none_or(|staged| staged.object != stored.object);
                self.submodule(path, &stored.object, is_moved);
                continue;
            }
            self.committed.extend(self.indexed.get_key_value(&path).map(|(path, _)| path.as_str()));
            let changed_at =
                fs::symlink_metadata(self.root.join(&path)).ok().map(|now| (now.ctime(), now.ctime_nsec()));
            let is_untouched = staged.is_some_and(|staged| match changed_at {
                None => staged.is_sparse,
                Some(_) => staged.object == stored.object && staged.changed_at == changed_at,
            });
            if !is_untouched {
                suspects.push(((path, changed_at.is_some(), stored.is_link, stored.object.clone()), stored.object));
            }
        }
        let added = staged.into_keys().chain(git.untracked()?).map(|inner| format!("{folder}{inner}"));
        let is_other = |path: &String| !self.indexed.contains_key(path) && self.tree.has(path) && !is_aside(path);
        let mut others: Vec<String> = added.filter(is_other).collect();
        // A file that left git's index and stayed on disk is both committed and untracked.
        let compared: FxHashSet<&String> = suspects.iter().map(|((path, ..), _)| path).collect();
        others.retain(|path| !compared.contains(path));
        self.others.extend(others);
        git.blobs(suspects, |(path, exists, is_link, object), before| {
            let is_same = match self.tree.bytes(&path) {
                Err(Skip::TooLarge) => git.object_of(&path[folder.len()..]) == Some(object),
                Err(Skip::Link) if is_link => {
                    fs::read_link(self.root.join(&path)).is_ok_and(|to| Some(to.as_os_str().as_bytes()) == before)
                }
                now => return self.compare(path, exists, before, now.ok()),
            };
            self.others.extend((!is_same).then_some(path));
        })
    }

    fn submodule(&mut self, path: String, commit: &str, mut is_moved: bool) {
        let folder = format!("{path}/");
        // The tree follows no link out of the repo.
        if self.tree.has(&format!("{folder}.git")) {
            let compared = Git::open(&self.root.join(&folder)).and_then(|git| {
                is_moved = git.commit("HEAD")?.is_some_and(|head| head != commit);
                self.checkout(&git, &folder, commit)
            });
            self.unread.extend(compared.err().map(|why| (folder, why)));
        }
        self.others.extend(is_moved.then_some(path));
    }

    fn compare(&mut self, path: String, exists: bool, before: Option<&[u8]>, now: Option<Vec<u8>>) {
        if self.sources.len() > MAX_DIFF_FILES || (exists && now.as_deref() == before) {
            return;
        }
        let [before, now] = [before, now.as_deref()].map(|bytes| bytes.map(Decoded::from));
        // Two binary files can decode to the same replacement characters.
        let is_text = self.indexed.contains_key(&path) || now.as_ref().is_some_and(|now| !now.malformed);
        let [before, now] = [before, now].map(|decoded| decoded.map(|decoded| decoded.text));
        if exists && is_text && before == now {
            return;
        }
        match self.indexed.get(&path) {
            Some(&id) => self.sources.push(Differing { path, before, after: Some((id, now.unwrap_or_default())) }),
            None if !exists && Dialect::of(&path).is_some() => {
                self.sources.push(Differing { path, before, after: None })
            }
            None => self.others.push(path),
        }
    }
}

/// What is untracked and no one's change: another checkout, and the folders of graphify and its host.
fn is_aside(path: &str) -> bool {
    path.ends_with('/') || path.split('/').any(|folder| matches!(folder, "graphify-out" | ".peckboard"))
}
