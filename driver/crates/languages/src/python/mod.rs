//! Python, parsed by Ruff's parser.
//!
//! Every folder is a shared namespace in which its modules and packages are published, which is how a package finds
//! its submodules. Types follow what a type checker would say: annotations first, then assignments and tests.

mod assignments;
mod definitions;
mod descriptors;
mod exprs;
mod fields;
mod fixtures;
mod imports;
mod installed;
mod loops;
mod modules;
mod narrowing;
pub mod packaging;
mod rules;
mod search_path;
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
    claims: |name, extension| {
        (matches!(extension, "py" | "pyi" | "pyw") || search_path::CONFIGS.contains(&name)).then_some("python")
    },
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
    if search_path::CONFIGS.contains(&crate::shared::paths::file_name(path)) {
        return search_path::read_config(Builder::new(language, path, text), path, text);
    }
    let mut walker = Walker {
        b: Builder::new(language, path, text),
        text,
        outer_names: FxHashMap::default(),
        variables: FxHashSet::default(),
        is_notebook: crate::notebook::is_one(path),
        type_vars: FxHashSet::default(),
        classes: FxHashSet::default(),
        methods: FxHashSet::default(),
        aliases: FxHashMap::default(),
        defines_models: path.split('/').any(|part| part == "models.py" || part == "models"),
        related: None,
        class_name: String::new(),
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
    walker.b.manifest(&search_path::of_source(path, text, parsed.suite()));
    walker.docstring(parsed.suite());
    walker.block(parsed.suite());
    walker.bind_starred();
    walker.public_names(parsed.suite());
    walker.b.finish()
}
