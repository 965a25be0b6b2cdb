//! The names, flags and operations that the walk writes and the rules read.

use crate::shared::operations::operations;
use graphify_facts::{Flags, Name, Op, Space};

/// The namespace of globals.
pub const FAMILY: Name = Name::fixed("lua");
/// The space in which a local variable keeps the definition that closures read it through.
pub const CELL: Space = Space::own(0);

/// A function such as `try(f, ...)`, which calls its first argument with the others.
pub const FORWARDS: Flags = Flags::own(0);

operations! {
    /// `[module]`: what the module returns.
    Require = Op::Require,
    /// `[callee, function]`: the function, if the callee [`FORWARDS`] to it.
    Forwarded,
}
