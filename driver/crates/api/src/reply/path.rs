//! The reply of `graphify_path`. Its picture is `graphify_diagram::Diagram::from(&FoundPath)`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Confidence, Definition, Relation, Through};

/// A chain of edges. Whatever its kind, the steps lead from `source` to `target`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FoundPath {
    pub kind: PathKind,
    pub hops: usize,
    /// The first node's label.
    pub source: String,
    /// The last node's label.
    pub target: String,
    pub source_match: Endpoint,
    pub target_match: Endpoint,
    /// The larger of the two ends' counts: 1 when neither name was ambiguous.
    pub definitions: usize,
    /// How many further chains are as short, with as few guesses. Absent for a connection.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other_chains: Option<usize>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PathKind {
    /// The source calls the target.
    CallChain,
    /// The target calls the source.
    ReverseCallChain,
    /// The source calls the target if each `AMBIGUOUS` step is a call.
    PossibleCallChain,
    /// Neither is known to call the other; other relations, followed either way, join them.
    Connection,
}

/// The definition that one of the two names was taken to mean.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Endpoint {
    pub symbol: String,
    pub at: String,
    pub source_file: String,
    /// How many definitions the name matches.
    pub definitions: usize,
    /// The best ranked of the others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Definition>,
    /// The name is only part of the definition's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
}

/// One hop. `from` and `to` are labels; `symbol`, `at` and `source_file` describe `to`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub from: String,
    pub to: String,
    pub relation: Relation,
    pub confidence: Confidence,
    /// What carries the call, if a framework makes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub through: Option<Through>,
    /// The edge points from `to` to `from`: it is `to` that calls, or overrides, `from`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reversed: bool,
    pub symbol: String,
    pub at: String,
    pub source_file: String,
    /// `path:line` of the call or other reference.
    pub site: String,
    /// The text of that line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
}

impl Step {
    /// The hop as a person reads it in a path of this `kind`: its name, and whether it runs against the path.
    ///
    /// In a call chain, control passes from a base method to its override, against the `overrides` edge.
    pub fn reading(&self, kind: PathKind) -> (&'static str, bool) {
        if self.relation == Relation::Overrides && kind != PathKind::Connection {
            ("dispatches to", !self.reversed)
        } else {
            (self.relation.as_str(), self.reversed)
        }
    }
}
