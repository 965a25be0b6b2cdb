//! The tests that reach a change, and the commands that run them.
//!
//! `reach` walks from the change to everything that can set it going, `cases` tells tests from the code around them,
//! and `runners` writes the commands. Only `cases` and `runners` know test frameworks.

mod cases;
mod python_classes;
mod reach;
mod runners;

use graphify_api::{TestCommand, TestRuns};
use graphify_index::{Kind, Node, NodeId, Result};

use self::cases::Cases;
use self::reach::{Guesses, Reach, Stop};
use self::runners::{Breadth, Planner};
use crate::{Query, terms};

/// How many entry points a note names.
const NAMED_ENTRIES: usize = 3;
/// How long a command may grow by naming files, before it runs the whole suite. For the tests that surely reach a
/// change, a long command costs less than a long run.
const SURE_BYTES: usize = 2000;
const POSSIBLE_BYTES: usize = 500;

/// Where the search for tests starts.
pub(crate) struct Seeds<'s> {
    /// A file or a type stands for all that it holds.
    pub changed: Vec<Node>,
    /// The definitions with a line that the change may have broken.
    pub at_risk: Vec<NodeId>,
    /// Changed files that have no nodes.
    pub other_files: &'s [String],
}

/// Finds the tests of one thing after another, and reads each class of tests only once.
pub(crate) struct TestSearch<'q> {
    query: &'q Query<'q>,
    cases: Cases<'q>,
}

impl<'q> TestSearch<'q> {
    pub(crate) fn new(query: &'q Query<'q>) -> Self {
        Self { query, cases: Cases::new(&query.graph) }
    }

    /// The tests that resolved references lead from to any of `nodes`, and whether the search came to its end.
    pub(crate) fn reaching(&mut self, nodes: Vec<Node>) -> Result<(Vec<Node>, bool)> {
        let seeds = Seeds { changed: nodes, at_risk: Vec::new(), other_files: &[] };
        let reach = Reach::of(&self.query.graph, &mut self.cases, &seeds, Guesses::Ignored, self.query.deadline)?;
        Ok((reach.tests, reach.stop.is_none()))
    }
}

impl Query<'_> {
    /// The tests that reach a change, with at most `limit` of each kind listed, and the routes that do.
    pub(crate) fn test_runs(&self, seeds: &Seeds<'_>, limit: usize) -> Result<(TestRuns, Vec<Node>)> {
        let reach = Reach::of(&self.graph, &mut Cases::new(&self.graph), seeds, Guesses::Followed, self.deadline)?;
        let (sure, possible) = reach.tests.split_at(reach.sure);
        let mut planner = Planner::new(&self.graph, self.viewpoint);
        let run = planner.plan(sure, Breadth::Tests, SURE_BYTES);
        let least = if reach.stop.is_none() { Breadth::Tests } else { Breadth::Suite };
        let is_same = possible.is_empty() && reach.stop.is_none();
        let all = if is_same { run.clone() } else { planner.plan(&reach.tests, least, POSSIBLE_BYTES) };
        let with_possible = if all.commands == run.commands { Vec::new() } else { all.commands };

        let mut notes: Vec<String> = self.doubt(seeds, &reach).into_iter().chain(all.notes).collect();
        let unlisted = sure.len().saturating_sub(limit) + possible.len().saturating_sub(limit);
        if unlisted > 0 {
            notes.push(format!("The lists leave out {unlisted}. A higher limit lists more."));
        }
        let listed = |tests: &[Node]| tests.iter().take(limit).map(|test| self.viewpoint.definition(test)).collect();
        let runs = TestRuns {
            count: sure.len(),
            nearest: listed(sure),
            possible_count: possible.len(),
            possible: listed(possible),
            run: run.commands.iter().filter_map(shell_line).collect(),
            run_with_possible: with_possible.iter().filter_map(shell_line).collect(),
            commands: if_elsewhere(run.commands),
            commands_with_possible: if_elsewhere(with_possible),
            notes,
        };
        Ok((runs, reach.entries.into_iter().filter(|entry| entry.kind == Kind::Route).collect()))
    }

    /// Why tests other than those found may reach the change.
    fn doubt(&self, seeds: &Seeds<'_>, reach: &Reach) -> Option<String> {
        let mut reasons = Vec::from_iter(reach.stop.map(|stop| match stop {
            Stop::Size => "So much depends on the change that the search for tests stopped.".to_owned(),
            Stop::Time => "Time ran out in the search for tests.".to_owned(),
        }));
        if let Some(names) = some_of(reach.entries.iter().map(terms::symbol)).filter(|_| reach.stop.is_none()) {
            reasons.push(format!(
                "Tests may be missing: the graph cannot tell which tests reach the change through {names}, since calls \
                 that it does not see may lead there, as to a framework's entry point."
            ));
        }
        let unfollowed = seeds.other_files.iter().filter(|path| !is_prose(path));
        if let Some(paths) = some_of(unfollowed.map(|path| self.viewpoint.path(path))) {
            reasons.push(format!("Tests may be missing: the graph cannot tell all that reads {paths}."));
        }
        if reasons.is_empty() && reach.tests.is_empty() && !seeds.changed.is_empty() {
            let none = "The graph shows no test that reaches this change, and cannot see calls made by reflection or \
                        from another process.";
            reasons.push(none.to_owned());
        }
        (!reasons.is_empty()).then(|| format!("{} Run the whole suite to be sure.", reasons.join(" ")))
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

/// `a, b, c and 2 more`, unless there are none.
fn some_of(mut names: impl Iterator<Item = String>) -> Option<String> {
    let first = names.by_ref().take(NAMED_ENTRIES).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => Some(first).filter(|first| !first.is_empty()),
        more => Some(format!("{first} and {more} more")),
    }
}

pub(crate) fn is_prose(path: &str) -> bool {
    matches!(cases::extension(path), "md" | "rst" | "adoc") && !path.contains("test")
}
