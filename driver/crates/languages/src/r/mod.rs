//! R.
//!
//! A function is whatever name it is assigned to. The files of a package's `R` folder share one namespace, and
//! `source` and `library` import everything that they reach. R6, S4, S7 and reference classes are classes; an S3 or
//! S4 method overrides its generic.

mod calls;
mod classes;
mod rules;
mod testing;
mod vocabulary;
mod walker;

use crate::front_end::FrontEnd;
use crate::shared::paths;
use graphify_facts::{Builder, ExprId, Extraction, Language, LanguageId, Name};
use vocabulary::{DESCRIPTION, FAMILY, NAMES, PACKAGES, folder_namespace};

pub(crate) const FRONT_END: FrontEnd = FrontEnd {
    languages: &["r"],
    claims: |name, extension| (matches!(extension, "R" | "r") || name == DESCRIPTION).then_some("r"),
    extract,
    rules: &rules::R,
};

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let language = Language {
        id,
        family: FAMILY,
        hoists: true,
        line_comments: &["#'", "#"],
        block_comments: false,
        tests: &testing::CONVENTIONS,
    };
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
