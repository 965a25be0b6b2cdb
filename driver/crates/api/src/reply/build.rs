//! The reply of `graphify_build`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{DeepReport, Omitted};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BuildSummary {
    pub nodes: usize,
    pub edges: usize,
    pub communities: usize,
    pub confidence: ConfidenceCounts,
    /// The ten most connected definitions.
    pub god_nodes: Vec<Hub>,
    /// The files in the graph.
    pub files: usize,
    /// The files that this build parsed. The rest had not changed.
    pub files_parsed: usize,
    pub full_rebuild: bool,
    /// The path of `graph.json`, relative to the caller's working directory.
    pub graph: String,
    /// The path of `GRAPH_REPORT.md`, likewise.
    pub report: String,
    /// The files that were left out or only partly read.
    pub skipped: Vec<SkippedFile>,
    /// For a deep build, or its dry run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deep: Option<DeepReport>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub omitted: Vec<Omitted>,
}

/// How many edges have each confidence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub struct ConfidenceCounts {
    pub extracted: usize,
    pub inferred: usize,
    pub ambiguous: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Hub {
    pub label: String,
    pub degree: usize,
    pub symbol: String,
    pub at: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SkippedFile {
    pub path: String,
    pub reason: String,
}
