//! The resolver's only view of a repo.

use crate::Origin;
use graphify_facts::{Facts, Name};
use std::sync::Arc;

/// A file of a workspace. No result depends on its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, bitcode::Encode, bitcode::Decode)]
pub struct FileId(pub u32);

/// The indexed files of one repo. Paths are relative to it, with `/` between their parts.
pub trait Workspace: Sync {
    fn file(&self, path: &str) -> Option<FileId>;

    fn path(&self, file: FileId) -> &str;

    /// The name of the repo's own folder, if that may be a package's.
    fn root_name(&self) -> &str {
        ""
    }

    fn origin(&self, _file: FileId) -> Origin {
        Origin::Source
    }

    fn facts(&self, file: FileId) -> Option<Arc<Facts>>;

    /// The files that list `key` in [`Facts::published`], in the order of their paths.
    fn publishers(&self, key: Name) -> Vec<FileId>;
}
