//! The state of the walk over one file.

use crate::shared::walk::Walk;
use graphify_facts::{Builder, DefId, ExprId, Name, Space};
use rustc_hash::{FxHashMap, FxHashSet};

/// What `self` and `def` mean at one point.
#[derive(Clone, Copy)]
pub struct Context {
    /// The file, part or extension to which definitions are added.
    pub holder: DefId,
    /// The part from which constants are looked up.
    pub nesting: DefId,
    pub this: ExprId,
    /// Where a plain `def` goes.
    pub side: Space,
    pub after_module_function: bool,
    /// The name and the side of the method being read.
    pub method: Option<(Name, Space)>,
    /// Whether the locals of the definitions around this one are visible.
    pub is_closure: bool,
    pub in_block: bool,
}

pub struct Walker<'s> {
    pub b: Builder<'s>,
    pub path: &'s str,
    pub text: &'s str,
    pub context: Context,
    /// The latest definition of each method, which is the one that an alias copies.
    pub methods: FxHashMap<(DefId, Name, Space), ExprId>,
    /// The variables that start as empty collections, which later code fills.
    pub collections: FxHashSet<Name>,
    /// The parameter of the `included` hook being read.
    pub includer: Option<Name>,
    /// Whether control has left the statements being read.
    pub has_left: bool,
    /// Where the last here document ended. The next one on its line starts there.
    pub heredoc_end: usize,
}

impl<'s> Walk<'s> for Walker<'s> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}
