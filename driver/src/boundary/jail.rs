//! The second half of the jail. A [`RepoPath`] stays inside the folder as text; here it must do so through links too.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use graphify_api::RepoPath;
use graphify_api::boundary::{Question, Worktree};
use graphify_index::Index;

use crate::answer::Location;

/// The host's folder, with links resolved.
pub struct Folder(PathBuf);

/// The files that a question is about: a repo, or its copy in the caller's worktree.
pub struct Tree {
    pub location: Location,
    pub index: Index,
    /// For a worktree, the index of the repo itself.
    pub main: Option<Index>,
}

impl Folder {
    /// The host starts every program in the folder root.
    pub fn current() -> Result<Self> {
        env::current_dir().and_then(fs::canonicalize).map(Self).context("cannot open the folder")
    }

    /// `root` has its links resolved.
    pub fn at(root: PathBuf) -> Self {
        Self(root)
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    pub fn index(&self, repo: &RepoPath) -> Result<Index> {
        self.index_at(repo.as_str())
    }

    pub fn tree(&self, repo: &RepoPath, worktree: Option<&Worktree>) -> Result<Tree> {
        // A card has no worktree unless isolation is on, and a worktree lacks what git does not track.
        let worktree = worktree.map(Worktree::path).filter(|path| {
            let worktree = self.0.join(path);
            worktree.join(".git").is_file() && worktree.join(repo.as_str()).exists()
        });
        let (index, main) = match &worktree {
            Some(path) => (self.index_at(&format!("{path}/{repo}"))?, self.index(repo).ok()),
            None => (self.index(repo)?, None),
        };
        let main_root = main.as_ref().map(|main| main.root().to_owned());
        let location = Location {
            tree: worktree,
            main: main_root,
            ..Location::of_repo(index.root().to_owned(), repo.to_string())
        };
        Ok(Tree { location, index, main })
    }

    /// What a question is about: all the repos that are on, or one of them with the others for its siblings.
    pub fn tree_for(&self, question: &Question) -> Result<Tree> {
        if question.all {
            return self.set(&question.siblings);
        }
        let mut tree = self.tree(&question.repo, question.worktree.as_ref())?;
        if question.siblings.len() > 1 && tree.location.tree.is_none() {
            tree.location.folder = self.set(&question.siblings).ok().map(|set| Box::new(set.location));
        }
        Ok(tree)
    }

    /// One tree of those of `repos` that exist.
    pub fn set(&self, repos: &[RepoPath]) -> Result<Tree> {
        let inside = |repo| Some(self.index(repo).ok()?.root().strip_prefix(&self.0).ok()?.to_str()?.to_owned());
        let repos: Vec<String> = repos.iter().filter_map(inside).collect();
        ensure!(!repos.is_empty(), "none of the repos that are switched on is a directory in the folder");
        let location = Location::of_set(self.0.clone(), ".".to_owned(), repos);
        Ok(Tree { index: location.index()?, location, main: None })
    }

    /// Those of the repos that exist, and their copies in every worktree.
    pub fn trees_of(&self, repos: &[RepoPath]) -> Vec<Index> {
        let entries = fs::read_dir(self.0.join(Worktree::PARENT)).into_iter().flatten().flatten();
        let worktrees = entries.filter_map(|entry| Some(Worktree::of_card(entry.file_name().to_str()?)?.path()));
        let bases: Vec<_> = worktrees.chain([".".to_owned()]).collect();
        let paths = bases.iter().flat_map(|base| repos.iter().map(move |repo| format!("{base}/{repo}")));
        paths.filter_map(|path| self.index_at(&path).ok()).collect()
    }

    fn index_at(&self, path: &str) -> Result<Index> {
        let root = self.0.join(path).canonicalize();
        let root = root.with_context(|| format!("cannot open the repo {path:?}; give a directory in the folder"))?;
        ensure!(root.starts_with(&self.0), "the repo {path:?} is a link that leads out of the folder");
        ensure!(root.is_dir(), "the repo {path:?} is not a directory");
        Ok(crate::trial::index(&root)?)
    }
}
