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

/// The packages that are one function, which throws unless its argument is true.
pub const ASSERTING_MODULES: &[&str] =
    &["assert", "assert/strict", "node:assert", "node:assert/strict", "invariant", "tiny-invariant"];

/// The literal types `true` and `false`.
pub const TRUE: Name = Name::fixed("<true>");
pub const FALSE: Name = Name::fixed("<false>");

/// The entry for an index signature, which stands for every member without an entry of its own.
pub const INDEXED: Name = Name::fixed("<indexed>");

/// The entry, in a function type, for its `this` parameter.
pub const THIS: Name = Name::fixed("<this>");

/// The entries, in a function, for what it adds to the prototype of its first parameter.
pub const PATCHED: Name = Name::fixed("<patched>");

/// The space of the `A` in the type `A.B`. It keeps a namespace apart from the type of the same name.
pub const QUALIFIER: Space = Space::own(0);

/// The space of setters, which a write means and a read does not.
pub const SETTER: Space = Space::own(1);

/// Marks a function expression, which takes its parameters' types from where it stands even if it has a name.
pub const EXPRESSION: Flags = Flags::own(0);

/// Marks a file that assigns to properties of `exports`.
pub const ADDS_EXPORTS: Flags = Flags::own(1);

/// Marks a function that returns only if its first argument is true, or is of the type that it guards.
pub const ASSERTS: Flags = Flags::own(2);

/// Marks a Vue or Svelte file, which is a module whatever its scripts hold.
pub const COMPONENT: Flags = Flags::own(7);

operations! {

    Await = Op::Await,
    /// `yield* value`.
    Delegate,
    /// `value[key]`, with the text of the key if that may be a symbol.
    Subscript = Op::Index,
    /// The type `Value[Key]`.
    Index,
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
    /// What `this` is in a closure of the given type, or else in the function that is the second operand.
    Receiver,
    /// What a function adds to the prototype of the class that it is called with.
    Patches,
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
    /// The second operand if the first is a function that asserts, and else the third.
    Asserted,
    /// The setter that `value.name = ...` runs, if there is one.
    SetterOf,
    /// The alternatives of a value whose member of some name can equal a literal.
    Matching,
    /// This and those after it pick the alternatives of their first operand of which they are certainly true.
    Has,
    Lacks,
    Equals,
    Typeof,
    NotTypeof,
}
