//! Telling the tests that a runner runs from the fixtures and other code beside them.

use graphify_index::{Direction, Graph, Kind, Node, Relation, Result};
use rustc_hash::FxHashMap;

use super::python_classes::{Collected, collected};
use crate::dispatch::reachable;

/// How the functions that a runner calls around tests are named or annotated, in lower case and without `_`.
const SET_UP: &[&str] = &["setup", "teardown", "asyncsetup", "before", "after", "testmain", "testinitialize", "init"];
/// The attributes and annotations that make a function a test.
#[rustfmt::skip]
const MARKS: &[&str] = &[
    "test", "rstest", "test_case", "Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Fact",
    "Theory", "TestCase", "TestCaseSource", "TestMethod", "DataTestMethod",
];

pub(super) struct Cases<'g> {
    graph: &'g Graph,
    lines: FxHashMap<String, Vec<String>>,
}

impl<'g> Cases<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Self { graph, lines: FxHashMap::default() }
    }

    /// The definitions around `node`, innermost first, and then its file.
    pub fn around(&self, node: &Node) -> Result<Vec<Node>> {
        let mut around: Vec<Node> = Vec::new();
        while let Some(parent) = around.last().unwrap_or(node).parent {
            around.push(self.graph.node(parent)?);
        }
        Ok(around)
    }

    /// The definitions written inside `node`.
    pub fn inside(&self, node: &Node) -> Result<Vec<Node>> {
        let mut nodes = self.graph.nodes_in_file(&node.path)?;
        let lines = node.start_line..=node.end_line;
        nodes.retain(|inner| inner.kind != Kind::File && inner.id != node.id && lines.contains(&inner.line));
        Ok(nodes)
    }

    /// Whether `node` is a test, or a class, module or file of tests.
    pub fn is_runnable(&mut self, node: &Node, around: &[Node]) -> Result<bool> {
        if !node.is_test || around.iter().any(|outer| outer.kind.is_callable()) {
            return Ok(false);
        }
        if node.kind.is_callable() || node.kind.holds_value() {
            return Ok(self.is_case(node));
        }
        let is_suite = match node.kind {
            Kind::File => self.is_script(node),
            kind => kind.is_type() && is_named_as_suite(&node.name) && extension(&node.path) != "py",
        };
        if is_suite {
            return Ok(true);
        }
        // A class may have only the tests that it inherits.
        let bases = reachable(self.graph, node.id, Direction::Out, &[Relation::Inherits])?;
        for id in std::iter::once(node.id).chain(bases) {
            if self.inside(&self.graph.node(id)?)?.iter().any(|inner| inner.is_test && self.is_case(inner)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a runner takes a test where it is written, and not only in the classes that inherit it.
    pub fn is_collected(&self, test: &Node) -> Result<bool> {
        Ok(extension(&test.path) != "py" || collected(self.graph, test)? != Collected::Never)
    }

    /// Whether a runner calls this piece of test code for each test beside it.
    pub fn is_set_up(&mut self, node: &Node, is_used: bool) -> bool {
        let names_set_up = |word: &str| {
            let word = word.to_lowercase().replace('_', "");
            SET_UP.iter().any(|start| word.starts_with(start))
        };
        node.kind.is_callable()
            && (self.is_marked(node, names_set_up)
                || !is_used && (node.kind == Kind::Constructor || names_set_up(&node.name)))
    }

    fn is_case(&mut self, node: &Node) -> bool {
        if !matches!(node.kind, Kind::Function | Kind::Method) {
            return false;
        }
        let name = node.name.as_str();
        match extension(&node.path) {
            "py" => {
                name.starts_with("test")
                    && is_named_as_test(&node.path)
                    && !self.is_marked(node, |word| word == "fixture")
            }
            "go" => {
                node.path.ends_with("_test.go")
                    && name != "TestMain"
                    && ["Test", "Example", "Fuzz"].iter().any(|start| name.starts_with(start))
            }
            "c" | "cc" | "cpp" | "cxx" => node.signature.contains("TEST") || node.signature.starts_with("SCENARIO"),
            "rb" | "php" | "swift" | "java" if node.kind == Kind::Method && name.starts_with("test") => true,
            _ => self.is_marked(node, |word| MARKS.contains(&word)),
        }
    }

    /// Whether a file's tests are blocks at its top level, which have no nodes of their own.
    fn is_script(&mut self, file: &Node) -> bool {
        let declares_test = |line: &String| {
            let callee = line.trim_start().split(['(', '.', ' ']).next();
            matches!(callee, Some("describe" | "it" | "test" | "suite" | "test_that"))
        };
        match extension(&file.path) {
            "py" | "go" | "rs" => false,
            // Minitest's tests require this file, which has none of its own.
            "rb" if stem(&file.path) == "test_helper" => false,
            _ => is_named_as_test(&file.path) || self.lines_of(&file.path).iter().any(declares_test),
        }
    }

    /// Whether one of the attributes, annotations or decorators before a definition's name passes `test`.
    fn is_marked(&mut self, node: &Node, test: impl Fn(&str) -> bool) -> bool {
        let head = self.lines_of(&node.path).iter().take(node.line as usize);
        let head = head.skip(node.start_line.saturating_sub(1) as usize).map(|line| line.trim_start());
        let marks = head.filter(|line| line.starts_with(['@', '#', '['])).flat_map(|line| line.split(['@', '[']));
        let paths = marks.filter_map(|mark| mark.split(['(', ']', ',', ' ']).next());
        paths.filter_map(|path| path.rsplit(['.', ':']).next()).any(test)
    }

    /// A file that has become unreadable since the refresh has no lines.
    fn lines_of(&mut self, path: &str) -> &[String] {
        let read = || self.graph.source(path).unwrap_or_default().lines().map(str::to_owned).collect();
        self.lines.entry(path.to_owned()).or_insert_with(read)
    }
}

pub(super) fn extension(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// A file's name without its folder and extension.
pub(super) fn stem(path: &str) -> &str {
    let file = path.rsplit('/').next().unwrap_or(path);
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

/// Whether syntax calls this method, as it does `__call__` and `__enter__`.
pub(super) fn is_operator(node: &Node) -> bool {
    node.kind == Kind::Method && node.name.starts_with("__") && node.name.ends_with("__")
}

fn is_named_as_test(path: &str) -> bool {
    let stem = stem(path);
    let last_word = stem.rsplit(['.', '_', '-']).next();
    stem.starts_with("test_") || stem.starts_with("test-") || matches!(last_word, Some("test" | "tests" | "spec"))
}

fn is_named_as_suite(name: &str) -> bool {
    ["Test", "Tests", "Spec", "Suite"].iter().any(|end| name.ends_with(end))
}
