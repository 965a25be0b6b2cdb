//! Questions about which files exist and what configures them.

use crate::incremental::reads::{ReadKey, Reads, SETTINGS};
use crate::{FileId, Workspace};
use graphify_facts::{Facts, Name};
use std::sync::Arc;
use typed_arena::Arena;

/// Where an import leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Located {
    File(FileId),
    /// All that a glob matches, or one file for each platform.
    Files(Box<[FileId]>),
    Namespace(Name),
    /// The language's own library, some of which the stubs describe.
    Library,
    /// Another package.
    External,
    /// It should be in the repo, and is not.
    Missing,
}

/// A workspace that records what it is asked.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub(crate) workspace: &'a dyn Workspace,
    pub(crate) reads: &'a Reads,
    pub(crate) held: &'a Arena<Arc<Facts>>,
}

impl<'a> Files<'a> {
    pub fn file(&self, path: &str) -> Option<FileId> {
        self.reads.record(ReadKey::path(Name::of(path)));
        self.workspace.file(path)
    }

    pub fn path(&self, file: FileId) -> &'a str {
        self.workspace.path(file)
    }

    /// See [`Workspace::root_name`]. A graph is made anew when it changes.
    pub fn root_name(&self) -> &'a str {
        self.workspace.root_name()
    }

    /// The files that publish `name` in `namespace`, in the order of their paths.
    pub fn publishers(&self, namespace: Name, name: Name) -> Vec<FileId> {
        self.publishers_of(namespace.child(name))
    }

    pub(crate) fn publishers_of(&self, key: Name) -> Vec<FileId> {
        self.reads.record(ReadKey::publishers(key));
        self.workspace.publishers(key)
    }

    /// Whether any file is a part of `namespace`.
    pub fn exists(&self, namespace: Name) -> bool {
        let key = namespace.child(Name::EXISTS);
        self.reads.record(ReadKey::any_publisher(key));
        !self.workspace.publishers(key).is_empty()
    }

    /// What a configuration file says, if its front end wrote that as a `T`.
    pub fn manifest<T: bitcode::DecodeOwned>(&self, file: FileId) -> Option<T> {
        self.reads.record(ReadKey::in_file(Name::of(self.path(file)), SETTINGS));
        bitcode::decode(&self.facts(file)?.manifest).ok()
    }

    pub(crate) fn facts(&self, file: FileId) -> Option<&'a Facts> {
        let held: &'a Arc<Facts> = self.held.alloc(self.workspace.facts(file)?);
        Some(held)
    }
}
