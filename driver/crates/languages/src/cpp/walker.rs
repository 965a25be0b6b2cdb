//! The state of the walk over one file.

use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::Builder;
use rustc_hash::FxHashMap;

pub struct Walker<'s> {
    pub b: Builder<'s>,
    pub text: &'s str,
    pub is_header: bool,
    /// Whether this is the private part of a class.
    pub is_private: bool,
    pub in_anonymous_namespace: bool,
    /// The arguments of each macro that starts a function, by the macro's offset.
    pub makers: FxHashMap<u32, Vec<&'s str>>,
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
