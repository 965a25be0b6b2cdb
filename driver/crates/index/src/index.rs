//! A repo's index: the entry to building, refreshing and reading it.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use graphify_store::{DATABASE, OutDir, Store};

use crate::build::Reporting;
use crate::scan::source::Tree;
use crate::scan::unread::Unread;
use crate::update::parse;
use crate::workers::Workers;
use crate::{BuildOptions, Built, Error, Graph, Refresh, RefreshLimits, Result, Trial, build};

/// The index of one repo, which need not have been built yet.
#[derive(Clone, Debug)]
pub struct Index {
    root: PathBuf,
    /// For the index of a set of repos, their paths in `root`, sorted.
    repos: Option<Arc<[String]>>,
    pub(crate) trial: Option<Trial>,
    /// What the last refresh came across, which spares the graph that is opened next a walk of its own.
    unread: Arc<Mutex<Option<Arc<Unread>>>>,
}

impl Index {
    /// Names the index of the repo at `root`. Nothing is written.
    pub fn new(root: &Path) -> Result<Self> {
        Ok(Self {
            root: root.canonicalize().map_err(Error::at(root))?,
            repos: None,
            trial: None,
            unread: Arc::default(),
        })
    }

    /// Gives the means to try a file that may have killed an earlier build. Without them, no such file is skipped.
    pub fn with_trial(self, trial: Trial) -> Self {
        Self { trial: Some(trial), ..self }
    }

    pub(crate) fn with_repos(self, repos: Vec<String>) -> Self {
        Self { repos: Some(repos.into()), ..self }
    }

    /// See [`Index::of_repos`].
    pub fn repos(&self) -> Option<&[String]> {
        self.repos.as_deref()
    }

    pub(crate) fn tree(&self) -> Result<Tree> {
        self.repos.as_ref().map_or_else(|| Tree::open(&self.root), |repos| Tree::of_repos(&self.root, repos))
    }

    /// Parses and resolves one file by itself, and keeps nothing.
    pub fn try_file(&self, path: &str) -> Result<()> {
        let tree = Tree::open(&self.root)?;
        Workers::new(Some(NonZeroUsize::MIN))?.run(|| parse::try_alone(&tree, path));
        Ok(())
    }

    /// The repo's folder, with links resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Brings the database, the communities and the exports up to date, replacing a database that cannot be used.
    pub fn build(&self, options: &BuildOptions) -> Result<Built> {
        build::build(self, options)
    }

    /// Brings the database up to date if that is quick, and otherwise says why it is stale. It waits for another
    /// writer only if there is no graph to read meanwhile. Call it before [`Index::open`], since an open [`Graph`] keeps it from committing.
    ///
    /// Fails with [`Error::NoGraph`] if there is none, and with [`Error::Unusable`] if it cannot be read and
    /// could not be built again within the limits.
    pub fn refresh(&self, limits: RefreshLimits) -> Result<Refresh> {
        build::refresh(self, limits, Reporting::Now)
    }

    /// The same for a caller that tells nobody of the edits. The next [`Index::refresh`] counts them as its own.
    pub fn refresh_quietly(&self, limits: RefreshLimits) -> Result<Refresh> {
        build::refresh(self, limits, Reporting::Later)
    }

    /// Opens the last whole graph, or fails with [`Error::NoGraph`] or [`Error::Unusable`].
    pub fn open(&self) -> Result<Graph> {
        Graph::new(Store::open(&self.out_dir()?)?, self.tree()?, self.swap_unread(None))
    }

    /// Whether a build or a refresh holds the writer lock now.
    pub fn is_locked(&self) -> Result<bool> {
        self.out_dir()?.is_locked()
    }

    /// Creates `graphify-out/` and its `.gitignore` if need be, and returns its path. Fails if it is a link.
    pub fn create_out_dir(&self) -> Result<PathBuf> {
        let out = self.out_dir()?;
        out.create()?;
        Ok(out.path().to_owned())
    }

    /// The nearest index above a folder that has no graph of its own, within its checkout. Outside git, that graph must
    /// have a file of the folder.
    pub fn above(&self) -> Option<Self> {
        let has_database =
            |folder: &Path| OutDir::of(folder).and_then(|out| out.metadata(DATABASE)).is_ok_and(|file| file.is_some());
        let nearest = self.root.ancestors().find(|folder| has_database(folder) || folder.join(".git").exists())?;
        let below = self.root.strip_prefix(nearest).ok()?.to_str().filter(|below| !below.is_empty())?;
        let index = Self { root: nearest.to_owned(), repos: None, trial: self.trial, unread: Arc::default() };
        let is_in_checkout = nearest.ancestors().any(|folder| folder.join(".git").exists());
        let covers = has_database(nearest)
            && (is_in_checkout || index.open().ok()?.files_below(below).is_ok_and(|files| !files.is_empty()));
        covers.then_some(index)
    }

    pub(crate) fn swap_unread(&self, unread: Option<Arc<Unread>>) -> Option<Arc<Unread>> {
        std::mem::replace(&mut self.unread.lock().unwrap_or_else(PoisonError::into_inner), unread)
    }

    /// Where its files are kept: `graphify-out/`, or for a set of repos a folder in that.
    pub fn out_dir(&self) -> Result<OutDir> {
        let out = OutDir::of(&self.root)?;
        match &self.repos {
            Some(repos) => out.inner(&crate::siblings::folder_name(repos)),
            None => Ok(out),
        }
    }
}
