//! The state of the walk over one file.

use super::loops;
use crate::shared::walk::Walk;
use graphify_facts::{Builder, DefId, ExprId, Flags, Name};
use ruff_python_ast::Expr;
use ruff_text_size::Ranged;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

pub struct Walker<'s> {
    pub b: Builder<'s>,
    pub text: &'s str,
    /// The names that a `global` or `nonlocal` statement has handed to an outer scope, by the function that has it.
    pub outer_names: FxHashMap<(DefId, Name), Outer>,
    /// The module's variables that have a node already.
    pub variables: FxHashSet<Name>,
    /// Nothing can import a notebook's variables, so they get no nodes.
    pub is_notebook: bool,
    pub type_vars: FxHashSet<Name>,
    /// The classes that the file has defined so far, but for built-in ones in the stubs.
    pub classes: FxHashSet<Name>,
    /// The functions in the bodies of the open classes. Assigning to one of their names makes no field.
    pub methods: FxHashSet<(DefId, Name)>,
    /// The names that `from module import name as alias` asks for, by their aliases.
    pub aliases: FxHashMap<Name, String>,
    /// Whether the file is where an ORM's models are kept: `models.py`, or below `models/`.
    pub defines_models: bool,
    /// In such a file, the last call in a class's body, with the model that its first argument may name, in lower case.
    pub related: Option<(ExprId, String)>,
    /// The name of the innermost open class.
    pub class_name: String,
    /// What the current function yields.
    pub yielded: Vec<ExprId>,
    /// Whether the assignments of the current class define an enum's members.
    pub in_enum: bool,
    /// The parameters that the marks of the open classes supply to their tests.
    pub parametrized: Vec<String>,
    /// The open loops of the current function.
    pub loops: Vec<loops::Loop>,
    /// The modules of the star imports so far.
    pub starred: Vec<ExprId>,
}

impl<'s> Walk<'s> for Walker<'s> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}

impl Walker<'_> {
    /// The first line of `span`, which is what a variable shows as its signature.
    pub fn first_line(&self, span: Range<u32>) -> Range<u32> {
        let line = self.text.get(span.start as usize..span.end as usize).and_then(|text| text.lines().next());
        span.start..span.start + line.map_or(0, str::len) as u32
    }
}

/// `_name` is for its own package, and the runtime calls `__name__`.
pub fn visibility(name: &str) -> Flags {
    let is_special = name.starts_with("__") && name.ends_with("__");
    Flags::INTERNAL.when(name.starts_with('_') && !is_special) | Flags::ENTRY.when(is_special && name != "__init__")
}

#[derive(Clone, Copy)]
pub enum Outer {
    Global,
    Nonlocal,
}

pub fn start(node: &impl Ranged) -> u32 {
    node.start().into()
}

pub fn span(node: &impl Ranged) -> Range<u32> {
    node.start().into()..node.end().into()
}

/// The last name of `name`, `a.name` or `a.name(...)`. The forms of `typing` and the like are known by it, since they
/// reach a file under any prefix.
pub fn last_name(mut expr: &Expr) -> &str {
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
pub fn is_class_like(name: &str) -> bool {
    let name = name.trim_start_matches('_');
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}
