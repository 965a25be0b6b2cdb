//! Python, parsed by Ruff's parser.
//!
//! Every folder is a shared namespace in which its modules and packages are published, which is how a package finds
//! its submodules. Types follow what a type checker would say: annotations first, then assignments and tests.

mod assignments;
mod definitions;
mod exprs;
mod fixtures;
mod imports;
mod loops;
mod modules;
mod narrowing;
mod rules;
mod statements;
mod testing;
mod types;
mod vocabulary;
mod walker;

use crate::front_end::FrontEnd;
use graphify_facts::{Builder, Extraction, Language, LanguageId};
use ruff_python_ast::PySourceType;
use rustc_hash::{FxHashMap, FxHashSet};
use vocabulary::FAMILY;
use walker::{Walker, start};

pub(crate) const FRONT_END: FrontEnd = FrontEnd {
    languages: &["python"],
    claims: |_, extension| matches!(extension, "py" | "pyi" | "pyw").then_some("python"),
    extract,
    rules: &rules::Python,
};

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let language = Language {
        id,
        family: FAMILY,
        hoists: true,
        line_comments: &["#:"],
        block_comments: false,
        tests: &testing::CONVENTIONS,
    };
    let mut walker = Walker {
        b: Builder::new(language, path, text),
        text,
        outer_names: FxHashMap::default(),
        variables: FxHashSet::default(),
        type_vars: FxHashSet::default(),
        classes: FxHashSet::default(),
        empty_fields: FxHashMap::default(),
        yielded: Vec::new(),
        in_enum: false,
        parametrized: Vec::new(),
        loops: Vec::new(),
        starred: Vec::new(),
    };
    walker.b.follow_values();
    let parsed = ruff_python_parser::parse_unchecked_source(text, PySourceType::Python);
    for error in parsed.errors() {
        walker.b.problem(start(error), format!("syntax error: {}", error.error));
    }
    modules::publish(&mut walker.b, path);
    walker.docstring(parsed.suite());
    walker.block(parsed.suite());
    walker.bind_starred();
    walker.public_names(parsed.suite());
    walker.b.finish()
}
