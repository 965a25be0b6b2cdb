//! The names and marks through which the front end speaks to the rules.
//!
//! A file's definition is named after its package, and its type is the package's namespace. A defined type's type is
//! the one that it is defined by, and its `shared` namespace holds its methods.

use crate::shared::operations::operations;
use graphify_facts::{Flags, Name, Op, Space};

pub const FAMILY: Name = Name::fixed("go");
pub const MODULE_FILE: &str = "go.mod";
pub const WORKSPACE_FILE: &str = "go.work";

/// A name that is called. A type's name then means the conversion to it.
pub const CALLED: Space = Space::VALUE;
/// A name anywhere else in an expression.
pub const NAMED: Space = Space::FIELD;
/// A key in a composite literal: a field in a struct, and any other name in a map.
pub const KEY: Space = NAMED.with(Space::own(0));

/// Under each module's path, its `go.mod`.
pub const MODULES: Name = FAMILY.child(Name::fixed("<modules>"));
/// Each interface that declares methods, under the name of one of them.
pub const INTERFACES: Name = FAMILY.child(Name::fixed("<interfaces>"));
/// Each interface that only embeds others, under the name of each of those.
pub const COMPOSITES: Name = FAMILY.child(Name::fixed("<composite interfaces>"));

/// Under the name of a type or a function, the values of it that are handed to what may be a library. Each is a tuple
/// of the value and its taker.
pub const HANDED_OUT: Name = FAMILY.child(Name::fixed("<handed out>"));

/// In a folder, the files of the package that can be imported. In a package, the files that an import brings in.
pub const FILES: Name = Name::fixed("<files>");
/// In a folder, the files of `package main`.
pub const COMMAND_FILES: Name = Name::fixed("<command files>");
/// Among a type's methods, all of them.
pub const EVERY_METHOD: Name = Name::fixed("<every method>");
/// Beside a type's methods, the functions of its package that return one.
pub const MAKERS: Name = Name::fixed("<makers>");
/// In a file, the imports that go by the name in their package's clause.
pub const UNNAMED_IMPORTS: Name = Name::fixed("<unnamed imports>");
/// In a file, the packages that it imports with a dot.
pub const DOT_IMPORTS: Name = Name::fixed("<dot imports>");

/// A hidden definition that stands for an import. Its type is the package.
pub const IMPORT: Flags = Flags::own(0);

/// The stubs' names for the types that have a syntax of their own.
pub const SLICE: &str = "_slice";
pub const MAP: &str = "_map";
pub const CHANNEL: &str = "_chan";

/// The namespace of a folder. Its children are the packages there.
pub fn folder_namespace(folder: &str) -> Name {
    FAMILY.child(Name::of(folder))
}

/// The name that a package most likely has, when only its import path is known.
pub fn likely_name(path: &str) -> &str {
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let last = path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path);
    let last = last.strip_prefix("go-").unwrap_or(last);
    last.split(['.', '-']).next().unwrap_or(last)
}

operations! {
    /// `a[b, ...]`: an element, or a generic function or type with its arguments.
    Index = Op::Index,
    /// The two values that `range` gives, as a tuple.
    Range,
    /// A generic receiver and one of its type parameters, whose constraint is written on the type.
    Constraint,
}
