//! Kotlin.
//!
//! The text is made plain enough for the grammar (`rewrite`), parsed with tree-sitter and walked once (`walker`). What a
//! name means depends on the receivers and extensions in scope, so every name is asked as a member of a place in the
//! code, which `lookup` answers and from which `overloads` chooses. Packages and imports are in [`crate::shared::jvm`].
//!
//! Strings, numbers and collections are the classes of Java's stubs, so they pass between the two languages unchanged.
//! Kotlin's own stubs add aliases and extensions. The receiver type of a function, a property or a function type is kept
//! as its only base.

mod branches;
mod breaks;
mod calls;
mod classes;
mod exprs;
mod lookup;
mod members;
mod operations;
mod overloads;
mod rewrite;
mod rules;
mod tokens;
mod types;
mod vocabulary;
mod walker;

use crate::front_end::FrontEnd;
use graphify_facts::{Builder, Extraction, Language, LanguageId};

pub(crate) const FRONT_END: FrontEnd = FrontEnd {
    languages: &["kotlin"],
    claims: |_, extension| matches!(extension, "kt" | "kts").then_some("kotlin"),
    extract,
    rules: &rules::Kotlin,
};

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let language = Language {
        id,
        family: crate::shared::jvm::FAMILY,
        hoists: false,
        line_comments: &["//"],
        block_comments: true,
        tests: &crate::shared::jvm::testing::CONVENTIONS,
    };
    walker::read(Builder::new(language, path, text), path, text)
}
