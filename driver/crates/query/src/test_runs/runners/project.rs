//! Finding the manifests above a test.

use std::cell::RefCell;
use std::rc::Rc;

use graphify_index::Graph;
use rustc_hash::FxHashMap;

/// The repo's manifests and configuration, each read at most once.
pub(super) struct Projects<'g> {
    graph: &'g Graph,
    files: RefCell<FxHashMap<String, Option<Rc<str>>>>,
}

impl<'g> Projects<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Self { graph, files: RefCell::default() }
    }

    pub fn read(&self, folder: &str, name: &str) -> Option<Rc<str>> {
        let mut files = self.files.borrow_mut();
        let file = files.entry(format!("{folder}{name}"));
        file.or_insert_with_key(|path| self.graph.project_file(path).map(Rc::from)).clone()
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
