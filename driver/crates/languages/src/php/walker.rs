//! The state of the walk over one file.

use super::names;
use crate::shared::walk::Walk;
use graphify_facts::{Builder, ExprId};
use rustc_hash::FxHashSet;

pub struct Walker<'s, 't> {
    pub b: Builder<'s>,
    pub text: &'t str,
    pub names: names::Names<'t>,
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
