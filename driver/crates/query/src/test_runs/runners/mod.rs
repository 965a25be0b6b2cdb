//! The commands that run a set of tests, one for each project and runner.
//!
//! A command names its tests if that is short enough, else their files, else nothing. It is a list of words, since
//! names and paths are the repo's text.

mod cargo;
mod conditions;
mod features;
mod go;
mod javascript;
mod jvm;
mod others;
mod php;
mod project;
mod python;

use graphify_api::TestCommand;
use graphify_index::{Graph, Node};
use rustc_hash::{FxHashMap, FxHashSet};

use self::javascript::Packages;
use self::project::Projects;
use super::cases::extension;
use crate::Viewpoint;

/// A command that names tests is widened to their files once it is longer than this.
const TESTS_BYTES: usize = 500;
const MAX_COMMANDS: usize = 8;

/// What a command picks its tests by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Breadth {
    Tests,
    Files,
    Suite,
}

/// A way to run tests. Tests with equal runners share a command.
#[derive(Clone, PartialEq, Eq)]
struct Runner {
    /// The folder that it runs in: nothing, or a path and a slash.
    folder: String,
    /// The words that start its command.
    program: Vec<String>,
    /// The command for the whole suite, if `program` alone is not that.
    suite: Option<Vec<String>>,
    syntax: Syntax,
}

/// Why no command runs a test.
#[derive(Clone, Copy, PartialEq, Eq)]
enum NoRunner {
    Unknown,
    OtherPlatform,
    Excluded,
}

type Choice = Result<Runner, NoRunner>;

/// How a runner is told which tests to run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Pytest,
    Unittest,
    CargoInline,
    CargoTargets,
    Go,
    Maven,
    Gradle,
    Sbt,
    Dotnet,
    Swift,
    PhpUnit,
    /// By paths, after the option if there is one.
    Paths(Option<&'static str>),
    /// By regular expressions for their paths.
    Patterns,
    /// By paths with commas between, as the value of this option.
    List(&'static str),
    /// It runs them all.
    Nothing,
}

/// A test, with its path from its runner's folder.
struct Target<'t> {
    node: &'t Node,
    path: &'t str,
}

#[derive(Clone, Default)]
pub(super) struct Plan {
    pub commands: Vec<TestCommand>,
    /// Which tests the commands leave out.
    pub notes: Vec<String>,
}

pub(super) struct Planner<'a> {
    projects: Projects<'a>,
    viewpoint: &'a Viewpoint,
    packages: Packages,
    /// By path. In Python, by how a test is collected too.
    runners: FxHashMap<String, Choice>,
}

impl<'a> Planner<'a> {
    pub fn new(graph: &'a Graph, viewpoint: &'a Viewpoint) -> Self {
        Self { projects: Projects::new(graph), viewpoint, packages: Packages::default(), runners: FxHashMap::default() }
    }

