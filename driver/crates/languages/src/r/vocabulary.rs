//! The names, flags and operations that the walk writes and the rules read.

use crate::shared::operations::operations;
use graphify_facts::{Flags, Name, Op, Space};

pub const FAMILY: Name = Name::fixed("r");

pub const DESCRIPTION: &str = "DESCRIPTION";

/// Where each `DESCRIPTION` publishes its package's name.
pub const PACKAGES: Name = FAMILY.child(Name::fixed("<packages>"));

/// Where each file publishes the names of the files that it sources.
pub const SOURCED: Name = FAMILY.child(Name::fixed("<sourced>"));

/// What a package's name ends with as a specifier, to tell it from a file's.
pub const PACKAGE_MARK: &str = "::";

/// Marks a function that dispatches to methods.
pub const GENERIC: Flags = Flags::own(0);

/// Marks a reference class or an extension of one, whose methods call each other by their plain names.
pub const REFERENCE_CLASS: Flags = Flags::own(1);

pub const NAMES: Space = Space::ALL;

pub fn folder_namespace(folder: &str) -> Name {
    FAMILY.path(folder.split('/'))
}

operations! {
    /// The operation that gives its operand only if that is a generic.
    IfGeneric,
    /// `[name]`: the function of that name, whatever variables hide it.
    LookUp = Op::LookUp,
}
