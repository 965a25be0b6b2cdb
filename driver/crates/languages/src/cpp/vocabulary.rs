//! The names, flags and operations that the walk writes and the rules read.

use crate::shared::operations::operations;
use graphify_facts::{Flags, Name, Op};

/// The class of the stubs that stands for pointers and arrays.
pub const POINTER: &str = "__pointer";
/// Names the entries of `using namespace`.
pub const USING: Name = Name::fixed("<using>");
/// In a header, under a macro's name, the template that is made of its body.
pub const TEMPLATES: Name = Name::fixed("<macro templates>");
/// The member of such a template that gives the value of a macro that is an expression.
pub const MACRO_RESULT: &str = "$result";
/// Names a class's entries for the macros of other files that are used in it. Each is an [`Operation::Expansion`].
pub const MACRO_USES: Name = Name::fixed("<macro uses>");
/// In a class, the names that `using Base::name` brings in beside its own.
pub const UNHIDDEN: Name = Name::fixed("<unhidden>");
/// The part of a namespace that only one source file sees.
pub const INTERNAL: Name = Name::fixed("<internal>");
/// Marks a field that is a reference.
pub const REFERENCE: Flags = Flags::own(0);
/// Marks a `const` method.
pub const CONST: Flags = Flags::own(1);
/// Marks a method that is written with `virtual`, `override` or `final`.
pub const VIRTUAL: Flags = Flags::own(2);

operations! {
    after crate::c::vocabulary::Operation;
    /// The object that `->`, `*` or `[]` reaches.
    Arrow,
    Star,
    Index = Op::Index,
    /// The namespace that a qualifier names, or a value of the class that it names.
    Scope,
    /// The fixture of a `TEST`, whose first argument is only a label unless the same file has a class of that name.
    Suite,
    /// The class whose constructor makes a value of this type.
    Constructed,
    /// The class that a member initialiser constructs, given its name as a member and as a type.
    Initialised,
    /// `[macro, its arguments as texts, its arguments as types]`: the names of the members that a use declares.
    Expansion,
    /// The callee of an unqualified call, given its name and its arguments.
    ByArguments = Op::LookUp,
}
