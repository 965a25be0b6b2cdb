//! What a manifest says about packages: the one that it publishes, and those that it needs. Sibling repos are joined
//! by this alone. Each ecosystem's files are read by the `packaging.rs` in its language's folder.

use crate::shared::{jvm, paths};
use crate::{csharp, go, php, python, ruby, rust, typescript};

const ECOSYSTEMS: [Ecosystem; 8] = [
    python::packaging::ECOSYSTEM,
    typescript::packaging::ECOSYSTEM,
    rust::packaging::ECOSYSTEM,
    go::packaging::ECOSYSTEM,
    jvm::packaging::ECOSYSTEM,
    php::packaging::ECOSYSTEM,
    ruby::packaging::ECOSYSTEM,
    csharp::packaging::ECOSYSTEM,
];

/// The packages of one registry, and the files that declare them.
#[derive(Clone, Copy)]
pub struct Ecosystem {
    pub name: &'static str,
    pub(crate) claims: fn(path: &str) -> bool,
    /// A file that cannot be read declares nothing.
    pub(crate) read: fn(path: &str, text: &str) -> Declared,
}

/// What one manifest declares. Names are in the one spelling by which their ecosystem compares them.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Declared {
    /// A name that starts with `:` follows the nearest `group` at or above its manifest.
    pub provides: Vec<String>,
    pub group: Option<String>,
    pub requires: Vec<String>,
    /// The dependencies that it names by their place, relative to its folder.
    pub paths: Vec<String>,
}

impl Ecosystem {
    /// The ecosystem in which the file at `path` is a manifest.
    pub fn of(path: &str) -> Option<Self> {
        ECOSYSTEMS.into_iter().find(|ecosystem| (ecosystem.claims)(path))
    }

    /// Reads the manifest at `path`. The paths of the result start where that does.
    pub fn declared(self, path: &str, text: &str) -> Declared {
        let mut declared = (self.read)(path, text);
        let from_root = |relative: &String| paths::join(paths::parent(path), &relative.replace('\\', "/"));
        declared.paths = declared.paths.iter().filter_map(from_root).collect();
        declared
    }
}
