//! The names, flags and operations that the walk writes and the rules read.

use crate::shared::operations::operations;
use graphify_facts::{Flags, Name, Op, Space};

pub const FAMILY: Name = Name::fixed("python");

/// Python has one space for all names.
pub const NAMES: Space = Space::ALL;

/// A field that its class's body assigns, and not only a method.
pub const IN_CLASS_BODY: Flags = Flags::own(2);

operations! {
    /// `value[key]`. Its operands are the value, the key, and what a tuple holds at that key.
    Index = Op::Index,
    Await = Op::Await,
    /// What `with value as name` binds.
    Enter,
    /// A method's parameter without an annotation, which takes that of the method it overrides.
    Inherited,
    /// `super(Class, value)`.
    Super,
    /// The type of a value for which a function has returned true.
    Guarded,
    /// A call that may be `typing.cast`. Its operands are the callee, the type, and the call's own result.
    Cast,
    /// What a `TypedDict` holds under a key. Its operands are the value and its attribute of that name.
    Keyed,
    /// The scope that `from module import *` takes its names from.
    Starred,
    /// The fixture that its operand names, seen from that name's scope.
    Fixture,
    /// What the fixture that its operand names gives.
    FixtureValue,
    /// The fixtures that a test gets without naming them.
    ImpliedFixtures,
}