    /// The commands for `tests`, in the order of their first tests. None is narrower than `least`, and one that takes
    /// more than `most_bytes` to name its files runs the whole suite.
    pub fn plan(&mut self, tests: &[Node], least: Breadth, most_bytes: usize) -> Plan {
        let mut groups: Vec<(Runner, Vec<Target<'_>>)> = Vec::new();
        let mut strays = Vec::new();
        let ids: FxHashSet<_> = tests.iter().map(|test| Some(test.id)).collect();
        // A class or a file runs the tests in it.
        for node in tests.iter().filter(|test| !ids.contains(&test.parent)) {
            let runner = match self.runner_of(node) {
                Ok(runner) => runner,
                Err(why) => {
                    strays.push((why, node));
                    continue;
                }
            };
            let target = Target { node, path: node.path.strip_prefix(&runner.folder).unwrap_or(&node.path) };
            match groups.iter_mut().find(|(other, _)| *other == runner) {
                Some((_, targets)) => targets.push(target),
                None => groups.push((runner, vec![target])),
            }
        }
        let shown = groups.iter().take(MAX_COMMANDS);
        let commands = shown.filter_map(|(runner, targets)| self.command(runner, targets, least, most_bytes)).collect();
        let mut notes = Vec::new();
        for (why, reason) in [
            (NoRunner::Unknown, "their runner is not known"),
            (NoRunner::OtherPlatform, "they are compiled only for another platform"),
            (NoRunner::Excluded, "their runner's configuration leaves them out"),
        ] {
            let mut strays = strays.iter().filter(|(other, _)| *other == why);
            if let Some((_, first)) = strays.next() {
                let (count, path) = (1 + strays.count(), self.viewpoint.path(&first.path));
                notes.push(format!("No command runs {count} of the tests, as in {path}: {reason}."));
            }
        }
        if let Some(first) = groups.get(MAX_COMMANDS).and_then(|(_, targets)| targets.first()) {
            let (count, path) = (groups.len() - MAX_COMMANDS, self.viewpoint.path(&first.node.path));
            notes.push(format!("Commands left out: {count}, as for {path}. Run the whole suite."));
        }
        Plan { commands, notes }
    }

    fn runner_of(&mut self, test: &Node) -> Choice {
        let (projects, path) = (&self.projects, test.path.as_str());
        let of_file = || match extension(path) {
            "go" => go::runner(projects, path),
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => self.packages.runner(projects, path),
            "java" | "kt" | "scala" => jvm::runner(projects, path).ok_or(NoRunner::Unknown),
            "php" => php::runner(projects, path).ok_or(NoRunner::Unknown),
            _ => others::runner(projects, path).ok_or(NoRunner::Unknown),
        };
        match extension(path) {
            "rs" => cargo::runner(projects, test),
            "py" => {
                let collected = projects.collected(test);
                let known = self.runners.entry(format!("{path}\0{collected:?}"));
                known.or_insert_with(|| Ok(python::runner(projects, test))).clone()
            }
            _ => self.runners.entry(path.to_owned()).or_insert_with(of_file).clone(),
        }
    }

    fn command(
        &self,
        runner: &Runner,
        targets: &[Target<'_>],
        least: Breadth,
        most_bytes: usize,
    ) -> Option<TestCommand> {
        let words = |breadth| match &runner.suite {
            Some(suite) if breadth == Breadth::Suite => Some(suite.clone()),
            _ => Some([runner.program.clone(), self.selection(runner, targets, breadth)?].concat()),
        };
        let breadths = [(Breadth::Tests, TESTS_BYTES), (Breadth::Files, most_bytes), (Breadth::Suite, usize::MAX)];
        let words = breadths.into_iter().filter(|&(breadth, _)| breadth >= least).find_map(|(breadth, bytes)| {
            words(breadth).filter(|words| words.iter().map(|word| word.len() + 1).sum::<usize>() <= bytes)
        })?;
        let folder = self.viewpoint.path(&runner.folder);
        let dir = if folder.is_empty() { ".".to_owned() } else { operand(folder.trim_end_matches('/')) };
        let (program, args) = words.split_first()?;
        Some(TestCommand { dir, program: program.clone(), args: args.to_vec() })
    }

    /// The words that pick `targets`, or `None` if the runner cannot pick them at this breadth.
    fn selection(&self, runner: &Runner, targets: &[Target<'_>], breadth: Breadth) -> Option<Vec<String>> {
        match (runner.syntax, breadth) {
            (Syntax::Go, _) => go::selection(targets, breadth),
            (Syntax::CargoTargets, _) => cargo::target_selection(&self.projects, &runner.folder, targets, breadth),
            (Syntax::Nothing, _) | (_, Breadth::Suite) => Some(Vec::new()),
            (Syntax::Pytest, _) => Some(python::pytest_selection(&self.projects, &runner.folder, targets, breadth)),
            (Syntax::Unittest, _) => python::unittest_selection(targets, breadth),
            (Syntax::CargoInline, _) => cargo::inline_selection(targets, breadth),
            (Syntax::Maven, _) => jvm::maven_selection(targets, breadth),
            (Syntax::Gradle, _) => jvm::gradle_selection(targets, breadth),
            (Syntax::Sbt, _) => jvm::sbt_selection(targets),
            (Syntax::Dotnet, _) => others::dotnet_selection(targets, breadth),
            (Syntax::Swift, _) => others::swift_selection(targets, breadth),
            (Syntax::PhpUnit, _) => php::selection(targets),
            (Syntax::Patterns, _) => {
                let special = |letter: char| "()[]{}+*?^$|\\".contains(letter);
                Some(distinct(targets.iter().map(|target| operand(target.path).replace(special, "."))))
            }
            (Syntax::List(option), _) => {
                Some(vec![option.to_owned(), distinct(targets.iter().map(|target| operand(target.path))).join(",")])
            }
            (Syntax::Paths(option), _) => {
                let paths = targets.iter().map(|target| operand(target.path));
                Some(distinct(option.map(str::to_owned).into_iter().chain(paths)))
            }
        }
    }
}

impl Runner {
    fn new(folder: &str, program: &[&str], syntax: Syntax) -> Self {
        let program = program.iter().map(|&word| word.to_owned()).collect();
        Self { folder: folder.to_owned(), program, suite: None, syntax }
    }
}

/// A path that no program takes for an option, or for a file of options.
fn operand(path: &str) -> String {
    if path.starts_with(char::is_alphanumeric) { path.to_owned() } else { format!("./{path}") }
}

fn distinct(words: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = FxHashSet::default();
    words.into_iter().filter(|word| seen.insert(word.clone())).collect()
}

/// Whether a name means only itself in a runner's pattern.
fn is_plain(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}
