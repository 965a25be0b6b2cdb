//! The marks, spaces, entries and operations on which the front end and the rules agree.

use graphify_facts::{Flags, Name, Space};

/// The root package of the standard library.
pub const SCALA: Name = crate::shared::jvm::FAMILY.child(Name::fixed("scala"));

/// The class of the stubs for `F[A]`, where nothing is known of `F`.
pub const CONTAINER: &str = "<container>";

/// A class with one instance, for which its name stands.
pub const OBJECT: Flags = Flags::own(4);
/// A method without a parameter list, other than an implicit one.
pub const PARAMETERLESS: Flags = Flags::own(5);
/// The scope of an import.
pub const IMPORT: Flags = Flags::own(6);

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

/// `[term]` or `[term, bare call]`: the value of a term without arguments.
pub const READ: Name = Name::fixed("read");
/// `[term]`: what a term refers to, unless naming it calls it.
pub const NAMED: Name = Name::fixed("named");
/// `[value]`: what runs when a value is given arguments.
pub const APPLY: Name = Name::fixed("apply");
/// `[value]`: as [`APPLY`], for the result of a call, whose arguments may be only a further list of that call.
pub const APPLY_RESULT: Name = Name::fixed("apply result");
/// `[term]`: the extractor that a pattern runs.
pub const UNAPPLY: Name = Name::fixed("unapply");
/// `[term, value]`: a pair of the value as a pattern shows it to be, and the parts into which it splits.
pub const PARTS: Name = Name::fixed("parts");
/// `[function type]`: its one parameter, or a tuple of its several.
pub const INPUT: Name = Name::fixed("input");
/// The nearest type that all operands have.
pub const EITHER: Name = Name::fixed("either");
/// `[term]`: a method that is called only if it exists.
pub const OPTIONAL: Name = Name::fixed("optional");
