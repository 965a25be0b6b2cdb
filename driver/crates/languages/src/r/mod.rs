//! R.
//!
//! A function is whatever name it is assigned to. The files of a package's `R` folder share one namespace, and
//! `source` and `library` import everything that they reach. R6, S4, S7 and reference classes are classes; an S3 or
//! S4 method overrides its generic.

mod calls;
mod classes;
mod rules;
mod walker;

use crate::paths;
use graphify_facts::{Builder, ExprId, Extraction, Flags, Language, LanguageId, Name, Space};

pub(crate) const FRONT_END: crate::FrontEnd = crate::FrontEnd {
    languages: &["r"],
    claims: |name, extension| (matches!(extension, "R" | "r") || name == DESCRIPTION).then_some("r"),
    extract,
    rules: &rules::R,
};

const FAMILY: Name = Name::fixed("r");
const DESCRIPTION: &str = "DESCRIPTION";
/// Where each `DESCRIPTION` publishes its package's name.
const PACKAGES: Name = FAMILY.child(Name::fixed("<packages>"));
/// Where each file publishes the names of the files that it sources.
const SOURCED: Name = FAMILY.child(Name::fixed("<sourced>"));
/// What a package's name ends with as a specifier, to tell it from a file's.
const PACKAGE_MARK: &str = "::";
/// Marks a function that dispatches to methods.
const GENERIC: Flags = Flags::own(0);
/// The operation that gives its operand only if that is a generic.
const IF_GENERIC: Name = Name::fixed("if generic");
/// Marks a reference class or an extension of one, whose methods call each other by their plain names.
const REFERENCE_CLASS: Flags = Flags::own(1);
const NAMES: Space = Space::ALL;

fn folder_namespace(folder: &str) -> Name {
    FAMILY.path(folder.split('/'))
}

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let language = Language { id, family: FAMILY, hoists: true, line_comments: &["#'", "#"], block_comments: false };
    let mut b = Builder::new(language, path, text);
    let (folder, name) = (paths::parent(path), paths::file_name(path));
    if name == DESCRIPTION {
        if let Some(package) = text.lines().find_map(|line| line.strip_prefix("Package:")) {
            b.publish(PACKAGES, Name::of(package.trim()), NAMES, ExprId::UNKNOWN);
        }
        return b.finish_config();
    }
    // testthat loads a folder's helpers before its tests.
    let is_helper = paths::file_name(folder) == "testthat" && (name.starts_with("helper") || name.starts_with("setup"));
    if paths::file_name(folder) == "R" || is_helper {
        b.share(folder_namespace(folder));
    }
    walker::read(b, text)
}
