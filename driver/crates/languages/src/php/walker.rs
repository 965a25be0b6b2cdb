//! The state of the walk over one file.

use super::names;
use crate::shared::walk::Walk;
use graphify_facts::{Builder, DefId, ExprId, Name};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Walker<'s, 't> {
    pub b: Builder<'s>,
    pub text: &'t str,
    pub path: &'t str,
    /// In a template, a variable that was never set comes from whoever renders it.
    pub is_template: bool,
    pub names: names::Names<'t>,
    /// The namespaces that were named, by their spelling.
    pub namespaces: FxHashMap<Name, ExprId>,
    /// The properties that each class declares.
    pub fields: FxHashMap<(DefId, Name), DefId>,
    /// What the open classes assign to their own properties, which they may declare further down.
    pub writes: Vec<super::properties::Write<'t>>,
    /// The table whose columns a migration is declaring.
    pub table: Option<&'t str>,
    /// The base class of the open class.
    pub parent: ExprId,
    /// The `@template` parameters in scope.
    pub templates: Vec<(&'t str, ExprId)>,
    /// The variables that the open function can see. Only an arrow function sees those around it.
    pub variables: FxHashSet<&'t str>,
    /// What the open function yields.
    pub yields: Vec<ExprId>,
}

impl<'s> Walk<'s> for Walker<'s, '_> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}
