//! The marks, spaces, entries and operations on which the front end and the rules agree.

use crate::shared::operations::operations;
use graphify_facts::{Name, Op, Space};

/// The root package of the standard library.
pub const SCALA: Name = crate::shared::jvm::FAMILY.child(Name::fixed("scala"));

/// The class of the stubs for `F[A]`, where nothing is known of `F`.
pub const CONTAINER: &str = "<container>";

/// Methods, values and objects share one space.
pub const TERM: Space = Space::VALUE.with(Space::FIELD);
/// Asks for what runs when arguments follow a term.
pub const APPLIED: Space = Space::VALUE;
/// Asks for what runs when no arguments follow a term.
pub const BARE: Space = Space::FIELD;

/// In an object: the class of the same name.
pub const COMPANION: Name = Name::fixed("<companion>");
/// In a case class: the `apply` that its companion is given.
pub const FACTORY: Name = Name::fixed("<factory>");
/// In an extension method or an implicit class: the type that it extends.
pub const RECEIVER: Name = Name::fixed("<receiver>");
/// In any scope: its implicit conversions.
pub const CONVERSIONS: Name = Name::fixed("<conversions>");
/// In a package: its package object.
pub const PACKAGE_OBJECT: Name = Name::fixed("<package object>");
/// In a file: the scopes of its imports, classes and packages.
pub const SCOPES: Name = Name::fixed("<scopes>");
/// The namespace of extension methods and implicit classes, by the names of the members that they add.
pub const EXTENSIONS: Name = crate::shared::jvm::FAMILY.child(Name::fixed("<scala extensions>"));

operations! {
    /// `[term]` or `[term, bare call]`: the value of a term without arguments.
    Read,
    /// `[term]`: what a term refers to, unless naming it calls it.
    Named,
    /// `[value]`: what runs when a value is given arguments.
    Apply,
    /// `[value]`: as [`Operation::Apply`], for the result of a call, whose arguments may be only a further list of that call.
    ApplyResult,
    /// `[term]`: the extractor that a pattern runs.
    Unapply,
    /// `[term, value]`: a pair of the value as a pattern shows it to be, and the parts into which it splits.
    Parts,
    /// `[function type]`: its one parameter, or a tuple of its several.
    Input,
    /// The nearest type that all operands have.
    Either,
    /// `[term]`: a method that is called only if it exists.
    Optional,
    /// `[method, plain name]`: the first of them that is a method.
    LookUp = Op::LookUp,
    /// What a local variable holds while a member or an import hides it.
    Hidden,
}
