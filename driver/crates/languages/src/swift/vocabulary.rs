//! The names and marks that the front end writes and the rules read.

use crate::shared::operations::operations;
use graphify_facts::{Flags, Name};

/// Also the namespace of every top-level definition. Which of them a file sees is for `modules` to say.
pub const FAMILY: Name = Name::fixed("<swift>");
/// The namespace of the names of all members that extensions add.
pub const EXTENDED: Name = FAMILY.child(Name::fixed("<extended>"));
/// The namespace of the modules that some file imports with `@_exported`.
pub const EXPORTED: Name = FAMILY.child(Name::fixed("<exported>"));
/// With a module's name after it, the entry by which a file imports that module.
pub const IMPORTED: Name = Name::fixed("<imported>");
/// The entry for what `self` is in an extension with a `where` clause.
pub const CONSTRAINED: Name = Name::fixed("<constrained>");
/// The function of the stubs that stands for the overloads of a type outside the repo.
pub const UNSEEN: Name = Name::fixed("_unseen");
/// The name of a view's method that the stubs lack. Its one part is the view that it gives.
pub const MODIFIER: Name = Name::fixed("<modifier>");
pub const MANIFEST: &str = "Package.swift";

/// A closure written after a call's parentheses.
pub const TRAILING: Flags = Flags::own(0);

operations! {
    /// `[type]`: a value of the type as its own body sees it, which is what an extension extends.
    OwnInstance,
    /// `[receiver]`: a value of `Self`, which each use of a member settles anew.
    SelfType,
    /// `[case]`: the tuple of what an enum's case holds.
    Payload,
    /// `[call]`: the overload that it means.
    Chosen,
    /// `[context, first parameter, a part of that, parameter]`: the part, if a closure takes its one tuple apart.
    Parameter,
    /// `[expected, callee]`: the type of an implicit member in a call. A library's function expects a library's type.
    Expected,
}
