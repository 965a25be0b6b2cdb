//! Java.
//!
//! The front end parses with tree-sitter and walks the tree once (`walker`). The rules choose among overloads as the
//! compiler does (`overloads`, `conversions`) and type what depends on its context (`operations`). Packages and imports
//! are in [`crate::shared::jvm`].
//!
//! Primitives and arrays are classes of the stubs, and a wildcard stands for its bound. An interface's single abstract
//! method is also bound as [`graphify_facts::Name::CALL`], which gives lambdas their types.

mod annotations;
mod calls;
mod classes;
mod conversions;
mod exprs;
mod generated;
mod lombok;
mod members;
mod operations;
mod overloads;
mod rewrite;
mod rules;
mod settings;
mod statements;
mod types;
mod vocabulary;
mod walker;

// What the other languages of the JVM need to work with the classes of Java's stubs.
pub(crate) use conversions::{fit, unboxed};
pub(crate) use operations::{call, either};
pub(crate) use overloads::may_have_unseen_overloads;
pub(crate) use rules::{absent_member, member};
pub(crate) use vocabulary::{ARRAY, Operation, Primitive};

use crate::front_end::FrontEnd;
use graphify_facts::{Builder, Extraction, Language, LanguageId};

pub(crate) const FRONT_END: FrontEnd = FrontEnd {
    languages: &["java"],
    claims: |name, extension| {
        (extension == "java").then_some("java").or(settings::is_settings(name).then_some("spring"))
    },
    extract,
    rules: &rules::Java,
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
    let b = Builder::new(language, path, text);
    if settings::is_settings(crate::shared::paths::file_name(path)) {
        settings::read(b, path, text)
    } else {
        walker::read(b, text)
    }
}
