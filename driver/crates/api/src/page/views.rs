//! The page's forms of find, explain, path and impact, in which every definition can be placed in the drawing.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Id;
use crate::{ChangeKind, Confidence, Direction, PathKind, Relation};

/// A file or a symbol, with the file and the community that hold it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Match {
    pub node: Placed,
    pub matched: Matched,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Matched {
    Exact,
    Prefix,
    Substring,
    Words,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub node: Placed,
    pub signature: Option<String>,
    pub doc: Option<String>,
    pub community_name: Option<String>,
    pub callers: Vec<Related>,
    pub callees: Vec<Related>,
    pub possible_callers: Vec<Related>,
    /// The neighbours by any relation but a call.
    pub related: Vec<Related>,
    pub cut: DetailsCut,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DetailsCut {
    pub callers: usize,
    pub callees: usize,
    pub possible_callers: usize,
    pub related: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Related {
    pub node: Placed,
    pub relation: Relation,
    pub confidence: Confidence,
    /// `in` when `node` is the edge's source.
    pub direction: Direction,
    pub site: Option<String>,
    pub code: Option<String>,
}

/// The path between two nodes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chain {
    /// `None` if there is no path, which `message` then says.
    pub kind: Option<PathKind>,
    pub message: Option<String>,
    pub source: Placed,
    pub steps: Vec<Related>,
}

/// The blast radius of the uncommitted changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Blast {
    pub changed: Vec<Change>,
    /// Nearest first.
    pub affected: Vec<Affected>,
    pub broken: Vec<Broken>,
    pub other_files: Vec<String>,
    pub cut: BlastCut,
    /// Why there is no answer.
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BlastCut {
    pub changed: usize,
    pub affected: usize,
    pub broken: usize,
    pub other_files: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub symbol: String,
    pub at: String,
    pub change: Option<ChangeKind>,
    /// `None` if it was removed.
    pub node: Option<Placed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Affected {
    pub node: Placed,
    pub depth: usize,
    pub relation: Relation,
    /// The symbol that it depends on.
    pub on: String,
}

/// A line of `node` that still names the `missing` symbol.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Broken {
    pub node: Placed,
    pub site: String,
    pub code: Option<String>,
    pub missing: String,
}
