//! The names, flags and operations that the walk writes and the rules read.

use graphify_facts::{Flags, Name};

/// The class of the stubs that stands for pointers and arrays.
pub const POINTER: &str = "__pointer";
/// Names the entries of `using namespace`.
pub const USING: Name = Name::fixed("<using>");
/// Names the entries that list a class's fields in order, for structured bindings.
pub const FIELDS: Name = Name::fixed("<fields>");
/// The part of a namespace that only one source file sees.
pub const INTERNAL: Name = Name::fixed("<internal>");
/// Marks a field that is a reference.
pub const REFERENCE: Flags = Flags::own(0);
/// Marks a `const` method.
pub const CONST: Flags = Flags::own(1);
/// Marks a method that is written with `virtual`, `override` or `final`.
pub const VIRTUAL: Flags = Flags::own(2);
