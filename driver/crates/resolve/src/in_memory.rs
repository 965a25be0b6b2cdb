//! A workspace of a few files, with no database behind it.

use std::sync::Arc;

use graphify_facts::{Facts, Name};

use crate::{FileId, Workspace};

/// Files by path. A file's id is its place in the order of paths.
pub struct InMemory(Vec<(String, Arc<Facts>)>);

impl InMemory {
    pub fn new(files: impl IntoIterator<Item = (String, Arc<Facts>)>) -> Self {
        let mut files = Vec::from_iter(files);
        files.sort_by(|a, b| a.0.cmp(&b.0));
        Self(files)
    }

    pub fn ids(&self) -> impl Iterator<Item = FileId> {
        (0..).map(FileId).take(self.0.len())
    }
}

impl Workspace for InMemory {
    fn file(&self, path: &str) -> Option<FileId> {
        self.ids().find(|&file| self.path(file) == path)
    }

    fn path(&self, file: FileId) -> &str {
        self.0.get(file.0 as usize).map_or("", |(path, _)| path)
    }

    fn facts(&self, file: FileId) -> Option<Arc<Facts>> {
        self.0.get(file.0 as usize).map(|(_, facts)| Arc::clone(facts))
    }

    fn publishers(&self, key: Name) -> Vec<FileId> {
        let files = self.ids().zip(&self.0);
        files
            .filter(|(_, (_, facts))| !facts.shared(key).is_empty() || !facts.flows(key).is_empty())
            .map(|(file, _)| file)
            .collect()
    }
}
