//! The state of the walk over one file.

use crate::c::expansion::Macros;
use crate::c::tokens::Code;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::Builder;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

pub struct Walker<'s> {
    pub b: Builder<'s>,
    /// It is empty while a macro's expansion is read.
    pub text: &'s str,
    pub is_header: bool,
    /// Whether this is the private part of a class.
    pub is_private: bool,
    pub in_anonymous_namespace: bool,
    /// The arguments of each macro that starts a function, by the macro's offset.
    pub makers: FxHashMap<u32, Vec<&'s str>>,
    /// The token of each macro that stands for declarations and is not yet read, by its offset.
    pub hidden_uses: BTreeMap<u32, usize>,
    pub code: Code<'s, 's>,
    pub macros: Macros<'s>,
    /// Whether this is code that is read only for its types, and gets no nodes.
    pub hides_definitions: bool,
}

impl<'s> Walk<'s> for Walker<'s> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}

/// What stands before a declaration and belongs to it.
#[derive(Clone, Copy, Default)]
pub struct Prefix<'p, 't> {
    pub start: Option<u32>,
    /// The parameter list of each `template`, the outermost first.
    pub templates: &'p [Node<'t>],
    pub is_friend: bool,
}
