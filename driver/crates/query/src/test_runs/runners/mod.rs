//! The shell commands that run a set of tests, one for each project and runner.
//!
//! A command names its tests if that is short enough, else their files, else nothing. Every word is quoted, since
//! names and paths are the repo's text.

mod cargo;
mod javascript;
mod jvm;
mod others;
mod project;
mod python;

use graphify_index::{Graph, Node};
use rustc_hash::{FxHashMap, FxHashSet};

use self::project::Projects;
use super::cases::extension;
use crate::Viewpoint;

/// A longer command is widened.
const COMMAND_BYTES: usize = 500;
const MAX_COMMANDS: usize = 4;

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
    suite: Option<&'static str>,
    syntax: Syntax,
}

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
    /// By paths, after the option if there is one.
    Paths(Option<&'static str>),
    /// It runs them all.
    Nothing,
}

/// A test, with its path from its runner's folder.
struct Target<'t> {
    node: &'t Node,
    path: &'t str,
}

#[derive(Default)]
pub(super) struct Plan {
    pub commands: Vec<String>,
    /// Which tests the commands leave out.
    pub notes: Vec<String>,
}

pub(super) struct Planner<'a> {
    projects: Projects<'a>,
    viewpoint: &'a Viewpoint,
    runners: FxHashMap<String, Option<Runner>>,
}

impl<'a> Planner<'a> {
    pub fn new(graph: &'a Graph, viewpoint: &'a Viewpoint) -> Self {
        Self { projects: Projects::new(graph), viewpoint, runners: FxHashMap::default() }
    }

    /// The commands for `tests`, none narrower than `least`, in the order of their first tests.
    pub fn plan(&mut self, tests: &[Node], least: Breadth) -> Plan {
        let mut groups: Vec<(Runner, Vec<Target<'_>>)> = Vec::new();
        let mut strays = Vec::new();
        for node in tests {
            let known = self.runners.entry(node.path.clone());
            let Some(runner) = known.or_insert_with(|| runner_of(&self.projects, &node.path)) else {
                strays.push(node);
                continue;
            };
            let target = Target { node, path: node.path.strip_prefix(&runner.folder).unwrap_or(&node.path) };
            match groups.iter_mut().find(|(other, _)| other == runner) {
                Some((_, targets)) => targets.push(target),
                None => groups.push((runner.clone(), vec![target])),
            }
        }
        let shown = groups.iter().take(MAX_COMMANDS);
        let commands = shown.filter_map(|(runner, targets)| self.command(runner, targets, least)).collect();
        let mut notes = Vec::new();
        if let Some(first) = strays.first() {
            let (count, path) = (strays.len(), self.viewpoint.path(&first.path));
            notes.push(format!("No command runs {count} of the tests, as in {path}: their runner is not known."));
        }
        if let Some(first) = groups.get(MAX_COMMANDS).and_then(|(_, targets)| targets.first()) {
            let (count, path) = (groups.len() - MAX_COMMANDS, self.viewpoint.path(&first.node.path));
            notes.push(format!("Commands left out: {count}, as for {path}. Run the whole suite."));
        }
        Plan { commands, notes }
    }

    fn command(&self, runner: &Runner, targets: &[Target<'_>], least: Breadth) -> Option<String> {
        let folder = self.viewpoint.path(&runner.folder);
        let written = |breadth| {
            let selection = self.selection(runner, targets, breadth)?;
            let line = match runner.suite.filter(|_| breadth == Breadth::Suite) {
                Some(suite) => suite.to_owned(),
                None => shlex::try_join(runner.program.iter().chain(&selection).map(String::as_str)).ok()?,
            };
            if folder.is_empty() {
                return Some(line);
            }
            let folder = operand(folder.trim_end_matches('/'));
            Some(format!("(cd {} && {line})", shlex::try_quote(&folder).ok()?))
        };
        let narrow = [Breadth::Tests, Breadth::Files].into_iter().filter(|&breadth| breadth >= least);
        narrow.filter_map(written).find(|line| line.len() <= COMMAND_BYTES).or_else(|| written(Breadth::Suite))
    }

    /// The words that pick `targets`, or `None` if the runner cannot pick them at this breadth.
    fn selection(&self, runner: &Runner, targets: &[Target<'_>], breadth: Breadth) -> Option<Vec<String>> {
        match (runner.syntax, breadth) {
            (Syntax::Go, _) => others::go_selection(targets, breadth),
            (Syntax::CargoTargets, _) => cargo::target_selection(&self.projects, &runner.folder, targets, breadth),
            (Syntax::Nothing, _) | (_, Breadth::Suite) => Some(Vec::new()),
            (Syntax::Pytest, _) => Some(python::pytest_selection(targets, breadth)),
            (Syntax::Unittest, _) => python::unittest_selection(targets, breadth),
            (Syntax::CargoInline, _) => cargo::inline_selection(targets, breadth),
            (Syntax::Maven, _) => jvm::maven_selection(targets, breadth),
            (Syntax::Gradle, _) => jvm::gradle_selection(targets, breadth),
            (Syntax::Sbt, _) => jvm::sbt_selection(targets),
            (Syntax::Dotnet, _) => others::dotnet_selection(targets, breadth),
            (Syntax::Swift, _) => others::swift_selection(targets, breadth),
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

fn runner_of(projects: &Projects<'_>, path: &str) -> Option<Runner> {
    match extension(path) {
        "py" => Some(python::runner(projects, path)),
        "rs" => cargo::runner(projects, path),
        "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => javascript::runner(projects, path),
        "java" | "kt" | "scala" => jvm::runner(projects, path),
        _ => others::runner(projects, path),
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
