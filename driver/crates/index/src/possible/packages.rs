//! Which of a repo's packages depend on which.
//!
//! A package is a folder with a manifest. It depends on what its resolved edges lead to, which also covers aliases and
//! links that no manifest declares. Objects pass both ways between a package and its dependency, and seldom between
//! two packages of which neither depends on the other.

use std::cell::OnceCell;

use graphify_facts::Name;
use graphify_resolve::{FileId, Repos};
use graphify_store::Store;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Result;

pub(crate) struct Packages {
    /// The number of each package, by its folder with a trailing `/` and its family of languages.
    folders: FxHashMap<(String, Name), usize>,
    /// Read only when a repo has several packages, since it takes a pass over all edges.
    ties: OnceCell<Ties>,
    repos: Option<Repos>,
}

pub(crate) struct Ties {
    package_of: FxHashMap<String, usize>,
    /// For each package, those that it depends on in any number of steps, and itself.
    dependencies: Vec<FxHashSet<usize>>,
    /// What these files depend on is not all known.
    unplaced: FxHashSet<FileId>,
    repos: Option<Repos>,
}

impl Packages {
    pub(crate) fn of(store: &Store) -> Result<Self> {
        let mut folders = FxHashMap::default();
        for (path, family) in store.manifests()? {
            let number = folders.len();
            folders.entry((folders_above(&path).next().unwrap_or_default().to_owned(), family)).or_insert(number);
        }
        Ok(Self { folders, ties: OnceCell::new(), repos: store.repo_set()? })
    }

    /// See [`Ties::relate`].
    pub(crate) fn are_related(&self, store: &Store, owner: &str, user: (FileId, &str)) -> Result<bool> {
        if are_strangers(self.repos.as_ref(), owner, user.1) {
            return Ok(false);
        }
        let holds = |path: &str, folder: &str| path.starts_with(folder);
        if self.folders.keys().all(|(folder, _)| holds(owner, folder) == holds(user.1, folder)) {
            return Ok(true);
        }
        let ties = match self.ties.get() {
            Some(ties) => ties,
            None => self.read_ties(store).map(|ties| self.ties.get_or_init(|| ties))?,
        };
        Ok(ties.relate(owner, user))
    }

    pub(crate) fn read_ties(&self, store: &Store) -> Result<Ties> {
        let mut ties = Ties {
            package_of: FxHashMap::default(),
            dependencies: Vec::new(),
            unplaced: FxHashSet::default(),
            repos: self.repos.clone(),
        };
        if self.folders.len() < 2 {
            return Ok(ties);
        }
        let mut by_id = FxHashMap::default();
        for file in store.source_files()? {
            let package =
                folders_above(&file.path).find_map(|folder| self.folders.get(&(folder.to_owned(), file.family)));
            if let Some(&package) = package {
                by_id.insert(file.id, package);
                ties.package_of.insert(file.path, package);
            }
        }
        let mut direct = vec![FxHashSet::default(); self.folders.len()];
        store.each_crossing(|link| {
            if let Some((&from, &to)) = by_id.get(&link.source.file_id()).zip(by_id.get(&link.target.file_id())) {
                direct[from].insert(to);
            }
        })?;
        ties.dependencies = (0..direct.len()).map(|package| reached(&direct, package)).collect();
        ties.unplaced = store.files_with_unplaced_imports()?.into_iter().collect();
        Ok(ties)
    }
}

impl Ties {
    /// Whether the file `user` may get hold of what the file at `owner` defines.
    pub(crate) fn relate(&self, owner: &str, (file, user): (FileId, &str)) -> bool {
        if are_strangers(self.repos.as_ref(), owner, user) {
            return false;
        }
        let Some((&owner, &user)) = self.package_of.get(owner).zip(self.package_of.get(user)) else { return true };
        self.dependencies[user].contains(&owner)
            || self.dependencies[owner].contains(&user)
            || self.unplaced.contains(&file)
    }
}

/// Whether two files are in repos of which neither names the other in a manifest.
fn are_strangers(repos: Option<&Repos>, one: &str, other: &str) -> bool {
    let are_linked =
        |repos: &Repos| repos.of(one).zip(repos.of(other)).is_some_and(|(a, b)| repos.sees(a, b) || repos.sees(b, a));
    repos.is_some_and(|repos| !are_linked(repos))
}

fn reached(direct: &[FxHashSet<usize>], start: usize) -> FxHashSet<usize> {
    let (mut seen, mut waiting) = (FxHashSet::from_iter([start]), vec![start]);
    while let Some(package) = waiting.pop() {
        waiting.extend(direct[package].iter().filter(|&&next| seen.insert(next)));
    }
    seen
}

/// `a/b/`, `a/` and the empty root for `a/b/c.rs`.
pub(crate) fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]).chain([""])
}
