//! The names, flags and operations that the walk writes and the rules read.

use graphify_facts::{Flags, Name, Space};

pub const FAMILY: Name = Name::fixed("javascript");

/// What classic scripts define. Only other scripts see it.
pub const SCRIPTS: Name = FAMILY.child(Name::fixed("<scripts>"));

/// What declaration files and `declare global` define for every file.
pub const GLOBALS: Name = FAMILY.child(Name::fixed("<globals>"));

/// The entry for `module.exports = ...` and `export = ...`.
pub const EXPORTS: Name = Name::fixed("<exports>");

pub const DEFAULT: Name = Name::fixed("default");

/// The entry for an index signature, which stands for every member without an entry of its own.
pub const INDEXED: Name = Name::fixed("<indexed>");

/// The entry, in a function type, for its `this` parameter.
pub const THIS: Name = Name::fixed("<this>");

/// The space of the `A` in the type `A.B`. It keeps a namespace apart from the type of the same name.
pub const QUALIFIER: Space = Space::MACRO;

/// Marks a function expression, which takes its parameters' types from where it stands even if it has a name.
pub const EXPRESSION: Flags = Flags::own(0);

/// Marks a file that assigns to properties of `exports`.
pub const ADDS_EXPORTS: Flags = Flags::own(1);

/// Marks a Vue or Svelte file, which is a module whatever its scripts hold.
pub const COMPONENT: Flags = Flags::own(7);
