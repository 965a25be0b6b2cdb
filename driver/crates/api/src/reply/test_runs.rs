//! The tests that reach a change, and how to run them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Definition;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestRuns {
    /// How many tests reach the change through resolved references. A class or file that does so as a whole is one.
    pub count: usize,
    /// The first of them, nearest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub nearest: Vec<Definition>,
    /// Shell commands that run all of them, and more where naming each would take too long.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub run: Vec<String>,
    /// `run` for a caller without a shell, if any of it runs in another directory.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<TestCommand>,
    /// How many others may reach it, through a call whose target is unknown or one that a library makes.
    pub possible_count: usize,
    /// The first of those, nearest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub possible: Vec<Definition>,
    /// Shell commands that run both kinds, if `run` does not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub run_with_possible: Vec<String>,
    /// To `run_with_possible` what `commands` is to `run`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commands_with_possible: Vec<TestCommand>,
    /// What the graph cannot tell, and what was left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestCommand {
    /// Where it runs, from the caller's working directory.
    pub dir: String,
    pub program: String,
    pub args: Vec<String>,
}

impl fmt::Display for TestRuns {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = [
            ("Tests that reach it", self.count, &self.nearest, "Run", &self.run),
            ("Tests that may reach it", self.possible_count, &self.possible, "Run all", &self.run_with_possible),
        ];
        for (title, count, tests, verb, commands) in kinds.into_iter().filter(|kind| kind.1 > 0) {
            writeln!(out, "{title} ({count}):")?;
            tests.iter().try_for_each(|test| writeln!(out, "  {}  {}", test.symbol, test.at))?;
            commands.iter().try_for_each(|command| writeln!(out, "  {verb}: {command}"))?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "{note}"))
    }
}
