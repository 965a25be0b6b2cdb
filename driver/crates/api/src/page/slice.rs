//! One level of the graph: the communities, a community's files or a file's symbols.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Id, halve};
use crate::{Confidence, ConfidenceCounts, Direction, ModelSummary, Relation};

/// Which references count towards ties.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Filters {
    /// `None` for all but `contains` and `method`, which nesting already shows.
    pub relations: Option<Vec<Relation>>,
    /// `None` for all.
    pub confidence: Option<Vec<Confidence>>,
    pub tests: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Slice {
    pub of: Option<Id>,
    /// Of a community.
    pub model_summary: Option<ModelSummary>,
    /// Most important first.
    pub nodes: Vec<SliceNode>,
    /// Heaviest first, as is `leaving`.
    pub ties: Vec<Tie>,
    pub leaving: Vec<LeavingTie>,
    pub cut: SliceCut,
    pub totals: Totals,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SliceNode {
    pub id: Id,
    #[serde(serialize_with = "crate::wire::unmasked")]
    pub kind: String,
    /// A community's arrives whole, as `folder: hubs`, and gives its hubs to `detail` once it has been masked.
    pub label: String,
    pub detail: String,
    /// The symbols in a community or file; a symbol's degree.
    pub size: u32,
    /// The files in a community.
    pub files: u32,
    pub parent: Option<Id>,
    pub is_test: bool,
}

/// `weight` references lead from `source` to `target`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tie {
    pub source: Id,
    pub target: Id,
    pub weight: u32,
}

/// A tie whose far end is outside the slice. That end is given at every level down to the slice's own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LeavingTie {
    pub inside: Id,
    pub direction: Direction,
    pub weight: u32,
    pub community: Id,
    pub file: Option<Id>,
    pub symbol: Option<Id>,
}

/// What passed the filters and was left out for size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SliceCut {
    pub nodes: usize,
    pub ties: usize,
}

/// The whole graph, whatever the filters.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Totals {
    pub nodes: u64,
    pub edges: u64,
    pub communities: u64,
    pub confidence: ConfidenceCounts,
    pub files: u64,
}

impl Slice {
    pub(super) fn halve(&mut self) -> bool {
        let halved = halve(&mut self.nodes, &mut self.cut.nodes);
        let shown: HashSet<Id> = self.nodes.iter().map(|node| node.id).collect();
        let before = self.ties.len() + self.leaving.len();
        self.ties.retain(|tie| shown.contains(&tie.source) && shown.contains(&tie.target));
        self.leaving.retain(|tie| shown.contains(&tie.inside));
        self.cut.ties += before - self.ties.len() - self.leaving.len();
        halved
    }

    pub(super) fn split_labels(&mut self) {
        for node in self.nodes.iter_mut().filter(|node| matches!(node.id, Id::Community(_))) {
            if let Some((folder, hubs)) = node.label.split_once(": ") {
                (node.label, node.detail) = (folder.to_owned(), hubs.to_owned());
            }
        }
    }
}
