//! The state of the walk over one file.

use crate::shared::walk::Walk;
use graphify_facts::{Builder, DefId, ExprId};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Walker<'s, 't> {
    pub b: Builder<'s>,
    pub text: &'t str,
    /// The names for which the file defines functions, each with whether it is used as a class.
    pub owners: FxHashMap<&'t str, bool>,
    /// The tables that variables, globals and fields are known to hold, by the expression that reads them.
    pub tables: FxHashMap<ExprId, DefId>,
    /// The table that each class's constructor makes.
    pub instances: FxHashMap<DefId, DefId>,
    /// For each field of a table that has a node, the definition in which that node was made.
    pub fields: FxHashMap<(DefId, &'t str), DefId>,
    /// The classes that a class library has made, as in `local Account = class()`.
    pub made: FxHashSet<DefId>,
    /// Whether this is an argument of a call, where a table's functions are callbacks without nodes.
    pub in_argument: bool,
}

impl<'s> Walk<'s> for Walker<'s, '_> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}
