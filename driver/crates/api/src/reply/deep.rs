//! What a deep build did, and what its model wrote.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{SkippedFile, clip};
use crate::limits::{LINE_CHARS, PARAGRAPH_CHARS};

/// A deep build in figures. For a dry run they say what it would do, and the tokens are estimates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeepReport {
    pub model: String,
    /// Where the code goes.
    pub host: String,
    pub dry_run: bool,
    /// The files that are sent, wholly or in part.
    pub files: usize,
    pub definitions: usize,
    pub communities: usize,
    /// Without retries.
    pub requests: usize,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// The summaries that arrived.
    pub written: usize,
    /// The summaries that were stored already.
    pub reused: usize,
    /// The first of the `failed_count` requests that gave too little. The next deep build asks again.
    pub failed: Vec<SkippedFile>,
    pub failed_count: usize,
}

/// A language model's description of a definition, a file or a community. It can be wrong, and it is untrusted text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ModelSummary {
    pub text: String,
    /// The model that wrote it.
    pub model: String,
    /// For a community.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The code has changed since.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
}

impl ModelSummary {
    /// For a reply about this one thing.
    pub(crate) fn shorten(&mut self) {
        self.cut_at(PARAGRAPH_CHARS);
    }

    /// For a row of a list.
    pub(crate) fn shorten_to_line(&mut self) {
        self.cut_at(LINE_CHARS);
    }

    fn cut_at(&mut self, chars: usize) {
        clip(&mut self.text, chars);
        self.name.iter_mut().chain([&mut self.model]).for_each(|text| clip(text, LINE_CHARS));
    }
}
