//! The names, flags and operations that the walk writes and the rules read.

use crate::shared::operations::operations;
use graphify_facts::{Name, Space};

/// Also the namespace of the definitions that the linker sees.
pub const FAMILY: Name = Name::fixed("c");

/// The namespace of all that headers declare or define.
pub const IN_HEADERS: Name = FAMILY.child(Name::fixed("<headers>"));

/// The names after `struct`, `union` and `enum` have a space of their own, and fields need none.
pub const TAGS: Space = Space::own(0);

/// What a name before an argument list can be.
pub const CALLABLE: Space = Space::VALUE.with(Space::MACRO);

operations! {
    /// The operation whose operands are a file's includes, and whose value is all that the file sees: see [`walk`].
    Seen,
    /// What the first operand names if that exists, or else the second, as a deduction.
    OrElse,
}
