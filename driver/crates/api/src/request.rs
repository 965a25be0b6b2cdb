//! The arguments of each tool. A field's doc comment is its description in the JSON schema and in `--help`.

pub(crate) mod build;
pub(crate) mod find;
pub(crate) mod impact;
pub(crate) mod lenient;
pub(crate) mod map;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ArgumentError;
use crate::limits::{ARGUMENT_BYTES, DEFAULT_HOPS, DEFAULT_ROWS, MAX_HOPS, MAX_ROWS};

/// One thing asked about a repo. Which repo is said beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Build(BuildRequest),
    /// How the files differ from the graph. It changes nothing.
    Check,
    /// Deletes the graph and its exports, and perhaps the `summaries` of deep builds.
    Forget {
        summaries: bool,
    },
    Path(PathRequest),
    Explain(ExplainRequest),
    Impact(impact::ImpactRequest),
    Find(find::FindRequest),
    /// One page of the lines that a pattern matches, for a caller that still has to mask them.
    Candidates {
        find: find::FindRequest,
        skip: usize,
        count: usize,
    },
    Map(map::MapRequest),
    /// The page's view of the graph. No tool asks for it.
    Graph,
    /// Any other question of the page.
    Page(crate::page::Question),
}

impl Request {
    /// Whether answering it sends source to a language model.
    pub fn sends_code(&self) -> bool {
        matches!(self, Self::Build(BuildRequest { deep: true, dry_run: false, .. }))
    }

    /// Refuses blank and overlong names.
    pub fn check(&self) -> Result<(), ArgumentError> {
        match self {
            Self::Build(_) | Self::Check | Self::Forget { .. } | Self::Graph | Self::Page(_) => Ok(()),
            Self::Path(path) => check_name("source", &path.source).and(check_name("target", &path.target)),
            Self::Find(find) | Self::Candidates { find, .. } => find.check(),
            Self::Explain(explain) => check_name("label", &explain.label),
            Self::Map(map) => map.check(),
            Self::Impact(impact) => impact.check(),
        }
    }
}

fn check_name(argument: &'static str, name: &str) -> Result<(), ArgumentError> {
    if name.len() > ARGUMENT_BYTES {
        Err(ArgumentError::TooLong(argument))
    } else if name.trim().is_empty() {
        Err(ArgumentError::Blank(argument))
    } else {
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct BuildRequest {
    /// Parse only the files that changed. False parses every file again.
    #[cfg_attr(
        feature = "clap",
        arg(long = "full", action = clap::ArgAction::SetFalse, help = "Parse every file again, changed or not")
    )]
    pub update: bool,
    /// Also have a language model summarise the code. This sends source to GRAPHIFY_BASE_URL, and may cost money
    #[cfg_attr(feature = "clap", arg(long))]
    pub deep: bool,
    /// With --deep, send nothing, and count the files, requests and tokens
    #[cfg_attr(feature = "clap", arg(long, requires = "deep"))]
    pub dry_run: bool,
}

impl Default for BuildRequest {
    fn default() -> Self {
        Self { update: true, deep: false, dry_run: false }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(deny_unknown_fields)]
pub struct PathRequest {
    /// Where the chain starts: a name, Type.method, path::symbol, path:line or a file.
    pub source: String,
    /// Where the chain ends, written in the same way.
    pub target: String,
    /// The longest chain to accept (default 8, at most 32).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "i64")]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub max_hops: Option<i64>,
}

impl PathRequest {
    /// `max_hops` with its default and ceiling applied.
    pub fn hop_limit(&self) -> usize {
        bounded(self.max_hops, DEFAULT_HOPS, MAX_HOPS)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(deny_unknown_fields)]
pub struct ExplainRequest {
    /// What to explain: a name, Type.method, path::symbol, path:line or a file.
    #[cfg_attr(feature = "clap", arg(value_name = "NAME"))]
    pub label: String,
    /// "in" lists only what uses it, "out" only what it uses.
    #[serde(default)]
    #[cfg_attr(feature = "clap", arg(long, value_enum, default_value_t))]
    pub direction: Direction,
    /// Include the definition's source text.
    #[serde(default)]
    #[cfg_attr(feature = "clap", arg(long))]
    pub source: bool,
    /// The most rows in each list (at most 500). Without it: up to 20, and as many as fit in 4 KB.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "i64")]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub limit: Option<i64>,
}

impl ExplainRequest {
    /// `limit` with its default and ceiling applied.
    pub fn row_limit(&self) -> usize {
        bounded(self.limit, DEFAULT_ROWS, MAX_ROWS)
    }

    /// The most bytes in the reply, apart from its source text. A `limit` lifts it.
    pub fn byte_limit(&self) -> Option<usize> {
        self.limit.is_none_or(|limit| limit <= 0).then_some(crate::limits::EXPLANATION_BYTES)
    }
}

/// Which edges of a definition to list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Direction {
    #[default]
    Both,
    In,
    Out,
}

fn bounded(given: Option<i64>, default: u32, most: u32) -> usize {
    given.filter(|&count| count > 0).unwrap_or(default.into()).min(most.into()) as usize
}
