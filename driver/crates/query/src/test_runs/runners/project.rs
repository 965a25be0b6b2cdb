//! Finding the manifests above a test.

use std::cell::RefCell;
use std::rc::Rc;

use graphify_index::{Graph, Node, NodeId};
use rustc_hash::FxHashMap;
use toml::Table;

pub(super) use crate::test_runs::cases::stem;
use crate::test_runs::python_classes::{self, Collected};

/// The repo's manifests and configuration, each read at most once.
pub(super) struct Projects<'g> {
    graph: &'g Graph,
    files: RefCell<FxHashMap<String, Option<Rc<str>>>>,
    tables: RefCell<FxHashMap<String, Rc<Table>>>,
    classes: RefCell<FxHashMap<NodeId, Collected>>,
}

impl<'g> Projects<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Self { graph, files: RefCell::default(), tables: RefCell::default(), classes: RefCell::default() }
    }

    pub fn read(&self, folder: &str, name: &str) -> Option<Rc<str>> {
        let mut files = self.files.borrow_mut();
        let file = files.entry(format!("{folder}{name}"));
        file.or_insert_with_key(|path| self.graph.project_file(path).map(Rc::from)).clone()
    }

    /// A file that is missing or is not TOML says nothing.
    pub fn toml(&self, folder: &str, name: &str) -> Rc<Table> {
        let parse = || Rc::new(self.read(folder, name).and_then(|text| text.parse().ok()).unwrap_or_default());
        self.tables.borrow_mut().entry(format!("{folder}{name}")).or_insert_with(parse).clone()
    }

    /// The names of the files in a folder.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        self.graph.project_folder(folder)
    }

    /// `test` and the definitions around it, from the inside out. The walk to the tests has read them all before.
    pub fn lineage_in_file(&self, test: &Node) -> Vec<Node> {
        std::iter::successors(Some(test.clone()), |inner| self.graph.node(inner.parent?).ok()).collect()
    }

    /// How Python's runners collect `test`.
    pub fn collected(&self, test: &Node) -> Collected {
        let class = test.parent.filter(|_| test.kind.is_callable() && test.qualified != test.name).unwrap_or(test.id);
        let look = || python_classes::collected(self.graph, test).unwrap_or(Collected::Perhaps);
        *self.classes.borrow_mut().entry(class).or_insert_with(look)
    }

    pub fn has(&self, folder: &str, name: &str) -> bool {
        self.read(folder, name).is_some()
    }

    pub fn mentions(&self, folder: &str, name: &str, word: &str) -> bool {
        self.read(folder, name).is_some_and(|text| text.contains(word))
    }

    /// The nearest folder above `path` that has one of `names`.
    pub fn nearest<'p>(&self, path: &'p str, names: &[&str]) -> Option<&'p str> {
        folders(path).find(|folder| names.iter().any(|name| self.has(folder, name)))
    }
}

/// The folders above `path`, nearest first. Each ends with a slash, but for the repo's own, which is empty.
pub(super) fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').filter_map(|(slash, _)| path.get(..=slash)).chain([""])
}

/// Where `relative` leads from `folder`, with no slash at its end.
pub(super) fn joined(folder: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
