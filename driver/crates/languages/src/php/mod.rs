//! PHP.
//!
//! A file's own `namespace` and `use` lines settle the full name of every class, so the front end does that (`names`)
//! and the rules only find who publishes it. Classes, functions and methods are bound in lower case. Types come from
//! declarations and docblocks (`types`, `docblocks`). An array is a `Traversable` of the stubs, and a scalar is
//! [`ExprId::NOTHING`], since no member can be asked of it. A Blade template is first turned into PHP (`blade`).

mod arrays;
mod blade;
mod calls;
mod classes;
mod docblocks;
mod exprs;
mod functions;
pub mod installed;
mod laravel;
mod names;
mod narrowing;
pub mod packaging;
mod properties;
mod rules;
mod statements;
mod strings;
mod testing;
mod types;
mod vocabulary;
mod walker;

use crate::front_end::FrontEnd;
use crate::shared::syntax::{Grammar, Node};
use graphify_facts::{Builder, ExprId, Extraction, Language, LanguageId};
use rustc_hash::{FxHashMap, FxHashSet};
use vocabulary::FAMILY;
use walker::Walker;

pub(crate) const FRONT_END: FrontEnd = FrontEnd {
    languages: &["php"],
    claims: |_, extension| matches!(extension, "php" | "phtml").then_some("php"),
    extract,
    rules: &rules::Php,
};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_php::LANGUAGE_PHP.into());

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let language = Language {
        id,
        family: FAMILY,
        hoists: false,
        line_comments: &["//", "# "],
        block_comments: true,
        tests: &testing::CONVENTIONS,
    };
    let compiled = path.ends_with(blade::EXTENSION).then(|| blade::compile(text));
    let text = compiled.as_deref().unwrap_or(text);
    let mut b = Builder::new(language, path, text);
    installed::spell_namespaces(&mut b, text);
    b.follow_values();
    let Some(tree) = GRAMMAR.parse_file(text, &mut b) else { return b.finish() };
    let mut walker = Walker {
        b,
        text,
        path,
        is_template: compiled.is_some(),
        names: names::Names::default(),
        namespaces: FxHashMap::default(),
        fields: FxHashMap::default(),
        writes: Vec::new(),
        table: None,
        parent: ExprId::UNKNOWN,
        templates: Vec::new(),
        variables: FxHashSet::default(),
        yields: Vec::new(),
    };
    let start = tree.root().children().find(|child| !matches!(child.kind(), "php_tag" | "text")).map_or(0, Node::start);
    walker.documented_variables(docblocks::Docblock::heading(text, start), 0);
    walker.publish_template();
    walker.block(tree.root());
    walker.b.finish()
}
