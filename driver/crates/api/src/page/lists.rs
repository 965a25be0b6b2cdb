//! The lists for tidying a repo: unused code and import cycles.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Placed, Related};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Unused {
    /// First those that no other package can use, then the longest.
    pub unused: Vec<UnusedRow>,
    /// How many others have no resolved use, but may be used.
    pub doubtful: usize,
    /// How many definitions there was no time to check.
    pub unchecked: usize,
    pub cut: UnusedCut,
    /// Why there is no answer.
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UnusedCut {
    pub unused: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UnusedRow {
    pub node: Placed,
    /// Other packages may use it.
    pub exported: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Cycles {
    /// The largest group first.
    pub cycles: Vec<Cycle>,
    pub cut: CyclesCut,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CyclesCut {
    pub cycles: usize,
}

/// A group of files of which each imports all the others, directly or not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Cycle {
    /// How many files the group has.
    pub files: usize,
    /// One round in it. Each file imports the next at its `site`, and the last the first.
    pub round: Vec<Related>,
}
