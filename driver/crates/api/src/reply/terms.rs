//! The terms that several replies share.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A pointer to a definition. Any tool takes either field back as a name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Definition {
    /// The qualified name, dotted in every language: `Flask.wsgi_app`. For a file, its path in the repo.
    pub symbol: String,
    /// `path:start-end`: 1-based, inclusive, relative to the caller's working directory.
    pub at: String,
}

/// How an edge's target was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Confidence {
    /// Named through a scope, an import or a declared type.
    Extracted,
    /// Deduced from an initialiser, a return type or a type argument.
    Inferred,
    /// Only the name agrees.
    Ambiguous,
}

impl Confidence {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Extracted => "EXTRACTED",
            Self::Inferred => "INFERRED",
            Self::Ambiguous => "AMBIGUOUS",
        }
    }
}

/// What an edge's source does to its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    Calls,
    Instantiates,
    Inherits,
    Implements,
    Overrides,
    Method,
    Contains,
    References,
    ReExports,
    ImportsFrom,
    Imports,
}

impl Relation {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Calls => "calls",
            Self::Instantiates => "instantiates",
            Self::Inherits => "inherits",
            Self::Implements => "implements",
            Self::Overrides => "overrides",
            Self::Method => "method",
            Self::Contains => "contains",
            Self::References => "references",
            Self::ReExports => "re_exports",
            Self::ImportsFrom => "imports_from",
            Self::Imports => "imports",
        }
    }

    /// Whether control passes along the edge.
    pub fn is_call(self) -> bool {
        matches!(self, Self::Calls | Self::Instantiates)
    }
}

/// What carries a call that is handed over, and not made directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Through {
    Http,
    Event,
    Job,
    Injection,
}

impl Through {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Http => "http",
            Self::Event => "event",
            Self::Job => "job",
            Self::Injection => "injection",
        }
    }
}

/// What was cut from one of a reply's lists.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Omitted {
    pub list: List,
    pub count: usize,
    /// How to get the rest.
    pub next_step: String,
}

/// A list that can be cut, named as its field is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum List {
    Callers,
    Callees,
    References,
    ExternalCalls,
    PossibleCallers,
    UnresolvedLines,
    OtherLines,
    Signatures,
    Folders,
    Definitions,
    Overrides,
    OverriddenBy,
    Neighbors,
    CommunityMembers,
    OtherFiles,
    Broken,
    Rings,
    Routes,
    Possible,
    Candidates,
    Results,
    Lines,
    Missing,
    Source,
    Skipped,
    Added,
    Changed,
    Removed,
    Kept,
    Mentions,
    Entries,
    Unused,
    Cycles,
}
