//! The names, spaces and operations that the walk writes and the rules read.

use crate::shared::operations::operations;
use graphify_facts::{Name, Op, Space};

pub const FAMILY: Name = Name::fixed("dart");

/// Where a name is looked for when it is read, and when it is assigned to.
pub const READ: Space = Space::VALUE;

pub const WRITE: Space = Space::FIELD;

operations! {
    Await = Op::Await,
    /// The nearest type that all operands have, as for the arms of `?:` or the items of a list.
    Common,
    /// `[value, class]`: the class of an object pattern, with the type arguments that the value implies.
    Downcast,
    /// Operations on a module and the names that a combinator lists.
    Show,
    Hide,
}
