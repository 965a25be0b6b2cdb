//! Rust.
//!
//! The front end simplifies the text (`rewrite`), parses it with tree-sitter and walks the tree once (`walker`). The
//! rules follow the module tree and Cargo's dependencies (`modules`), and find methods as the compiler does: through
//! `Deref` (`lookup`) and through traits (`traits`).
//!
//! References are transparent, an `impl` is an extension, and a trait's associated types are its last
//! type parameters. Conditional compilation is not evaluated: every branch is read, and twins are alternatives.

mod arms;
mod attributes;
mod calls;
mod definitions;
mod expansion;
mod exprs;
mod impls;
mod imports;
mod lookup;
mod macros;
mod manifest;
mod modules;
mod operations;
pub mod packaging;
mod patterns;
mod rewrite;
mod rules;
mod testing;
mod tokens;
mod traits;
mod types;
mod values;
mod visibility;
mod vocabulary;
mod walker;

use crate::front_end::FrontEnd;
use graphify_facts::{Builder, Extraction, Language, LanguageId};

const MANIFEST: &str = "Cargo.toml";

pub(crate) const FRONT_END: FrontEnd = FrontEnd {
    languages: &["rust"],
    claims: |name, extension| match (name, extension) {
        (_, "rs") => Some("rust"),
        (MANIFEST, _) => Some("cargo"),
        _ => None,
    },
    extract,
    rules: &rules::Rust,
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
    let builder = Builder::new(language, path, text);
    match crate::shared::paths::file_name(path) {
        MANIFEST => manifest::read(builder, path, text),
        _ => walker::read(builder, path, text),
    }
}
