//! The names, flags and operations that the walk writes and the rules read.

use crate::shared::operations::operations;
use graphify_facts::{Name, Space};

/// Also the namespace of the definitions that the linker sees.
pub const FAMILY: Name = Name::fixed("c");

/// The namespace of all that headers declare or define.
pub const IN_HEADERS: Name = FAMILY.child(Name::fixed("<headers>"));

/// The names after `struct`, `union` and `enum` have a space of their own.
pub const TAGS: Space = Space::own(0);

/// Asks for a name in capitals. Most are macros without a node, and far too many to search the includes for, so headers
/// publish the few others under [`IN_CAPITALS`].
pub const CAPITALS: Space = Space::VALUE.with(Space::TYPE).with(Space::own(1));
pub const IN_CAPITALS: Name = FAMILY.child(Name::fixed("<capitals>"));

/// What a name before an argument list can be.
pub const CALLABLE: Space = Space::VALUE.with(Space::MACRO);

operations! {
    /// `[include, ...]`: a file's includes, which stand as its type.
    Includes,
    /// What the first operand names if that exists, or else the second, as a deduction.
    OrElse,
}
