//! What replies say of whether a definition is used.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Usage {
    /// It has a resolved use.
    Used,
    /// It has a possible use or a mention, or is an entry.
    PossiblyUsed,
    /// It has none of them, in any file.
    Unused,
}

/// Why a framework or a runtime may call a definition, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Runtime,
    Route,
    Decorated,
    Convention,
    LibraryOverride,
}

impl Entry {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Runtime => "The language's runtime may call it.",
            Self::Route => "A request from outside the repo may reach it.",
            Self::Decorated => "A decorator or an annotation may hand it to a library.",
            Self::Convention => "A framework may find it by its name or its place.",
            Self::LibraryOverride => "A library's base type may declare it, and call it.",
        }
    }
}

/// A name as a whole word in a file that is not parsed, or in a string.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Mention {
    /// `path:line`.
    pub site: String,
    /// The text of that line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
}
