//! The reply of `graphify_impact`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Definition, Mention, Omitted, Relation, TestRuns};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Impact {
    /// The commit that a diff starts from, abbreviated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    /// The definitions that were named, or that the diff changed.
    pub changed: Vec<Changed>,
    /// Changed files whose effect the graph cannot follow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_files: Vec<String>,
    /// Absent unless the answer is about a diff, since an empty list says that nothing was found broken.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub broken: Option<Vec<BrokenReference>>,
    /// Possible sites, mentions or unread files remain, so `broken` may not be all. A notice counts them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_be_broken: bool,
    /// The templates, configuration and strings that hold a name which was given, renamed, removed or given another
    /// signature.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mentions: Vec<Mention>,
    /// Nearest first.
    pub rings: Vec<Ring>,
    /// How many more dependants lie past the last ring.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub beyond_depth: Option<usize>,
    /// The routes whose requests reach the change, at any depth.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub routes: Vec<Definition>,
    /// Callers that agree only by name, and lines that may be broken: a library's base may still supply a removed
    /// member, and some languages run a call whose arguments do not fit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub possible: Vec<Dependant>,
    pub tests: TestRuns,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub omitted: Vec<Omitted>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changed {
    pub symbol: String,
    /// For a removed definition, where it was.
    pub at: String,
    /// Absent for a definition that was named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<ChangeKind>,
    /// Its symbol before it was renamed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
}

/// What a diff did to a definition, in the order in which a reply lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Removed,
    Renamed,
    /// Its parameters or its result are written differently.
    Signature,
    Modified,
    Added,
}

/// A line that still names what the change took away, or no longer fits it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BrokenReference {
    /// The definition that holds the line.
    pub symbol: String,
    pub site: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// The symbol that the line used to lead to.
    pub missing: String,
    /// Absent if the line names what is gone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<Problem>,
}

/// How a line no longer fits a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Problem {
    MissingArgument,
    ExtraArgument,
    UnknownLabel,
    NoLongerOverrides,
}

impl Problem {
    /// What stands between the symbol that holds a broken line and the one that it led to.
    pub fn phrase(problem: Option<Self>) -> &'static str {
        match problem {
            None => "still names",
            Some(Self::MissingArgument) => "passes too few arguments to",
            Some(Self::ExtraArgument) => "passes too many arguments to",
            Some(Self::UnknownLabel) => "names an argument that does not fit",
            Some(Self::NoLongerOverrides) => "no longer overrides",
        }
    }
}

/// The dependants at one distance from the change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ring {
    /// 1 for direct dependants.
    pub depth: usize,
    /// How many there are, listed or not.
    pub count: usize,
    pub files: usize,
    pub dependants: Vec<Dependant>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dependant {
    pub symbol: String,
    pub at: String,
    pub relation: Relation,
    /// What it depends on. Absent when that is the only changed definition.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on: Option<String>,
    /// The line of its own file on which it first does so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The base or interface method that it names, when it arrives by dispatch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
    /// In `possible`: how its line no longer fits, in a language that may run it all the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<Problem>,
}
