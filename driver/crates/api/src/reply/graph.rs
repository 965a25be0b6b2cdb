//! The reply of the `GET graph` route.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Confidence, ConfidenceCounts, Relation};

/// The most connected nodes and the edges among them. `stats` and `communities` cover the whole graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GraphView {
    pub nodes: Vec<ViewNode>,
    pub edges: Vec<ViewEdge>,
    pub communities: Vec<ViewCommunity>,
    pub stats: GraphStats,
    pub truncated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ViewNode {
    pub id: String,
    pub label: String,
    pub community: Option<u32>,
    pub source_file: String,
    pub source_location: String,
    pub degree: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ViewEdge {
    pub source: String,
    pub target: String,
    pub relation: Relation,
    pub confidence: Confidence,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ViewCommunity {
    pub id: u32,
    pub size: usize,
    pub label: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct GraphStats {
    pub nodes: usize,
    pub edges: usize,
    pub communities: usize,
    pub confidence: ConfidenceCounts,
}
