//! The names, flags and operations that the walk writes and the rules read.

use crate::shared::operations::operations;
use graphify_facts::{Name, Op};

/// The global namespace.
pub const FAMILY: Name = Name::fixed("php");

operations! {
    /// `[receiver, name]`: the receiver of a method, paired with that method's name in lower case.
    Folded,
    /// `[value]`: the class that a value names or belongs to.
    ClassOf,
    /// `[array]`: the value at a computed key.
    Index = Op::Index,
    /// `[array, key]`: the value at a written key, which is known only in a record or if all values are alike.
    AtKey,
}
