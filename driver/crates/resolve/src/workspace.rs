//! The resolver's only view of a repo.

use crate::{InstalledFiles, Repos};
use graphify_facts::{Facts, Name};
use std::sync::Arc;

/// A file of a workspace. No result depends on its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, bitcode::Encode, bitcode::Decode)]
pub struct FileId(pub u32);

impl FileId {
    /// The ids from this one on are those of [`InstalledFiles`].
    pub const FIRST_INSTALLED: Self = Self(1 << 31);
}

/// The description of a language's own library, written in that language.
#[derive(Clone, Copy)]
pub struct Stubs {
    /// Unique among all languages.
    pub name: &'static str,
    pub parse: fn() -> Arc<Facts>,
}

/// The indexed files of one repo, or of a set of repos in one folder. Paths are relative to it, with `/` between their parts.
pub trait Workspace: Sync {
    fn file(&self, path: &str) -> Option<FileId>;

    fn path(&self, file: FileId) -> &str;

    /// The name of the repo's own folder, if that may be a package's.
    fn root_name(&self) -> &str {
        ""
    }

    fn installed(&self) -> Option<&dyn InstalledFiles> {
        None
    }

    /// Whether a node may have this name. Whoever says `false` must make [`ReadKey::defined`](crate::ReadKey::defined)
    /// stale when that changes.
    fn defines(&self, _name: Name) -> bool {
        true
    }

    /// Its repos, if it is a set of them.
    fn repos(&self) -> Option<&Repos> {
        None
    }

    fn facts(&self, file: FileId) -> Option<Arc<Facts>>;

    /// The facts of a language's stubs. Whoever has stored them spares a short-lived process their parsing.
    fn stubs(&self, stubs: Stubs) -> Arc<Facts> {
        (stubs.parse)()
    }

    /// The files that list `key` in [`Facts::published`], in the order of their paths.
    fn publishers(&self, key: Name) -> Vec<FileId>;
}
