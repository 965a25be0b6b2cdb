//! The reply of `graphify_find`.

use serde::{Deserialize, Serialize};

use super::{Definition, ModelSummary, Omitted, clip};
use crate::limits::{HINT_CHARS, LINE_CHARS};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// Best first. For `verify`, the names that resolve, in the order given.
    pub results: Vec<Finding>,
    /// For `verify`, the names that do not resolve.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missing: Option<Vec<MissingName>>,
    /// For `name`, the nearest spellings of a name that matches nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<Definition>,
    /// For `name`: the name is only part of the results' names.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// Time ran out before everything was searched. A notice says how much is left.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub incomplete: bool,
    /// For `words`, the embedding model that helped to order the results.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reranked_by: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub omitted: Vec<Omitted>,
}

/// A definition, with what the mode has to say about it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// For `verify`, the name as it was written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub symbol: String,
    pub at: String,
    /// For `verify`, how many definitions the name has, if it has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub definitions: Option<usize>,
    /// For `words`, the first line of the doc.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doc: Option<String>,
    /// For `name`, and for `words` where there is no doc.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,
    /// For `words`, after a deep build.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model_summary: Option<ModelSummary>,
    /// For `regex`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<MatchingLine>,
}

/// A whole line. Where the match lies in it is never told, since that would spell out text which a host has masked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchingLine {
    pub line: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MissingName {
    pub name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<Definition>,
}

impl Findings {
    /// Whether something matched or, for `verify`, whether every name resolved.
    pub fn found(&self) -> bool {
        self.missing.as_ref().map_or(!self.results.is_empty(), |missing| missing.is_empty() && !self.incomplete)
    }

    pub(super) fn shorten(&mut self) {
        for Finding { doc, signature, model_summary, lines, .. } in &mut self.results {
            model_summary.iter_mut().for_each(ModelSummary::shorten_to_line);
            doc.iter_mut().chain(signature).for_each(|hint| clip(hint, HINT_CHARS));
            lines.iter_mut().filter_map(|line| line.code.as_mut()).for_each(|code| clip(code, LINE_CHARS));
        }
    }
}

impl From<Definition> for Finding {
    fn from(Definition { symbol, at }: Definition) -> Self {
        Self { symbol, at, ..Self::default() }
    }
}
