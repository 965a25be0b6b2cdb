//! The names, flags and operations that the walk writes and the rules read.

use crate::shared::operations::operations;
use graphify_facts::{Flags, Name, Op, Space};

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
pub const QUALIFIER: Space = Space::own(0);

/// Marks a function expression, which takes its parameters' types from where it stands even if it has a name.
pub const EXPRESSION: Flags = Flags::own(0);

/// Marks a file that assigns to properties of `exports`.
pub const ADDS_EXPORTS: Flags = Flags::own(1);

/// Marks a Vue or Svelte file, which is a module whatever its scripts hold.
pub const COMPONENT: Flags = Flags::own(7);

operations! {
    /// `[text]`: a value of a string literal type.
    Literal,
    Await = Op::Await,
    /// `yield* value`.
    Delegate,
    /// `value[key]`, with the text of the key if that may be a symbol.
    Subscript,
    /// The type `Value[Key]`.
    Index = Op::Index,
    /// What `require` gives for a module.
    Require = Op::Require,
    /// `value.bind(...)`, with the result that it has if `value` is no function.
    Bound,
    /// `ReturnType<F>` and `InstanceType<C>`.
    Returned,
    /// `Parameters<F>`.
    Parameters,
    /// `Extract<T, U>` and `Exclude<T, U>`.
    Extract,
    Exclude,
    /// What `this` is in a closure of the given type.
    Receiver,
    /// A type's name in a comment. Comments name types that they never import, so an unbound one may well be the repo's.
    Documented,
    /// A union type. It keeps more alternatives than a value may have, since a test of their tag will leave few.
    Either,
    /// An intersection type.
    Both,
    /// The results `first is T` and `this is T`.
    Predicate,
    PredicateThis,
    /// The `T` of a function with such a result.
    Guard,
    GuardThis,
    /// A value that has passed a guard for some type, or a call that was no guard.
    Guarded,
    /// The alternatives of a value whose member of some name can equal a literal.
    Matching,
    /// This and those after it pick the alternatives of their first operand of which they are certainly true.
    Has,
    Lacks,
    Equals,
    Typeof,
    NotTypeof,
}
