//! Swift.
//!
//! The front end respells what the grammar cannot read (`rewrite`), parses with tree-sitter and
//! walks the tree once (`walker`). The rules find names in the types around
//! them and then in the modules that a file can see (`rules`, `modules`), and choose among overloads by their labels
//! (`overloads`).
//!
//! An optional is the same as what it wraps. Properties are in the field space and functions in the value space, since
//! one type can have both `first` and `first(where:)`.

mod calls;
mod classes;
mod closures;
mod exprs;
mod functions;
mod modules;
mod operations;
mod overloads;
mod patterns;
mod properties;
mod rewrite;
mod rules;
mod statements;
mod testing;
mod types;
mod vocabulary;
mod walker;

use crate::front_end::FrontEnd;
use graphify_facts::{Builder, Extraction, Language, LanguageId};

pub(crate) const FRONT_END: FrontEnd = FrontEnd {
    languages: &["swift"],
    claims: |_, extension| (extension == "swift").then_some("swift"),
    extract,
    rules: &rules::Swift,
};

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let language = Language {
        id,
        family: vocabulary::FAMILY,
        hoists: false,
        line_comments: &["//"],
        block_comments: true,
        tests: &testing::CONVENTIONS,
    };
    walker::read(Builder::new(language, path, text), path, text)
}
