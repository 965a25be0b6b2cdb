//! Ruby, read with tree-sitter.
//!
//! Every class and module is open: each `class` or `module` statement is one part, which publishes what it adds, and
//! `lookup` joins the parts in the order of Ruby's ancestors. `definitions` and `directives` read what a body defines,
//! `calls`, `exprs` and `branches` what runs, and `library` says what passes through Ruby's own classes.
//! `rails` and `specs` know the sends by which the usual frameworks define methods and classes.

mod branches;
mod calls;
mod definitions;
mod directives;
mod exprs;
mod library;
mod lookup;
pub mod packaging;
mod rails;
mod rules;
mod specs;
mod testing;
mod vocabulary;
mod walker;
mod yard;

use crate::front_end::FrontEnd;
use crate::shared::syntax::Grammar;
use graphify_facts::{Builder, DefId, Extraction, Kind, Language, LanguageId};
use vocabulary::{FAMILY, INSTANCE, MODULE};
use walker::{Context, Walker};

pub(crate) const FRONT_END: FrontEnd = FrontEnd { languages: &["ruby"], claims, extract, rules: &rules::Ruby };

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_ruby::LANGUAGE.into());

fn claims(name: &str, extension: &str) -> Option<&'static str> {
    (matches!(extension, "rb" | "rake" | "gemspec" | "ru") || matches!(name, "Rakefile" | "rakefile")).then_some("ruby")
}

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let language = Language {
        id,
        family: FAMILY,
        hoists: false,
        line_comments: &["#"],
        block_comments: false,
        tests: &testing::CONVENTIONS,
    };
    let mut b = Builder::new(language, path, text);
    let Some(tree) = GRAMMAR.parse_file(text, &mut b) else { return b.finish() };
    let context = Context {
        holder: DefId::FILE,
        nesting: DefId::FILE,
        this: b.builtin("Object", &[]),
        side: INSTANCE,
        after_module_function: false,
        method: None,
        is_closure: false,
        in_block: false,
    };
    let (methods, collections) = Default::default();
    let mut walker =
        Walker { b, path, text, context, methods, collections, includer: None, has_left: false, heredoc_end: 0 };
    walker.statements(tree.root());
    let mut extraction = walker.b.finish();
    extraction.symbols.iter_mut().filter(|symbol| symbol.kind == MODULE).for_each(|symbol| symbol.kind = Kind::Module);
    extraction
}
