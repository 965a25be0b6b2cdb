//! The replies of `graphify_build` with `check` and with `forget`. Paths are relative to the caller's working directory.

use serde::{Deserialize, Serialize};

use super::Omitted;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    /// Some file differs from the graph.
    pub drift: bool,
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub removed: Vec<String>,
    /// When the last build ran, in Unix milliseconds.
    pub built_at: u64,
    pub age_secs: u64,
    /// The commits made since the last build. Null outside git, or if git no longer has the build's commit.
    pub commits_behind: Option<u64>,
    /// The exports no longer match the graph, which queries have kept up to date.
    pub exports_behind: bool,
    /// The exports are more than 7 days or 20 commits old.
    pub exports_old: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub omitted: Vec<Omitted>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forgotten {
    /// False if there was nothing to remove.
    pub forgotten: bool,
    /// The database and the exports.
    pub removed: Vec<String>,
    /// What others have put in `graphify-out/`, and the backups of it.
    pub kept: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub omitted: Vec<Omitted>,
}
