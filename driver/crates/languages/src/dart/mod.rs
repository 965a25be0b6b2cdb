//! Dart.
//!
//! The front end parses with tree-sitter and walks the tree once (`walker`). The rules find packages (`packages`),
//! follow parts, imports and exports (`libraries`), and choose the extension that applies (`extensions`).
//!
//! A variable keeps its declared type, so a promotion is a second declaration that hides the first. Getters stand in
//! the space of values and setters in that of fields. A named extension is a module around an anonymous extension.

mod calls;
mod classes;
mod exprs;
mod extensions;
mod imports;
mod libraries;
mod members;
mod narrowing;
mod packages;
mod rules;
mod statements;
mod testing;
mod types;
mod vocabulary;
mod walker;

use crate::front_end::FrontEnd;
use graphify_facts::{Builder, Extraction, Language, LanguageId};
use vocabulary::FAMILY;

pub(crate) const FRONT_END: FrontEnd = FrontEnd { languages: &["dart"], claims, extract, rules: &rules::Dart };

fn claims(name: &str, extension: &str) -> Option<&'static str> {
    match (name, extension) {
        (packages::MANIFEST, _) => Some("pubspec"),
        (_, "dart") => Some("dart"),
        _ => None,
    }
}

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
        packages::MANIFEST => packages::read_manifest(builder, text),
        _ => walker::read(builder, path, text),
    }
}
