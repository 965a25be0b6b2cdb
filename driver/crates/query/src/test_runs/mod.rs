//! The tests that reach a change, and the commands that run them.
//!
//! `reach` walks from the change to everything that can set it going, `cases` tells tests from the code around them,
//! and `runners` writes the commands. Only `cases` and `runners` know test frameworks.

mod cases;
mod python_classes;
mod reach;
mod runners;

use graphify_api::{TestCommand, TestRuns};
use graphify_index::{Node, Result};

use self::cases::Cases;
use self::reach::{MAX_VISITS, Reach};
use self::runners::{Breadth, Planner};
use crate::{Query, terms};

/// How many entry points a note names.
const NAMED_ENTRIES: usize = 3;
/// How long a command may grow by naming files, before it runs the whole suite. For the tests that surely reach a
/// change, a long command costs less than a long run.
const SURE_BYTES: usize = 2000;
const POSSIBLE_BYTES: usize = 500;

impl Query<'_> {
    /// The tests that reach `changed`, with at most `limit` of each kind listed. A file or a type stands for all that
    /// it holds.
    pub(crate) fn test_runs(&self, changed: &[Node], limit: usize) -> Result<TestRuns> {
        if changed.is_empty() {
            return Ok(TestRuns::default());
        }
        let reach = Reach::of(&self.graph, &mut Cases::new(&self.graph), changed)?;
        let (sure, possible) = reach.tests.split_at(reach.sure);
        let mut planner = Planner::new(&self.graph, self.viewpoint);
        let run = planner.plan(sure, Breadth::Tests, SURE_BYTES);
        let least = if reach.is_whole { Breadth::Tests } else { Breadth::Suite };
        let is_same = possible.is_empty() && reach.is_whole;
        let all = if is_same { run.clone() } else { planner.plan(&reach.tests, least, POSSIBLE_BYTES) };
        let with_possible = if all.commands == run.commands { Vec::new() } else { all.commands };

        let mut notes: Vec<String> = doubt(&reach).into_iter().chain(all.notes).collect();
        let unlisted = sure.len().saturating_sub(limit) + possible.len().saturating_sub(limit);
        if unlisted > 0 {
            notes.push(format!("The lists leave out {unlisted}. A higher limit lists more."));
        }
        let listed = |tests: &[Node]| tests.iter().take(limit).map(|test| self.viewpoint.definition(test)).collect();
        Ok(TestRuns {
            count: sure.len(),
            nearest: listed(sure),
            possible_count: possible.len(),
            possible: listed(possible),
            run: run.commands.iter().filter_map(shell_line).collect(),
            run_with_possible: with_possible.iter().filter_map(shell_line).collect(),
            commands: if_elsewhere(run.commands),
            commands_with_possible: if_elsewhere(with_possible),
            notes,
        })
    }
}

fn shell_line(TestCommand { dir, program, args }: &TestCommand) -> Option<String> {
    let line = shlex::try_join(std::iter::once(program).chain(args).map(String::as_str)).ok()?;
    Some(if dir == "." { line } else { format!("(cd {} && {line})", shlex::try_quote(dir).ok()?) })
}

/// A line that changes no directory is its command's words already, and is not worth giving twice.
fn if_elsewhere(commands: Vec<TestCommand>) -> Vec<TestCommand> {
    if commands.iter().all(|command| command.dir == ".") { Vec::new() } else { commands }
}

/// Why tests other than those found may reach the change.
fn doubt(reach: &Reach) -> Option<String> {
    if !reach.is_whole {
        return Some(format!("The search for tests stopped after {MAX_VISITS} definitions. Run the whole suite."));
    }
    if reach.entries.is_empty() {
        let none = "The graph shows no test that reaches this change, and cannot see calls made by reflection or \
                    from another process. Run the whole suite to be sure.";
        return reach.tests.is_empty().then(|| none.to_owned());
    }
    let names: Vec<String> = reach.entries.iter().take(NAMED_ENTRIES).map(terms::symbol).collect();
    let others = match reach.entries.len() - names.len() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    Some(format!(
        "The graph cannot tell which tests reach the change through {}{others}: no call in the repo is known to lead \
         there, as with a framework's entry point. Run the whole suite to be sure.",
        names.join(", ")
    ))
}
