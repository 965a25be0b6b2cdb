//! The state of the walk over one file.

use super::vocabulary::INSTANCE;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Builder, DefId, ExprId, Name, Space};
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
    /// Whether `private` or `protected` stands before the methods being read.
    pub is_private: bool,
    /// Whether this is a concern's `included` block, which runs in the body of each class that includes it.
    pub is_included: bool,
    /// The last name of the superclass, under which `super` in a constructor is published.
    pub superclass: Option<Name>,
    /// The `self` of a lambda that is written here, where a framework runs it on another.
    pub lambda_receiver: Option<ExprId>,
    pub in_routes: bool,
    /// A value of the class that the factory being read makes.
    pub factory: Option<ExprId>,
}

impl Context {
    /// The start of a file's or a class's body.
    pub fn of_body(holder: DefId, nesting: DefId, this: ExprId) -> Self {
        Self {
            holder,
            nesting,
            this,
            side: INSTANCE,
            after_module_function: false,
            method: None,
            is_closure: false,
            in_block: false,
            is_private: false,
            is_included: false,
            superclass: None,
            lambda_receiver: None,
            in_routes: false,
            factory: None,
        }
    }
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
    /// The parameters of the method being read, as a bare `super` passes them on, and the one that takes its block.
    pub forwarded: Vec<Arg>,
    pub block_parameter: Option<Name>,
    /// The name of the innermost class or module that is being read.
    pub class_name: Option<String>,
    /// Whether its body has a send that may mix a library's module into it.
    pub mixes_in_unknown: bool,
}

impl<'s> Walker<'s> {
    pub fn new(mut b: Builder<'s>, path: &'s str, text: &'s str) -> Self {
        let top = Context::of_body(DefId::FILE, DefId::FILE, b.builtin("Object", &[]));
        Self {
            b,
            path,
            text,
            context: Context { in_routes: path.contains("config/routes/"), ..top },
            methods: FxHashMap::default(),
            collections: FxHashSet::default(),
            includer: None,
            has_left: false,
            heredoc_end: 0,
            forwarded: Vec::new(),
            block_parameter: None,
            class_name: None,
            mixes_in_unknown: false,
        }
    }
}

impl<'s> Walk<'s> for Walker<'s> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}
