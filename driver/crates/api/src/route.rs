//! What the plugin answers by itself: the operator's routes, and a call that cannot reach a graph.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::boundary::{Coverage, Progress, Trouble};
use crate::{GraphStats, Hub};

/// Whether the driver can be run, and how the folder's switch stands.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct FolderState {
    pub graphify_installed: bool,
    pub driver_error: Option<String>,
    pub folder_known: bool,
    pub folder_enabled: bool,
}

/// `GET status`
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Status {
    #[serde(flatten)]
    pub folder: FolderState,
    /// The driver's.
    pub version: Option<String>,
}

/// `GET repos`. With `search=false` it holds only the repos that are on, and is cheap enough to poll.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Repos {
    #[serde(flatten)]
    pub folder: FolderState,
    /// The search for repos reached a limit.
    pub truncated: bool,
    pub repos: Vec<Repo>,
}

/// A repo and its switch. Without a graph, every count is zero.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Repo {
    pub path: String,
    pub name: String,
    pub enabled: bool,
    pub has_graph: bool,
    #[serde(flatten)]
    pub stats: GraphStats,
    #[serde(flatten)]
    pub coverage: Coverage,
    pub god_nodes: Vec<Hub>,
    /// Unix milliseconds.
    pub built_at: Option<u64>,
    pub commits_behind: Option<u64>,
    /// The exports are more than 7 days or 20 commits old.
    pub exports_old: bool,
    /// Queries have taken in edits since the build, so communities and exports are behind the graph.
    pub changed_since_build: bool,
    pub building: bool,
    pub progress: Option<Progress>,
    /// A deep build is running. `GET deep` says how far it has come.
    pub summarizing: bool,
    pub last_error: Option<String>,
    /// What `last_error` is about.
    pub trouble: Option<Trouble>,
}

/// Which switch `POST enable` sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    #[default]
    Folder,
    Repo,
}

/// `POST enable` with `{scope?, repo?, enabled}`
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Enabled {
    pub ok: bool,
    pub scope: Scope,
    #[serde(flatten)]
    pub list: Repos,
}

/// `POST install`. It only checks for the driver.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Install {
    pub installed: bool,
    pub timed_out: bool,
    pub output: String,
    pub manual_command: String,
}

/// `GET queries`: the agents' latest tool calls in this folder, newest first. Empty while the folder is off.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Queries {
    pub queries: Vec<AgentQuery>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AgentQuery {
    /// `graphify_explain`
    pub tool: String,
    /// Shortened: `label: wsgi_app, direction: in`
    pub arguments: String,
    pub repo: String,
    pub outcome: QueryOutcome,
    /// What the agent was told, for an error or a miss.
    #[serde(default)]
    pub reason: Option<String>,
    /// Unix milliseconds.
    pub at: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum QueryOutcome {
    Hit,
    Miss,
    Building,
    Error,
}

/// What a tool or a route answers in place of its data: a switch is off, or the first build is still running.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Unavailable {
    pub repo: String,
    pub error: String,
    pub next_step: String,
    /// False if a switch is off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub enabled: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub found: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub building: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub progress: Option<Progress>,
}

/// What a request to build answers while the build goes on.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Building {
    pub repo: String,
    pub building: bool,
    pub progress: Progress,
    /// Why the build before this one failed, if nobody has been told.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_error: Option<String>,
    pub next_step: String,
}

/// A bad argument, or any other failure.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Failure {
    pub error: String,
}

impl Failure {
    pub fn of(cause: impl std::fmt::Display) -> Self {
        Self { error: format!("{cause:#}") }
    }
}
