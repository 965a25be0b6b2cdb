//! The arguments of `graphify_find`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::bounded;
use crate::ArgumentError;
use crate::limits::{ARGUMENT_BYTES, DEFAULT_RANKED_ROWS, DEFAULT_ROWS, MAX_ROWS, NOTE_BYTES};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(deny_unknown_fields)]
pub struct FindRequest {
    /// A question in plain words, a name, a regular expression or a note, as the mode says.
    #[cfg_attr(feature = "clap", arg(value_name = "TEXT", allow_hyphen_values = true))]
    pub query: String,
    /// "words" ranks definitions for a question. "name" lists every definition of a name. "regex" groups matching
    /// lines by definition. "verify" checks a list of names, or the `backticked` names and [[wikilinks]] of a note.
    #[serde(default)]
    #[cfg_attr(feature = "clap", arg(long, value_enum, default_value_t))]
    pub mode: FindMode,
    /// Look only in this folder, file or glob, such as src/net or *.py.
    #[serde(rename = "in", default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    #[cfg_attr(feature = "clap", arg(long = "in", value_name = "PATH"))]
    pub within: Option<String>,
    /// The most rows (default 8 for words, else 20; at most 500). For regex it counts lines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "i64")]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub limit: Option<i64>,
}

impl FindRequest {
    /// `limit` with its default and ceiling applied.
    pub fn row_limit(&self) -> usize {
        bounded(self.limit, if self.mode == FindMode::Words { DEFAULT_RANKED_ROWS } else { DEFAULT_ROWS }, MAX_ROWS)
    }

    pub(super) fn check(&self) -> Result<(), ArgumentError> {
        let most = if self.mode == FindMode::Verify { NOTE_BYTES } else { ARGUMENT_BYTES };
        if self.query.len() > most {
            Err(ArgumentError::LongQuery(most))
        } else if self.query.trim().is_empty() {
            Err(ArgumentError::BlankQuery)
        } else if self.within.as_ref().is_some_and(|path| path.len() > ARGUMENT_BYTES) {
            Err(ArgumentError::TooLong("in"))
        } else {
            Ok(())
        }
    }
}

/// How a query is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum FindMode {
    #[default]
    Words,
    Name,
    Regex,
    Verify,
}
