//! Which files differ between a commit and the work tree, whether they are staged, unstaged or untracked.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use graphify_languages::Dialect;
use graphify_resolve::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::git::Git;
use super::{MAX_DIFF_FILES, NoDiff};
use crate::scan::source::{Decoded, Tree};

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
    /// Tracked files that differ and are not in the graph.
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
        let staged = git.staged()?;
        let mut suspects = Vec::new();
        for (inner, stored) in git.tree(commit)? {
            let path = format!("{folder}{inner}");
            if stored.is_submodule {
                self.submodule(path + "/", &stored.object);
                continue;
            }
            self.committed.extend(self.indexed.get_key_value(&path).map(|(path, _)| path.as_str()));
            let changed_at =
                fs::symlink_metadata(self.root.join(&path)).ok().map(|now| (now.ctime(), now.ctime_nsec()));
            let is_untouched = staged.get(&inner).is_some_and(|staged| match changed_at {
                None => staged.is_sparse,
                Some(_) => staged.object == stored.object && staged.changed_at == changed_at,
            });
            if !is_untouched {
                suspects.push(((path, changed_at.is_some()), stored.object));
            }
        }
        git.blobs(suspects, |(path, exists), before| self.compare(path, exists, before))
    }

    fn submodule(&mut self, folder: String, commit: &str) {
        // The walk follows no link, so a folder that holds indexed files is inside the repo.
        if self.indexed.keys().any(|path| path.starts_with(&folder))
            && let Err(why) = Git::open(&self.root.join(&folder)).and_then(|git| self.checkout(&git, &folder, commit))
        {
            self.unread.push((folder, why));
        }
    }

    fn compare(&mut self, path: String, exists: bool, before: Option<&[u8]>) {
        let now = self.tree.bytes(&path).ok();
        if self.sources.len() > MAX_DIFF_FILES || (exists && now.as_deref() == before) {
            return;
        }
        let [before, now] = [before, now.as_deref()].map(|bytes| bytes.map(|bytes| Decoded::from(bytes).text));
        if exists && before == now {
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
