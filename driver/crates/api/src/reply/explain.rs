//! The reply of `graphify_explain`.

use serde::{Deserialize, Serialize};

use super::{Confidence, Definition, Entry, Mention, ModelSummary, Omitted, Relation, Through, Usage};
use crate::Direction;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub id: String,
    pub label: String,
    pub symbol: String,
    pub at: String,
    #[serde(serialize_with = "crate::wire::unmasked")]
    pub kind: String,
    pub source_file: String,
    /// `L` and the line of the name.
    pub source_location: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doc: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model_summary: Option<ModelSummary>,
    /// The definition's text, when asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,

    /// How many definitions the name matches.
    pub definitions: usize,
    /// The best ranked of the others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Definition>,
    /// The labels of up to five of the others.
    pub other_matches: Vec<String>,
    /// The name is only part of the definition's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,

    /// Absent when `direction` is `out`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// Why it is possibly used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usage_reason: Option<String>,
    /// Other packages may use it, whatever its `usage` here.
    pub exported: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<Entry>,

    /// The routes that it handles or guards.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub routes: Vec<Definition>,
    /// Absent when `direction` is `out`, since an empty list says that nothing calls it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub callers: Option<Vec<Call>>,
    /// Absent when `direction` is `in`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub callees: Option<Vec<Call>>,
    /// What it calls outside the repo, in the order of the source.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub external_calls: Vec<String>,
    /// For a field, a variable or an enum's member, each line that reads or writes it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<Reference>,
    /// Calls of this name whose target is unknown.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub possible_callers: Vec<PossibleCall>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mentions: Vec<Mention>,
    /// The lines of this definition with a call whose target is unknown, and so missing from `callees`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unresolved_lines: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<Definition>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overridden_by: Vec<Definition>,
    /// One row for each neighbour and relation. Those that no list above shows come first.
    pub neighbors: Vec<Neighbor>,
    pub neighbor_count: usize,

    pub community: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub community_name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub community_summary: Option<ModelSummary>,
    pub community_size: usize,
    /// The community's most connected other members, by their qualified names, each once.
    pub community_members: Vec<String>,
    pub degree: usize,
    /// 1 for the most connected node.
    pub degree_rank: usize,
    pub total_nodes: usize,

    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub omitted: Vec<Omitted>,
    /// The size that [`Reply::shorten`](super::Reply::shorten) cuts the lists to. The tool does not return it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub byte_limit: Option<usize>,
}

/// A resolved caller or callee.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub symbol: String,
    pub at: String,
    pub confidence: Confidence,
    /// `path:line` of the first call.
    pub site: String,
    /// The text of that line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// The lines of further calls in the same file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_lines: Vec<u32>,
    /// The base or interface method that the call names, when it arrives by dispatch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
    /// What carries the call, if a framework makes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub through: Option<Through>,
}

/// A line that is known to use a value, with the definition that holds it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reference {
    pub symbol: String,
    pub site: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
}

/// A caller that agrees only by name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PossibleCall {
    pub symbol: String,
    pub at: String,
    pub site: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Neighbor {
    pub label: String,
    pub relation: Relation,
    pub confidence: Confidence,
    pub source_file: String,
    /// `in` when the neighbour is the edge's source, else `out`.
    pub direction: Direction,
    /// Left out, with `at`, for calls, overrides and the uses of a field, which have lists of their own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
}
