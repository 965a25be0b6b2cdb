//! The names, flags and operations that the walk writes and the rules read.

use crate::shared::operations::operations;
use graphify_facts::{Flags, Name, Space};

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

/// Names the entries that list a record's fields in order.
pub const FIELDS: Name = Name::fixed("<fields>");
/// In a function, under each parameter's position, what that parameter is stored in or passed to. The function itself
/// is one if it calls the parameter.
pub const SINKS: Name = Name::fixed("<sinks>");
/// Each [`STORE`], under the name of the field or variable, or of the struct if a position says which field is meant.
pub const STORED: Name = FAMILY.child(Name::fixed("<stored>"));

/// A hidden definition whose value, which may be a function, goes to what its type names. C++ has the marks before this.
pub const STORE: Flags = Flags::own(8);
/// A hidden definition whose type names a field or a table that is called.
pub const INDIRECT_CALL: Flags = Flags::own(9);
/// A macro that is the head of a function named by its first argument, and one whose function is `static`.
pub const NAMES_FUNCTION: Flags = Flags::own(10);
pub const NAMES_STATIC: Flags = Flags::own(11);

operations! {
    /// `[include, ...]`: a file's includes, which stand as its type.
    Includes,
    /// What the first operand names if that exists, or else the second, as a deduction.
    OrElse,
    /// `[macro, function]`: the function or prototype that the macro starts, if it names that after its first argument.
    Made,
    /// The same, if other files can call that function.
    MadeGlobal,
    /// `[callee, position]`: where an argument goes. It has no value.
    Argument,
    /// `[variable or field, its type, position]`: where an element of an initialiser goes. It has no value.
    Slot,
}
