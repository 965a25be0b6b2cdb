//! Ruby, read with tree-sitter.
//!
//! Every class and module is open: each `class` or `module` statement is one part, which publishes what it adds, and
//! `lookup` joins the parts in the order of Ruby's ancestors. `definitions` and `directives` read what a body defines,
//! `calls`, `exprs` and `branches` what runs, and `library` says what passes through Ruby's own classes.
//! `rails` and `specs` know the sends by which the usual frameworks define methods and classes. A template is read as
//! the Ruby in it (`erb`).

mod branches;
mod calls;
mod definitions;
mod directives;
mod erb;
mod exprs;
mod library;
mod literals;
mod lookup;
pub mod packaging;
mod rails;
mod rules;
mod specs;
mod testing;
mod variables;
mod vocabulary;
mod walker;
mod yard;

use crate::front_end::FrontEnd;
use crate::shared::syntax::Grammar;
use graphify_facts::{Builder, Extraction, Kind, Language, LanguageId};
use vocabulary::{FAMILY, MODULE};
use walker::Walker;

pub(crate) const FRONT_END: FrontEnd = FrontEnd { languages: &["ruby"], claims, extract, rules: &rules::Ruby };

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_ruby::LANGUAGE.into());

fn claims(name: &str, extension: &str) -> Option<&'static str> {
    match extension {
        "erb" => Some("erb"),
        "rb" | "rake" | "gemspec" | "ru" | "builder" | "jbuilder" => Some("ruby"),
        _ => matches!(name, "Rakefile" | "rakefile").then_some("ruby"),
    }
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
    b.follow_values();
    let code = path.rsplit('.').next().is_some_and(|it| it.eq_ignore_ascii_case("erb")).then(|| erb::code_of(text));
    let text = code.as_deref().unwrap_or(text);
    let Some(tree) = GRAMMAR.parse_file(text, &mut b) else { return b.finish() };
    let mut walker = Walker::new(b, path, text);
    if code.is_some() || path.contains("app/views/") {
        walker.context.this = walker.template();
    }
    walker.statements(tree.root());
    let mut extraction = walker.b.finish();
    extraction.symbols.iter_mut().filter(|symbol| symbol.kind == MODULE).for_each(|symbol| symbol.kind = Kind::Module);
    extraction
}
