//! Lua.
//!
//! Each table constructor is a definition, and what is stored in the table are its entries (`tables`). A table with
//! `:` methods is a class; any other is anonymous. A function that is stored in a table that the file cannot identify
//! is published by its name, and the rules compare the owners. A table that is given a metatable is the intersection of
//! the two, which `rules` reads as a chain of `__index`. Globals form one shared namespace.

mod definitions;
mod exprs;
mod library;
mod luacats;
mod modules;
mod rules;
mod statements;
mod tables;
mod testing;
mod vocabulary;
mod walker;

use crate::front_end::FrontEnd;
use crate::shared::syntax::Grammar;
use graphify_facts::{Builder, Extraction, Language, LanguageId};
use rustc_hash::FxHashMap;
use vocabulary::FAMILY;
use walker::Walker;

pub(crate) const FRONT_END: FrontEnd = FrontEnd {
    languages: &["lua"],
    claims: |_, extension| (extension == "lua").then_some("lua"),
    extract,
    rules: &rules::Lua,
};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_lua::LANGUAGE.into());

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let language = Language {
        id,
        family: FAMILY,
        hoists: false,
        line_comments: &["--"],
        block_comments: false,
        tests: &testing::CONVENTIONS,
    };
    let mut b = Builder::new(language, path, text);
    let Some(tree) = GRAMMAR.parse_file(text, &mut b) else { return b.finish() };
    b.follow_values();
    modules::publish(&mut b, path);
    let owners = definitions::owners(tree.root());
    let mut walker = Walker {
        b,
        text,
        owners,
        tables: FxHashMap::default(),
        instances: FxHashMap::default(),
        fields: FxHashMap::default(),
        made: Default::default(),
        in_argument: false,
    };
    walker.statements(tree.root());
    walker.b.finish()
}
