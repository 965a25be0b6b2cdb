//! The files of installed packages. Where a language's package manager puts them is in its own `installed.rs`.

use crate::{Dialect, php};
use graphify_facts::Facts;

/// Whether a folder of this name is one that a package manager fills.
pub fn holds_packages(name: &str) -> bool {
    matches!(name, "node_modules" | "site-packages" | "vendor")
}

/// The facts of an installed file, or of a package manager's own record of what it installed.
pub fn read_installed(path: &str, text: &str) -> Option<Facts> {
    if path.ends_with(php::installed::RECORD) {
        return Some(php::installed::read_record(text));
    }
    Some(Dialect::of(path)?.extract(path, text).facts)
}
