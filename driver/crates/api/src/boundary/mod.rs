//! What the plugin asks of the driver, and what comes back.
//!
//! The plugin runs `graphify-driver plugin-call PROTOCOL CALL` in the folder root, with a [`Call`] as JSON. The driver
//! prints a `Result<_, String>` in the [`wire`](crate::wire) format; each call names the type of its success. Both
//! programs are built from one checkout, so none of this is a public interface.

mod context;
mod graph;
mod operator;
mod quotation;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::wire::unmasked;
use crate::{GraphStats, Hub, Reply, RepoPath, Request, SkippedFile};
pub use context::{Orientation, Pack, PackQuestion};
pub use graph::PackedGraph;
pub use operator::{DeepAction, DeepEndpoint, DeepStatus, ModelAction, ModelState, ModelStatus};
pub use quotation::{
    Form, Masked, Origin, Passage, Quotation, REACH_BYTES, Surroundings, drop_masked_mentions, quotations,
};

/// Raise this with any change to a call, a reply or the wire format that the other side would misread.
pub const PROTOCOL: u32 = 5;

/// The driver's name on the host's PATH.
pub const DRIVER: &str = "graphify-driver";

/// The driver's hidden subcommand.
pub const SUBCOMMAND: &str = "plugin-call";

/// The exit code of a driver that does not understand a call. It is also clap's for an unknown subcommand.
pub const MISMATCH_EXIT_CODE: u8 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Call {
    /// Gives a [`Version`].
    Version,
    /// Gives a [`RepoList`] of the repos found in the folder, and of these too.
    FindRepos { also: Vec<RepoPath> },
    /// Gives a [`RepoState`] for each, in order.
    States(Vec<RepoPath>),
    /// Gives a `bool`: whether the folder has repos, and no source outside them.
    HoldsOnlyRepos,
    /// Gives an [`Outcome`].
    Ask(Question),
    /// Gives the [`Surroundings`] that a [`Quoting`] had no room for. `set` is empty unless the question was about all.
    Surroundings { repo: RepoPath, set: Vec<RepoPath>, worktree: Option<Worktree>, origins: Vec<Origin> },
    /// Gives a `bool` for each masked line: whether the pattern matches it whatever lies under the masks.
    Matches { pattern: String, lines: Vec<String> },
    /// Gives an `Option` of a [`Pack`] for each repo, in order.
    Packs(PackQuestion),
    /// Stops the builds of these repos and of their worktrees, and those of sets of repos. Gives `()`.
    Stop(Vec<RepoPath>),
    /// Gives a [`ModelStatus`].
    Model(ModelAction),
    /// Gives a [`DeepStatus`] of the question's repo, whatever its request.
    Deep(Question, DeepAction),
}

/// A request, with where to answer it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub repo: RepoPath,
    /// It is about all of `siblings`, and not about `repo`.
    pub all: bool,
    /// The folder's repos that are on. No other is read.
    pub siblings: Vec<RepoPath>,
    /// The caller's worktree, which is used if it exists, unless only the folder root has been edited.
    pub worktree: Option<Worktree>,
    pub request: Request,
    /// How long a build that this starts may run.
    pub build_timeout_secs: u64,
    /// The operator's setting. Without it, a deep build that is running is stopped.
    pub deep_allowed: bool,
}

/// The name of a card's linked worktree: the first eight hex digits of the card's id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Worktree(String);

impl Worktree {
    /// Where the host keeps worktrees, relative to the folder.
    pub const PARENT: &str = ".peckboard/worktrees";

    pub fn of_card(card_id: &str) -> Option<Self> {
        let name = card_id.get(..8)?;
        name.bytes().all(|byte| byte.is_ascii_hexdigit()).then(|| Self(name.to_owned()))
    }

    /// Relative to the folder.
    pub fn path(&self) -> String {
        format!("{}/{}", Self::PARENT, self.0)
    }
}

impl TryFrom<String> for Worktree {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        Self::of_card(&name).ok_or("a worktree is named by eight hex digits")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Answered(Box<Reply>),
    /// A reply with text from the repo's files, which must not be shown as it is.
    Quoting(Box<Quoting>),
    /// A reply whose answer is a graph view.
    Graph {
        graph: PackedGraph,
        stale: bool,
        notices: Vec<String>,
    },
    /// There is no answer until a running build ends.
    Building {
        progress: Progress,
        /// Why the build before it failed, if nobody has been told.
        last_error: Option<String>,
    },
}

impl From<Reply> for Outcome {
    fn from(reply: Reply) -> Self {
        Self::Answered(Box::new(reply))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quoting {
    pub reply: Reply,
    /// The files are those of the caller's worktree.
    pub worktree: bool,
    pub origins: Vec<Origin>,
    pub surroundings: Surroundings,
}

/// How far a running build has come: `done` of the phase's `total` files, which is 0 where it is not known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Progress {
    pub phase: Phase,
    pub done: usize,
    pub total: usize,
    pub elapsed_secs: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    #[default]
    Starting,
    Scanning,
    Parsing,
    Resolving,
    Clustering,
    Exporting,
    /// A deep build, which counts requests.
    Summarizing,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version(#[serde(serialize_with = "unmasked")] pub String);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RepoList {
    pub repos: Vec<ListedRepo>,
    /// The search reached a limit, so the folder may hold more.
    pub truncated: bool,
}

/// A row of the operator's list. The path is a switch's key, so it has to arrive whole; no agent is shown it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedRepo {
    #[serde(serialize_with = "unmasked")]
    pub path: String,
    #[serde(serialize_with = "unmasked")]
    pub name: String,
    pub state: RepoState,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RepoState {
    pub graph: Option<GraphState>,
    pub building: Option<Progress>,
    /// A deep build is running.
    pub summarizing: bool,
    /// Why the last build failed, or why the repo cannot be used.
    pub error: Option<String>,
    /// What `error` is about.
    pub trouble: Trouble,
}

/// What a repo's error is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    /// The last build failed.
    #[default]
    Build,
    /// The stored graph cannot be read.
    Graph,
    /// The directory is gone, or cannot be used as a repo.
    Repo,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GraphState {
    pub stats: GraphStats,
    pub god_nodes: Vec<Hub>,
    /// Unix milliseconds.
    pub built_at: u64,
    pub commits_behind: Option<u64>,
    /// The exports are more than 7 days or 20 commits old.
    pub exports_old: bool,
    pub orientation: Orientation,
    pub coverage: Coverage,
    /// Refreshes have changed the graph since the last build.
    pub changed_since_build: bool,
}

/// How much of a repo its graph covers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    pub files: u64,
    /// Largest first.
    pub languages: Vec<LanguageShare>,
    pub call_sites: CallSites,
    /// The first of the `skipped_count` files that were left out or only partly read.
    pub skipped: Vec<SkippedFile>,
    pub skipped_count: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LanguageShare {
    #[serde(serialize_with = "unmasked")]
    pub name: String,
    pub files: u64,
    pub nodes: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CallSites {
    pub resolved: u64,
    pub external: u64,
    pub unknown: u64,
}
