//! The names, flags and operations that the walk writes and the rules read.

use crate::shared::operations::operations;
use graphify_facts::{Flags, Kind, Name, Space};

/// Also the namespace of top-level constants, methods and global variables.
pub const FAMILY: Name = Name::fixed("ruby");

/// The evaluator gives members only to types, so a module is this kind until its node is made.
pub const MODULE: Kind = Kind::Trait;

/// A reader or a writer that `attr_accessor` and its like define.
pub const ATTRIBUTE: Flags = Flags::own(0);

/// The spaces of what an instance has, and of what the class or module itself has. A variable's name has its `@`.
pub const INSTANCE: Space = Space::VALUE;

pub const SINGLETON: Space = Space::own(0);

/// What a concern's `included` block defines on each class that includes it.
pub const LENT: Space = Space::own(3);

pub const CONSTANT: Space = Space::TYPE;

/// Asks for a method without a receiver, which a top-level method can answer.
pub const BARE: Space = INSTANCE.with(Space::own(1));

/// Asks for a constant that is not inherited, as whatever decides a class's identity or ancestors must.
pub const OWN_CONSTANT: Space = CONSTANT.with(Space::own(2));

/// Asks for every value that a variable is given.
pub const VARIABLE: Space = Space::FIELD;

/// The entries in which a part names its relatives. An include in [`SINGLETON`] is an `extend`.
pub const SUPERCLASS: Name = Name::fixed("<superclass>");

pub const INCLUDES: Name = Name::fixed("<includes>");

pub const PREPENDS: Name = Name::fixed("<prepends>");

/// What a module extends its includers with.
pub const LENDS: Name = Name::fixed("<lends>");

/// The namespace in which a class is published under the last names of its superclass and its mixins.
pub const HEIRS: Name = FAMILY.child(Name::fixed("<heirs>"));

/// The external type of a method that only hands over its argument, as a column's reader does. Sending it is no call.
pub const GETTER: Name = Name::fixed("<getter>");

/// Under its name, the part that defines a class rather than reopens it.
pub const HOME: Name = Name::fixed("<home>");

/// An entry of every part that holds [`Operation::Ancestors`], so that the evaluator works ancestors out only once.
pub const ANCESTORS: Name = Name::fixed("<ancestors>");

/// An entry for each `yield` of a method.
pub const YIELDS: Name = Name::fixed("<yields>");

/// Labels the argument that stands for a block's result.
pub const BLOCK: Name = Name::fixed("<block>");

operations! {
    /// The operation that gives the first of its operands that is a value of one of the repo's classes, or a
    /// query's record.
    Model,
    /// The operations that give a block its only parameter, or all of several. They take the callee and its arguments.
    BlockParam,
    BlockParams,
    /// `[callee]`: a tuple of what that yields.
    Yielded,
    /// `[hash, key, otherwise]`: what the literal hashes that a parameter is given hold under that key.
    Keyed,
    /// `[class]`: its ancestors, in the order in which methods are looked for.
    Ancestors,
    /// `[model]`: a query of that model.
    Relation,
    /// `[value]`: a [`GETTER`] of it.
    Getter,
    /// `[name]`: a value of the class that this factory makes.
    Factory,
    /// `[callee, value]`: the value, unless the callee is the repo's own.
    UnlessDefined,
    /// The first template that one of the operands names, as a callee.
    Template,
}
