//! The controls that only an operator has: the embedding model, and deep builds.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Progress;
use crate::DeepReport;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ModelAction {
    Status,
    Install,
    Remove,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ModelStatus {
    pub name: String,
    pub state: ModelState,
    /// While it is being installed, how many of its `bytes` have arrived.
    pub bytes_done: u64,
    pub bytes: u64,
    /// What is damaged, or why the last installation failed.
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ModelState {
    Absent,
    Installing,
    Installed,
    Damaged,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DeepAction {
    Status,
    /// Starts a dry run.
    Estimate,
    Start,
    Stop,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeepStatus {
    /// The operator's setting.
    pub allowed: bool,
    pub endpoint: Option<DeepEndpoint>,
    /// Why there is no endpoint.
    pub problem: Option<String>,
    pub running: Option<Progress>,
    pub estimating: bool,
    /// The last dry run, unless a deep build has started since.
    pub estimate: Option<DeepReport>,
    pub last: Option<DeepReport>,
    /// Why the last deep build or dry run failed.
    pub error: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeepEndpoint {
    pub model: String,
    pub host: String,
}
