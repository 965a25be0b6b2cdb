//! The state of the walk over one file.

use super::pointers::{Bracket, Filled};
use super::{definitions, includes};
use graphify_facts::{Builder, DefId, ExprId};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Walker<'s> {
    pub b: Builder<'s>,
    pub is_header: bool,
    /// What the whole file says of each of its functions and variables.
    pub declared: FxHashMap<&'s str, definitions::Declared>,
    /// The functions that macros have started, by the argument that names them. The macro may have changed that name,
    /// so no call is bound to it. A table that lists it later in the file does mean the function.
    pub made: FxHashMap<String, ExprId>,
    /// The expression for the calls of one callee with one number of arguments.
    pub calls: FxHashMap<(ExprId, Option<usize>), ExprId>,
    /// The record that the innermost braces of an initialiser fill.
    pub filling: ExprId,
    /// The variable whose initialiser is being read, at the top of the file.
    pub(super) holder: Option<Filled>,
    /// The round brackets and braces that are open.
    pub(super) brackets: Vec<Bracket>,
    /// The names of the open function's parameters, and those that may hold a function with their positions.
    pub parameters: Vec<&'s str>,
    pub callbacks: Vec<(&'s str, u32)>,
    /// What the open macro calls the rest of its arguments.
    pub rest: Option<&'s str>,
    /// The fields and names in capitals that each definition has used. They are so many that only the first use is kept.
    pub used: FxHashSet<(DefId, ExprId)>,
}

impl<'s> Walker<'s> {
    pub fn new(b: Builder<'s>, path: &str) -> Self {
        let (declared, made, calls, used, brackets, parameters, callbacks) = Default::default();
        Self {
            b,
            is_header: includes::is_header(path),
            declared,
            made,
            filling: ExprId::UNKNOWN,
            holder: None,
            brackets,
            parameters,
            callbacks,
            rest: None,
            calls,
            used,
        }
    }
}
