//! PHP.
//!
//! A file's own `namespace` and `use` lines settle the full name of every class, so the front end does that (`names`)
//! and the rules only find who publishes it. Classes, functions and methods are bound in lower case. Types come from
//! declarations and docblocks (`types`, `docblocks`). An array is a `Traversable` of the stubs, and a scalar is
//! [`ExprId::NOTHING`], since no member can be asked of it.

mod calls;
mod classes;
mod conditions;
mod docblocks;
mod exprs;
mod functions;
mod names;
mod rules;
mod statements;
mod types;

use crate::syntax::{Grammar, Node};
use crate::walk::Walk;
use graphify_facts::{Builder, ExprId, Extraction, Language, LanguageId, Name};
use rustc_hash::FxHashSet;

pub(crate) const FRONT_END: crate::FrontEnd = crate::FrontEnd {
    languages: &["php"],
    claims: |_, extension| matches!(extension, "php" | "phtml").then_some("php"),
    extract,
    rules: &rules::Php,
};

/// The global namespace.
const FAMILY: Name = Name::fixed("php");

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_php::LANGUAGE_PHP.into());

struct Walker<'s, 't> {
    b: Builder<'s>,
    text: &'t str,
    names: names::Names<'t>,
    /// The base class of the open class.
    parent: ExprId,
    /// The `@template` parameters in scope.
    templates: Vec<(&'t str, ExprId)>,
    /// The variables that the open function can see. Only an arrow function sees those around it.
    variables: FxHashSet<&'t str>,
    /// What the open function yields.
    yields: Vec<ExprId>,
}

impl<'s> Walk<'s> for Walker<'s, '_> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let language = Language { id, family: FAMILY, hoists: false, line_comments: &["//", "# "], block_comments: true };
    let mut b = Builder::new(language, path, text);
    let Some(tree) = GRAMMAR.parse_file(text, &mut b) else { return b.finish() };
    let mut walker = Walker {
        b,
        text,
        names: names::Names::new(FAMILY),
        parent: ExprId::UNKNOWN,
        templates: Vec::new(),
        variables: FxHashSet::default(),
        yields: Vec::new(),
    };
    let start = tree.root().children().find(|child| !matches!(child.kind(), "php_tag" | "text")).map_or(0, Node::start);
    walker.documented_variables(docblocks::Docblock::heading(text, start), 0);
    walker.block(tree.root());
    walker.b.finish()
}
