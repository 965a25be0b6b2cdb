//! The arguments of `graphify_impact`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{bounded, check_name};
use crate::ArgumentError;
use crate::limits::{DEFAULT_DEPTH, DEFAULT_ROWS, MAX_DEPTH, MAX_ROWS, MAX_SYMBOLS};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(deny_unknown_fields)]
pub struct ImpactRequest {
    /// What you mean to change: names, Type.method, path:line or files. Without any, the uncommitted changes.
    #[serde(default)]
    #[cfg_attr(feature = "clap", arg(value_name = "NAME"))]
    pub symbols: Vec<String>,
    /// A branch, tag or commit. Takes all changes since this tree parted from it, committed or not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    #[cfg_attr(feature = "clap", arg(long, value_name = "REV"))]
    pub base: Option<String>,
    /// How many rings of dependants to follow (default 3, at most 10).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "i64")]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub depth: Option<i64>,
    /// The most rows in each list (at most 500). By default, as many as fit in 4 KB, up to 20.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "i64")]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub limit: Option<i64>,
}

impl ImpactRequest {
    /// `depth` with its default and ceiling applied.
    pub fn ring_limit(&self) -> usize {
        bounded(self.depth, DEFAULT_DEPTH, MAX_DEPTH)
    }

    /// `limit` with its ceiling applied, if one was given.
    pub fn row_limit(&self) -> Option<usize> {
        self.limit.filter(|&limit| limit > 0).map(|limit| bounded(Some(limit), DEFAULT_ROWS, MAX_ROWS))
    }

    /// `base`, unless it is blank.
    pub fn revision(&self) -> Option<&str> {
        self.base.as_deref().map(str::trim).filter(|base| !base.is_empty())
    }

    pub(super) fn check(&self) -> Result<(), ArgumentError> {
        let invalid = |problem| Err(ArgumentError::Invalid { tool: crate::Tool::Impact, problem });
        if self.symbols.len() > MAX_SYMBOLS {
            return invalid(format!("`symbols` has more than {MAX_SYMBOLS} names; name their files instead"));
        }
        if self.revision().is_some() && !self.symbols.is_empty() {
            return invalid("give `symbols` or `base`, not both".into());
        }
        self.revision().map_or(Ok(()), |base| check_name("base", base))?;
        self.symbols.iter().try_for_each(|name| check_name("symbols", name))
    }
}
