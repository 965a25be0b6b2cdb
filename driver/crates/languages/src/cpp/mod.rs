//! C++.
//!
//! Directives, includes and the global namespace are C's, so the two languages call each other. `masking` and
//! `rewrites` hide from the grammar what it cannot read, and one walk over the tree gives the facts (`items`,
//! `functions`, `types`, `exprs`). `names` and `overloads` are the look-up rules.
//!
//! A declaration without a body is a hidden definition that carries the default arguments. Each qualifier of an
//! out-of-line definition is an extension. A pointer or array is a class of the stubs, and a reference is its target.

mod exprs;
mod functions;
mod items;
mod masking;
mod names;
mod overloads;
mod rewrites;
mod rules;
mod types;

pub(crate) use masking::is_written_in;

use crate::c::{self, includes, preprocess};
use crate::syntax::{Grammar, Node};
use crate::walk::Walk;
use graphify_facts::{Builder, Extraction, Flags, LanguageId, Name};
use rustc_hash::FxHashMap;

pub(crate) const FRONT_END: crate::FrontEnd = crate::FrontEnd {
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
/// The class of the stubs that stands for pointers and arrays.
const POINTER: &str = "__pointer";
/// Names the entries of `using namespace`.
const USING: Name = Name::fixed("<using>");
/// Names the entries that list a class's fields in order, for structured bindings.
const FIELDS: Name = Name::fixed("<fields>");
/// The part of a namespace that only one source file sees.
const INTERNAL: Name = Name::fixed("<internal>");
/// Marks a field that is a reference.
const REFERENCE: Flags = Flags::own(0);
/// Marks a `const` method.
const CONST: Flags = Flags::own(1);
/// Marks a method that is written with `virtual`, `override` or `final`.
const VIRTUAL: Flags = Flags::own(2);

/// The state of the walk over one file.
struct Walker<'s> {
    b: Builder<'s>,
    is_header: bool,
    in_anonymous_namespace: bool,
    /// The arguments of each macro that starts a function, by the macro's offset.
    makers: FxHashMap<u32, Vec<&'s str>>,
}

impl<'s> Walk<'s> for Walker<'s> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}

/// What stands before a declaration and belongs to it.
#[derive(Clone, Copy, Default)]
struct Prefix<'p, 't> {
    start: Option<u32>,
    /// The parameter list of each `template`, the outermost first.
    templates: &'p [Node<'t>],
    is_friend: bool,
}

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let mut b = c::builder(id, path, text);
    let source = preprocess::read(text, &["__ASSEMBLER__", "__OBJC__"], &mut b);
    let (masked, makers) = masking::mask(source.code());
    let b = c::directives(b, path, &source);
    let is_header =
        includes::is_header(path) || path.rsplit('.').next().is_some_and(|it| MODULE_INTERFACES.contains(&it));
    let mut walker = Walker { b, is_header, in_anonymous_namespace: false, makers };
    if let Some(tree) = GRAMMAR.parse_file(&masked, &mut walker.b) {
        walker.children(tree.root());
    }
    let mut extraction = walker.b.finish();
    // The macros were read first.
    extraction.symbols.sort_by_key(|symbol| symbol.start_line);
    extraction
}
