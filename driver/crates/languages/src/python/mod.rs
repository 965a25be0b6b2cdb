//! Python, parsed by Ruff's parser.
//!
//! Every folder is a shared namespace in which its modules and packages are published, which is how a package finds
//! its submodules. Types follow what a type checker would say: annotations first, then assignments and tests.

mod annotations;
mod definitions;
mod expressions;
mod fixtures;
mod imports;
mod loops;
mod modules;
mod narrowing;
mod rules;
mod statements;
mod targets;

use crate::FrontEnd;
use crate::walk::Walk;
use graphify_facts::{Builder, DefId, ExprId, Extraction, Language, LanguageId, Name, Space};
use ruff_python_ast::{Expr, PySourceType};
use ruff_text_size::Ranged;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

pub(crate) const FRONT_END: FrontEnd = FrontEnd {
    languages: &["python"],
    claims: |_, extension| matches!(extension, "py" | "pyi" | "pyw").then_some("python"),
    extract,
    rules: &rules::Python,
};

const FAMILY: Name = Name::fixed("python");
/// Python has one space for all names.
const NAMES: Space = Space::ALL;

/// The state of the walk over one file.
struct Reader<'s> {
    b: Builder<'s>,
    text: &'s str,
    /// The names that a `global` or `nonlocal` statement has handed to an outer scope, by the function that has it.
    outer_names: FxHashMap<(DefId, Name), Outer>,
    /// The module's variables that have a node already.
    variables: FxHashSet<Name>,
    type_vars: FxHashSet<Name>,
    /// The classes that the file has defined so far, but for built-in ones in the stubs.
    classes: FxHashSet<Name>,
    /// The fields that start as empty collections, which later code fills, with the collection's type.
    empty_fields: FxHashMap<(DefId, Name), &'static str>,
    /// What the current function yields.
    yielded: Vec<ExprId>,
    /// Whether the assignments of the current class define an enum's members.
    in_enum: bool,
    /// The parameters that the marks of the open classes supply to their tests.
    parametrized: Vec<String>,
    /// The open loops of the current function.
    loops: Vec<loops::Loop>,
    /// The modules of the star imports so far.
    starred: Vec<ExprId>,
}

impl<'s> Walk<'s> for Reader<'s> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}

#[derive(Clone, Copy)]
enum Outer {
    Global,
    Nonlocal,
}

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let language = Language { id, family: FAMILY, hoists: true, line_comments: &["#:"], block_comments: false };
    let mut reader = Reader {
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
    let parsed = ruff_python_parser::parse_unchecked_source(text, PySourceType::Python);
    for error in parsed.errors() {
        reader.b.problem(start(error), format!("syntax error: {}", error.error));
    }
    modules::publish(&mut reader.b, path);
    reader.docstring(parsed.suite());
    reader.block(parsed.suite());
    reader.bind_starred();
    reader.public_names(parsed.suite());
    reader.b.finish()
}

fn start(node: &impl Ranged) -> u32 {
    node.start().into()
}

fn span(node: &impl Ranged) -> Range<u32> {
    node.start().into()..node.end().into()
}

/// The last name of `name`, `a.name` or `a.name(...)`. The forms of `typing` and the like are known by it, since they
/// reach a file under any prefix.
fn last_name(mut expr: &Expr) -> &str {
    if let Expr::Call(call) = expr {
        expr = &call.func;
    }
    match expr {
        Expr::Name(name) => &name.id,
        Expr::Attribute(attribute) => &attribute.attr,
        _ => "",
    }
}

/// Whether a name is spelled as classes are.
fn is_class_like(name: &str) -> bool {
    let name = name.trim_start_matches('_');
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}
