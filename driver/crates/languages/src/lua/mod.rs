//! Lua.
//!
//! Each table constructor is a definition, and what is stored in the table are its entries (`tables`). A table with
//! `:` methods is a class; any other is anonymous. A function that is stored in a table that the file cannot identify
//! is published by its name, and the rules compare the owners. A table that is given a metatable is the intersection of
//! the two, which `rules` reads as a chain of `__index`. Globals form one shared namespace.

mod annotations;
mod definitions;
mod exprs;
mod library;
mod modules;
mod rules;
mod statements;
mod tables;

use crate::syntax::Grammar;
use crate::walk::Walk;
use graphify_facts::{Builder, DefId, ExprId, Extraction, Language, LanguageId, Name};
use rustc_hash::FxHashMap;

pub(crate) const FRONT_END: crate::FrontEnd = crate::FrontEnd {
    languages: &["lua"],
    claims: |_, extension| (extension == "lua").then_some("lua"),
    extract,
    rules: &rules::Lua,
};

/// The namespace of globals.
const FAMILY: Name = Name::fixed("lua");

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_lua::LANGUAGE.into());

struct Walker<'s, 't> {
    b: Builder<'s>,
    text: &'t str,
    /// The names for which the file defines functions, each with whether it is used as a class.
    owners: FxHashMap<&'t str, bool>,
    /// The tables that variables, globals and fields are known to hold, by the expression that reads them.
    tables: FxHashMap<ExprId, DefId>,
    /// The table that each class's constructor makes.
    instances: FxHashMap<DefId, DefId>,
    /// Whether this is an argument of a call, where a table's functions are callbacks without nodes.
    in_argument: bool,
}

impl<'s> Walk<'s> for Walker<'s, '_> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let language = Language { id, family: FAMILY, hoists: false, line_comments: &["--"], block_comments: false };
    let mut b = Builder::new(language, path, text);
    let Some(tree) = GRAMMAR.parse_file(text, &mut b) else { return b.finish() };
    modules::publish(&mut b, path);
    let owners = definitions::owners(tree.root());
    let mut walker =
        Walker { b, text, owners, tables: FxHashMap::default(), instances: FxHashMap::default(), in_argument: false };
    walker.statements(tree.root());
    walker.b.finish()
}
