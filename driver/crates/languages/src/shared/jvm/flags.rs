//! The flags of every language of the JVM. They are one table, since each language's rules meet the others' definitions.

use graphify_facts::Flags;

/// A class without subclasses.
pub const FINAL: Flags = Flags::own(0);

/// An anonymous function that stands for a method reference, and so has no parameter list of its own.
pub const METHOD_REFERENCE: Flags = Flags::own(1);

/// A lambda whose body gives no value.
pub const GIVES_NOTHING: Flags = Flags::own(2);

/// A lambda whose body cannot be taken for a statement.
pub const GIVES_VALUE: Flags = Flags::own(3);
/// A class whose name also means its one instance.
pub const OBJECT: Flags = Flags::own(4);

/// A class inside which the instance of the class around it is out of reach.
pub const NESTED: Flags = Flags::own(5);

/// A lambda without a parameter list.
pub const IMPLICIT_IT: Flags = Flags::own(6);

pub const OVERRIDE: Flags = Flags::own(7);
/// A method without a parameter list, other than an implicit one.
pub const PARAMETERLESS: Flags = Flags::own(8);

/// The scope of an import.
pub const IMPORT: Flags = Flags::own(9);
