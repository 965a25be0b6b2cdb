//! The page's forms of find, explain and path, in which every definition can be placed in the drawing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Id;
use crate::{Confidence, Direction, Mention, ModelSummary, PathKind, Relation, Through, Usage};

/// A file or a symbol, with the file and the community that hold it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Placed {
    pub id: Id,
    #[serde(serialize_with = "crate::wire::unmasked")]
    pub kind: String,
    pub name: String,
    pub symbol: String,
    /// Relative to the repo.
    pub path: String,
    pub start_line: u32,
    pub end_line: u32,
    pub file: Id,
    pub community: Id,
    pub degree: u32,
    pub is_test: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Search {
    pub results: Vec<Match>,
    pub more: bool,
}

impl Search {
    /// Each result is a node with one more field.
    pub(super) fn to_json(&self) -> Value {
        let results = self.results.iter().map(|Match { node, matched }| {
            let mut result = json!(node);
            result["matched"] = json!(matched);
            result
        });
        json!({"results": results.collect::<Value>(), "more": self.more})
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Match {
    #[schemars(flatten)]
    pub node: Placed,
    pub matched: Matched,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Matched {
    Exact,
    Prefix,
    Substring,
    Words,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Details {
    pub node: Placed,
    pub signature: Option<String>,
    pub doc: Option<String>,
    pub model_summary: Option<ModelSummary>,
    pub community_name: Option<String>,
    pub usage: Option<Usage>,
    /// Why it is possibly used.
    pub usage_reason: Option<String>,
    /// Other packages may use it, whatever its `usage` here.
    pub exported: bool,
    /// Why a framework or a runtime may call it.
    pub entry: Option<String>,
    pub mentions: Vec<Mention>,
    pub callers: Vec<Related>,
    pub callees: Vec<Related>,
    pub possible_callers: Vec<Related>,
    /// What it calls outside the repo.
    pub external_calls: Vec<String>,
    /// The neighbours by any relation but a call.
    pub related: Vec<Related>,
    pub cut: DetailsCut,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DetailsCut {
    pub callers: usize,
    pub callees: usize,
    pub possible_callers: usize,
    pub related: usize,
    pub mentions: usize,
    pub external_calls: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Related {
    pub node: Placed,
    pub relation: Relation,
    pub confidence: Confidence,
    /// `in` when `node` is the edge's source.
    pub direction: Direction,
    /// `path:line` of the reference, which lies in the edge's source.
    pub site: Option<String>,
    /// The text of that line.
    pub code: Option<String>,
    /// The further lines of that file that make the same call.
    pub other_lines: Vec<u32>,
    pub through: Option<Through>,
}

/// The path between two nodes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Chain {
    /// `None` if there is no path, which `message` then says.
    pub kind: Option<PathKind>,
    pub message: Option<String>,
    pub source: Placed,
    pub steps: Vec<Related>,
}
