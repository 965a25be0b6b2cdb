//! What a caller asks of a build or a refresh, and what it gets back.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use crate::{Error, Index, Result, Revision, Summary};

/// How to build. The default updates the graph on all cores and writes the exports.
#[derive(Clone, Copy, Default)]
pub struct BuildOptions<'a> {
    /// Parse every file, whatever is cached.
    pub full: bool,
    /// Write neither `graph.json` nor `GRAPH_REPORT.md`.
    pub skip_exports: bool,
    /// An index of nearly the same tree, such as a worktree's main checkout. If this index has no graph, it starts
    /// from that one's and parses only the files that differ.
    pub seed: Option<&'a Index>,
    /// How many workers to use; one for each core if `None`.
    pub threads: Option<NonZeroUsize>,
    /// How long to wait for another writer before giving up with [`Error::Busy`].
    pub lock_wait: Duration,
    /// When to give up with [`Error::Stopped`].
    pub deadline: Option<Instant>,
    /// Asked after every file, on the calling thread. `true` gives up with [`Error::Stopped`].
    pub cancelled: Option<&'a dyn Fn() -> bool>,
    /// Told after every file, on the calling thread.
    pub progress: Option<&'a dyn Fn(Progress)>,
}

impl BuildOptions<'_> {
    /// Reports progress, and fails if the work should stop here.
    pub fn checkpoint(&self, phase: Phase, done: usize, total: usize) -> Result<()> {
        if let Some(report) = self.progress {
            report(Progress { phase, done, total });
        }
        let late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if late || self.cancelled.is_some_and(|cancelled| cancelled()) { Err(Error::Stopped) } else { Ok(()) }
    }
}

/// How much work a refresh may do before it answers [`Refresh::Stale`] instead.
#[derive(Clone, Copy, Debug)]
pub struct RefreshLimits {
    /// The most files to parse.
    pub max_files: usize,
    /// When to give up and keep the last graph.
    pub deadline: Option<Instant>,
}

impl Default for RefreshLimits {
    fn default() -> Self {
        Self { max_files: 500, deadline: None }
    }
}

/// How far a build has come: `done` of the phase's `total` files. `total` is 0 where it is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub phase: Phase,
    pub done: usize,
    pub total: usize,
}

/// The steps of a build, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Scanning,
    Parsing,
    Resolving,
    Clustering,
    Exporting,
    /// Only in a deep build, where it counts requests.
    Summarizing,
}

impl Phase {
    /// The phase as one lower-case word.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Scanning => "scanning",
            Self::Parsing => "parsing",
            Self::Resolving => "resolving",
            Self::Clustering => "clustering",
            Self::Exporting => "exporting",
            Self::Summarizing => "summarizing",
        }
    }
}

/// The files whose content differs from what the graph was made of, each list in path order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub removed: Vec<String>,
}

impl Changes {
    /// How many files differ.
    pub fn len(&self) -> usize {
        self.added.len() + self.changed.len() + self.removed.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// The work that brought a graph up to date.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Update {
    pub changes: Changes,
    pub files_parsed: usize,
    pub files_resolved: usize,
    /// The last place in the log of edits before this work.
    pub since: Revision,
}

/// A finished build.
#[derive(Clone, Debug)]
pub struct Built {
    pub summary: Summary,
    pub update: Update,
    /// Whether the build started from nothing.
    pub full_rebuild: bool,
    /// Whole sentences for the user: a database that had to be replaced, an export that was moved to a backup.
    pub notices: Vec<String>,
}

/// The outcome of a refresh.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refresh {
    /// The graph already matched the tree.
    Unchanged,
    /// The graph matches the tree now.
    Updated(Update),
    /// The graph is whole, but older than the tree.
    Stale(Staleness),
}

/// Why a refresh left the graph as it was. Each prints as a clause that can follow "stale: ".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Staleness {
    #[error("another process is updating the graph")]
    Busy,
    /// A build will catch up.
    #[error("{files} files have to be read again, which takes a build")]
    TooLarge { files: usize },
    /// A build will catch up.
    #[error("the changes could not be read in time, which takes a build")]
    OutOfTime,
    /// The update could not be written, as in a read-only folder or on a full disk.
    #[error("{0}")]
    Failed(String),
}
