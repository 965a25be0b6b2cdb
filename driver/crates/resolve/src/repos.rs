//! Several repos in one workspace, and which of them each may see.
//!
//! A repo sees itself, the siblings that its manifests name, and theirs. Every question about which files exist is
//! answered for one repo, so `from ledger import post` cannot reach a `ledger` that no manifest asks for.

use crate::incremental::reads::ReadKey;
use bitcode::{Decode, Encode};
use graphify_facts::Name;
use rustc_hash::FxHashMap;

/// One repo of a set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Repo {
    /// Its path in the workspace, which is empty for the root.
    pub folder: String,
    /// The siblings' packages that its manifests name.
    pub uses: Vec<SiblingPackage>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct SiblingPackage {
    /// Such as `npm` or `cargo`.
    pub ecosystem: String,
    pub name: String,
    /// The folder of its manifest.
    pub folder: String,
}

/// The repos of a workspace. Each is known by its place among them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Repos {
    all: Vec<Repo>,
    by_folder: FxHashMap<String, usize>,
    /// For each, those that it sees, sorted.
    seen: Vec<Vec<usize>>,
}

impl Repos {
    pub fn new(all: Vec<Repo>) -> Self {
        let by_folder = all.iter().enumerate().map(|(at, repo)| (repo.folder.clone(), at)).collect();
        let mut repos = Self { all, by_folder, seen: Vec::new() };
        repos.seen = (0..repos.all.len()).map(|repo| repos.reached_from(repo)).collect();
        repos
    }

    pub fn all(&self) -> &[Repo] {
        &self.all
    }

    /// The innermost repo at or around `path`.
    pub fn of(&self, path: &str) -> Option<usize> {
        let folders = [path].into_iter().chain(path.rmatch_indices('/').map(|(slash, _)| &path[..slash])).chain([""]);
        folders.into_iter().find_map(|folder| self.by_folder.get(folder).copied())
    }

    pub fn sees(&self, viewer: usize, repo: usize) -> bool {
        self.seen.get(viewer).is_some_and(|seen| seen.binary_search(&repo).is_ok())
    }

    /// The keys of the repos that see something else here than they did in `before`.
    pub fn stale_reads(&self, before: &Self) -> Vec<ReadKey> {
        let differs = |&repo: &usize| !self.view(repo).eq(before.view(repo));
        (0..self.all.len()).filter(differs).map(Self::key).collect()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        bitcode::encode(&self.all)
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bitcode::decode(bytes).ok().map(Self::new)
    }

    /// What do this repo's manifests name?
    pub(crate) fn key(repo: usize) -> ReadKey {
        ReadKey::in_file(Name::fixed("<repos>"), Name(repo as u64))
    }

    /// A repo and the siblings that it sees.
    pub(crate) fn view(&self, repo: usize) -> impl Iterator<Item = &Repo> {
        self.seen.get(repo).into_iter().flatten().map(|&seen| &self.all[seen])
    }

    fn reached_from(&self, start: usize) -> Vec<usize> {
        let (mut reached, mut next) = (vec![start], 0);
        while let Some(&repo) = reached.get(next) {
            next += 1;
            for used in self.all[repo].uses.iter().filter_map(|package| self.of(&package.folder)) {
                reached.extend((!reached.contains(&used)).then_some(used));
            }
        }
        reached.sort_unstable();
        reached
    }
}
