//! Telling the tests that a runner runs from the code beside them, by the roles that their front ends gave them.

use graphify_index::{Direction, Graph, Kind, Node, NodeId, Relation, Result, TestRole};
use rustc_hash::FxHashMap;

use super::python_classes::{Collected, collected};
use crate::dispatch::reachable;

pub(super) struct Cases<'g> {
    graph: &'g Graph,
    owners: FxHashMap<NodeId, Node>,
    /// By class.
    collected: FxHashMap<NodeId, bool>,
}

impl<'g> Cases<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Self { graph, owners: FxHashMap::default(), collected: FxHashMap::default() }
    }

    /// The definitions around `node`, innermost first, and then its file.
    pub fn around(&mut self, node: &Node) -> Result<Vec<Node>> {
        let mut around: Vec<Node> = Vec::new();
        while let Some(parent) = around.last().unwrap_or(node).parent {
            let owner = self.owners.get(&parent).cloned().map_or_else(|| self.graph.node(parent), Ok)?;
            around.push(self.owners.entry(parent).or_insert(owner).clone());
        }
        Ok(around)
    }

    /// Whether `node` is a test, or a class, module or file of tests.
    pub fn is_runnable(&self, node: &Node) -> Result<bool> {
        if node.test_role.is_some() || !node.is_test || !node.kind.is_type() {
            return Ok(matches!(node.test_role, Some(TestRole::Case | TestRole::Suite)));
        }
        // A class may have only the tests that it inherits.
        for base in reachable(self.graph, node.id, Direction::Out, &[Relation::Inherits])? {
            if matches!(self.graph.node(base)?.test_role, Some(TestRole::Suite | TestRole::Fixture)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a runner takes a test where it is written, and not only in the classes that inherit it.
    pub fn is_collected(&mut self, test: &Node) -> Result<bool> {
        let class = test.parent.filter(|_| test.kind == Kind::Method).unwrap_or(test.id);
        if extension(&test.path) == "py" && !self.collected.contains_key(&class) {
            self.collected.insert(class, collected(self.graph, test)? != Collected::Never);
        }
        Ok(self.collected.get(&class) != Some(&false))
    }
}

/// Whether a runner calls this piece of test code for each test beside it. It constructs a class of tests itself.
pub(super) fn is_set_up(node: &Node, is_used: bool) -> bool {
    node.test_role == Some(TestRole::SetUp) || node.is_test && node.kind == Kind::Constructor && !is_used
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
