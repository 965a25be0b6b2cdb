//! The arguments of `graphify_map`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{bounded, check_name};
use crate::ArgumentError;
use crate::limits::{ARGUMENT_BYTES, DEFAULT_TOKENS, FOCUS_NAMES, MAX_TOKENS, TOKEN_BYTES};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct MapRequest {
    /// A directory to narrow the map to, or a file to outline.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub path: Option<String>,
    /// Names to put first, followed by what uses them and what they use.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub focus: Vec<String>,
    /// "rank" puts the most central definitions first, "size" the longest.
    #[cfg_attr(feature = "clap", arg(long, value_enum, default_value_t))]
    pub sort: MapOrder,
    /// A list instead of the map: "routes" with their handlers, "entries" that a framework or runtime may call, "unused" definitions, or "cycles" of imports.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "MapShow")]
    #[cfg_attr(feature = "clap", arg(long, value_enum))]
    pub show: Option<MapShow>,
    /// The size of the whole reply in tokens (default 1000, at most 16000).
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "i64")]
    #[cfg_attr(feature = "clap", arg(long, value_name = "TOKENS"))]
    pub budget: Option<i64>,
}

impl MapRequest {
    /// `budget` in bytes, with its default and ceiling applied.
    pub fn byte_limit(&self) -> usize {
        bounded(self.budget, DEFAULT_TOKENS, MAX_TOKENS) * TOKEN_BYTES
    }

    pub(super) fn check(&self) -> Result<(), ArgumentError> {
        if self.path.as_ref().is_some_and(|path| path.len() > ARGUMENT_BYTES) {
            return Err(ArgumentError::TooLong("path"));
        }
        if self.focus.len() > FOCUS_NAMES {
            let problem = format!("focus has {} names; give at most {FOCUS_NAMES}", self.focus.len());
            return Err(ArgumentError::Invalid { tool: crate::Tool::Map, problem });
        }
        if self.show.is_some() && (!self.focus.is_empty() || self.sort != MapOrder::Rank) {
            let problem = "show takes neither focus nor sort; narrow it with path".to_owned();
            return Err(ArgumentError::Invalid { tool: crate::Tool::Map, problem });
        }
        self.focus.iter().try_for_each(|name| check_name("focus", name))
    }
}

/// What a map lists instead of the central definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum MapShow {
    Routes,
    Entries,
    Unused,
    Cycles,
}

/// What a map puts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum MapOrder {
    #[default]
    Rank,
    Size,
}
