//! Scala 2 and 3.
//!
//! The front end parses with tree-sitter and walks the tree once (`walker`). Every package clause, class body and
//! import starts a scope of its own, and the rules search that chain by Scala's precedence (`scopes`). Whether a bare
//! name is a call, and whether an applied one means `apply`, depends on what it names, so the front end only says how
//! a name is used (`vocabulary`) and the rules decide (`uses`).
//!
//! An object is a class whose name stands for its one instance. A further parameter list is a function that the method
//! returns. Packages are those of [`crate::shared::jvm`].

mod calls;
mod classes;
mod exprs;
mod generated;
mod implicits;
mod imports;
mod lookup;
mod members;
mod patterns;
mod rewrite;
mod rules;
mod scopes;
mod types;
mod uses;
mod vocabulary;
mod walker;

use crate::front_end::FrontEnd;
use graphify_facts::{Builder, Extraction, Language, LanguageId};

pub(crate) const FRONT_END: FrontEnd = FrontEnd {
    languages: &["scala"],
    claims: |_, extension| matches!(extension, "scala" | "sc").then_some("scala"),
    extract,
    rules: &rules::Scala,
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
    walker::read(Builder::new(language, path, text), text)
}
