//! Go.
//!
//! The front end walks a file once (`walker`) and publishes its declarations in the namespace of its package. The rules
//! find packages through `go.mod` and `go.work` (`modules`), names in them (`packages`), fields and methods through
//! embedding (`lookup`), the interfaces that a type satisfies (`interfaces`), and the methods that a library may call
//! (`libraries`).
//!
//! Pointers are transparent, arrays are slices, a method is an extension of its receiver's type, and an untyped
//! constant has no type at all. Every file is read whatever its build constraints, and twins are alternatives.

mod constraints;
mod definitions;
mod exprs;
mod fields;
mod installed;
mod interfaces;
mod libraries;
mod literals;
mod lookup;
mod manifest;
mod modules;
mod operations;
mod packages;
pub mod packaging;
mod rewrite;
mod rules;
mod statements;
mod testing;
mod types;
mod values;
mod vocabulary;
mod walker;

use crate::front_end::FrontEnd;
use graphify_facts::{Builder, Extraction, Language, LanguageId};
use vocabulary::{FAMILY, MODULE_FILE, WORKSPACE_FILE};

pub(crate) const FRONT_END: FrontEnd = FrontEnd {
    languages: &["go"],
    claims: |name, extension| match (name, extension) {
        (_, "go") => Some("go"),
        (MODULE_FILE | WORKSPACE_FILE, _) => Some("go-module"),
        _ => None,
    },
    extract,
    rules: &rules::Go,
};

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let language = Language {
        id,
        family: FAMILY,
        hoists: false,
        line_comments: &["//"],
        block_comments: true,
        tests: &testing::CONVENTIONS,
    };
    let builder = Builder::new(language, path, text);
    match crate::shared::paths::file_name(path) {
        MODULE_FILE | WORKSPACE_FILE => manifest::read(builder, path, text),
        _ => walker::read(builder, path, text),
    }
}
