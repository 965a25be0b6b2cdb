//! One graph of several repos in a folder.
//!
//! It is an ordinary graph whose walk is that of each repo in turn, with paths from the folder. `links` reads which
//! repo names which in its manifests, and the resolver lets a file see no other. So `app/main.py` can call
//! `lib/ledger.py`, and every query works as it does for one repo.
//!
//! Each set of repos has a folder of its own in `graphify-out/`. A repo that is left out of a set was therefore never
//! read for it, and no row, log or cache of that graph can hold a name from it.

pub(crate) mod links;
mod ties;

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use graphify_store::OutDir;
use rayon::prelude::*;

use crate::scan::source::{Skip, Tree};
use crate::scan::unread::Unread;
use crate::scan::walk::{self, Caching, Entry, Listing};
use crate::workers::Workers;
use crate::{Error, Index, Result};
pub use ties::RepoTie;

/// Starts the name of a set's folder in `graphify-out/`. Sixteen hex digits follow.
const PREFIX: &str = "all-";
/// How many other sets' graphs a build leaves. The command line's set is often not the plugin's.
const KEPT_SETS: usize = 1;

impl Index {
    /// Names the one index of `repos`, which are paths in `folder` without links in them. The folder itself is `""`.
    pub fn of_repos(folder: &Path, repos: &[String]) -> Result<Self> {
        let index = Self::new(folder)?;
        // A plain directory in another repo of the set is a part of that one.
        let is_part = |repo: &String| {
            let is_inside =
                |other: &String| other != repo && (other.is_empty() || repo.starts_with(&format!("{other}/")));
            repos.iter().any(is_inside) && !index.root().join(repo).join(".git").exists()
        };
        let mut repos: Vec<String> = repos.iter().filter(|repo| !is_part(repo)).cloned().collect();
        repos.sort_unstable();
        repos.dedup();
        Ok(index.with_repos(repos))
    }

    /// The repos whose manifests lead to `repo`. This takes a walk, and no graph.
    pub fn repos_using(&self, repo: &str) -> Result<Vec<String>> {
        let tree = self.tree()?;
        let listing = walk(&tree, &Workers::new(None)?, Caching::ReadOnly)?;
        let Some(links::Links { repos, .. }) = links::read(&tree, &listing) else { return Ok(Vec::new()) };
        let uses = |user: usize| repos.of(repo).is_some_and(|used| user != used && repos.sees(user, used));
        Ok((0..repos.all().len()).filter(|&user| uses(user)).map(|user| repos.all()[user].folder.clone()).collect())
    }

    /// The folders that hold the graphs of sets of repos in `folder`, the last written first.
    pub fn set_folders(folder: &Path) -> Vec<PathBuf> {
        let entries =
            OutDir::of(folder).ok().and_then(|out| fs::read_dir(out.path()).ok()).into_iter().flatten().flatten();
        let is_ours = |name: &str| {
            name.strip_prefix(PREFIX)
                .is_some_and(|key| key.len() == 16 && key.bytes().all(|byte| byte.is_ascii_hexdigit()))
        };
        let mut sets: Vec<_> = entries
            .filter(|entry| {
                entry.file_type().is_ok_and(|kind| kind.is_dir()) && entry.file_name().to_str().is_some_and(is_ours)
            })
            .collect();
        sets.sort_by_cached_key(|entry| Reverse(entry.metadata().and_then(|metadata| metadata.modified()).ok()));
        sets.iter().map(fs::DirEntry::path).collect()
    }

    /// Removes the graph of every set of repos in this index's folder, and returns where they were.
    pub fn forget_sets(&self) -> Result<Vec<PathBuf>> {
        let sets = Self::set_folders(self.root());
        sets.iter().try_for_each(|set| fs::remove_dir_all(set).map_err(Error::at(set)))?;
        // This fails if the folder holds anything else, and then it has to stay.
        let _ = fs::remove_dir(OutDir::of(self.root())?.path());
        Ok(sets)
    }

    /// A graph that cannot be removed costs only room.
    pub(crate) fn drop_old_sets(&self, own: &OutDir) {
        for set in Self::set_folders(self.root()).into_iter().filter(|set| set != own.path()).skip(KEPT_SETS) {
            let _ = fs::remove_dir_all(set);
        }
    }
}

/// The name of the folder in `graphify-out/` that holds the graph of `repos`.
pub(crate) fn folder_name(repos: &[String]) -> String {
    format!("{PREFIX}{}", &blake3::hash(repos.join("\0").as_bytes()).to_hex()[..16])
}

/// What goes before the paths of a repo's files.
pub(crate) fn prefix(repo: &str) -> String {
    if repo.is_empty() { String::new() } else { format!("{repo}/") }
}

/// Walks each repo of a set as it would be walked alone.
pub(crate) fn walk(tree: &Tree, workers: &Workers, caching: Caching) -> Result<Listing> {
    let walk_one = |repo: &String| {
        let root = tree.root().join(repo);
        walk::walk(&root, &Tree::open(&root)?, workers, caching).map(|listing| (prefix(repo), listing))
    };
    let listings =
        workers.run(|| tree.repos().unwrap_or_default().par_iter().map(walk_one).collect::<Result<Vec<_>>>())?;
    let mut whole = Listing { entries: Vec::new(), unread: Unread::default() };
    for (prefix, Listing { entries, unread }) in listings {
        // A repo inside another is either in the set, or must not be named.
        let own = entries.into_iter().filter(|entry| entry.dialect != Err(Skip::OtherRepo));
        whole.entries.extend(own.map(|entry| Entry { path: format!("{prefix}{}", entry.path), ..entry }));
        whole.unread.paths.extend(unread.paths.iter().map(|path| format!("{prefix}{path}")));
        whole.unread.left_out += unread.left_out;
    }
    whole.entries.sort_by(|a, b| a.path.cmp(&b.path));
    // A submodule may be in the set beside the repo that holds it.
    whole.entries.dedup_by(|a, b| a.path == b.path);
    Ok(whole)
}
