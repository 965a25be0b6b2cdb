//! C++.
//!
//! Directives, includes and the global namespace are C's, so the two languages call each other. `rewrite` and
//! `respell` hide from the grammar what it cannot read, and one walk over the tree gives the facts (`definitions`,
//! `functions`, `types`, `exprs`). `lookup` and `overloads` are the look-up rules, and `macros` and
//! `generated` tell what macros declare and return.
//!
//! A declaration without a body is a hidden definition that carries the default arguments. Each qualifier of an
//! out-of-line definition is an extension. A pointer or array is a class of the stubs, and a reference is its target.

mod definitions;
mod exprs;
mod functions;
mod generated;
mod lookup;
mod macros;
mod overloads;
mod respell;
mod rewrite;
mod rules;
mod types;
mod vocabulary;
mod walker;

use crate::c::expansion::{Macro, Macros};
use crate::c::{self, includes, preprocess};
use crate::front_end::FrontEnd;
use crate::shared::syntax::Grammar;
use graphify_facts::{Extraction, LanguageId};
use walker::Walker;

pub(crate) const FRONT_END: FrontEnd = FrontEnd {
    languages: &["cpp"],
    claims: |_, extension| {
        let is_plain =
            matches!(extension, "cpp" | "cc" | "cxx" | "c++" | "hpp" | "hh" | "hxx" | "h++" | "ipp" | "tpp" | "inl");
        (is_plain || MODULE_INTERFACES.contains(&extension)).then_some("cpp")
    },
    extract,
    rules: &rules::Cpp,
};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_cpp::LANGUAGE.into());

/// The extensions of files that show their names to others as a header does, but through `import`.
const MODULE_INTERFACES: [&str; 2] = ["cppm", "ixx"];

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let mut b = c::builder(id, path, text);
    let source = preprocess::read(text, &["__ASSEMBLER__", "__OBJC__"], &mut b);
    let rewrite::Rewritten { text: masked, makers, hidden_uses } = rewrite::rewrite(source.code());
    let b = c::directives(b, path, &source);
    let is_header =
        includes::is_header(path) || path.rsplit('.').next().is_some_and(|it| MODULE_INTERFACES.contains(&it));
    let mut walker = Walker {
        b,
        text,
        is_header,
        is_private: false,
        in_anonymous_namespace: false,
        makers,
        hidden_uses,
        code: source.code(),
        macros: Macros::of(&source),
        hides_definitions: false,
    };
    for line in source.defines().filter(|_| is_header) {
        Macro::of(line).into_iter().for_each(|defined| walker.template(defined, line.offset(0)));
    }
    if let Some(tree) = GRAMMAR.parse_file(&masked, &mut walker.b) {
        walker.declarations(tree.root(), 0, u32::MAX);
    }
    let mut extraction = walker.b.finish();
    // The macros were read first.
    extraction.symbols.sort_by_key(|symbol| symbol.start_line);
    extraction
}
