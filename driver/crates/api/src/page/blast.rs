//! The page's form of impact: the blast radius of the uncommitted changes, or of a branch's.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Id, Placed};
use crate::{ChangeKind, Problem, Relation};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Blast {
    /// How many steps from the changes were followed.
    pub depth: usize,
    pub changed: Vec<Change>,
    pub broken: Vec<Broken>,
    /// Nearest first. What holds a broken line is one step away, and is not repeated here.
    pub affected: Vec<Affected>,
    pub possible: Vec<PossiblyAffected>,
    /// Changed files whose effect the graph cannot follow.
    pub other_files: Vec<String>,
    /// The routes whose requests reach the changes, at any depth.
    pub routes: Vec<Placed>,
    pub reach: BlastReach,
    pub tests: BlastTests,
    pub cut: BlastCut,
    /// Why there is no answer.
    pub message: Option<String>,
}

/// How many definitions the changes reach, listed or not. None is counted twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BlastReach {
    /// A file counts only if none of its definitions does.
    pub broken: usize,
    pub affected: usize,
    /// Those that are more than `depth` steps away.
    pub beyond: usize,
    /// The search reached its limit, so there are more.
    pub is_cut: bool,
}

/// The tests that reach the changes at any depth, and the shell commands that run them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BlastTests {
    pub count: usize,
    pub run: Vec<String>,
    pub possible_count: usize,
    /// Runs both kinds, if `run` does not.
    pub run_with_possible: Vec<String>,
    pub notes: Vec<String>,
}

/// How many rows follow those of each list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BlastCut {
    pub changed: usize,
    pub affected: usize,
    pub broken: usize,
    pub possible: usize,
    pub other_files: usize,
    pub routes: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    pub symbol: String,
    pub at: String,
    pub change: Option<ChangeKind>,
    /// Its symbol before it was renamed.
    pub was: Option<String>,
    /// Absent if it was removed.
    pub node: Option<Placed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Affected {
    pub node: Placed,
    /// 1 for a direct dependant.
    pub depth: usize,
    pub relation: Relation,
    /// The symbol that it depends on.
    pub on: String,
    pub on_id: Id,
}

/// A caller that agrees with the changed symbol `on` only by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PossiblyAffected {
    pub node: Placed,
    pub on: String,
    /// If it does call that, the changes may have broken it.
    pub is_at_risk: bool,
}

/// A line of `node` that still names the `missing` symbol, or no longer fits it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Broken {
    pub node: Placed,
    pub site: String,
    pub code: Option<String>,
    pub missing: String,
    /// The file that held it. A file that was removed is one change, which stands for all that it held.
    pub missing_from: String,
    /// Absent if the line names what is gone.
    pub problem: Option<Problem>,
}
