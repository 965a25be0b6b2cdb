//! The marks, operations and names on which the front end and the rules agree.

use crate::shared::operations::operations;
use graphify_facts::{Name, Space};

/// A name that is called: a function, a class, or a property that can be invoked.
pub const CALLEE: Space = Space::VALUE.with(VARIABLE);
/// A name that is read: a property, an object, or a class or package before a dot.
pub const VARIABLE: Space = Space::FIELD.with(Space::TYPE);
/// A property that is assigned.
pub const TARGET: Space = Space::FIELD;

/// The member that holds a class's companion, whatever that is called.
pub const COMPANION: Name = Name::fixed("<companion>");

operations! {
    after crate::java::Operation;
    /// `[scope]`: the innermost receiver.
    This,
    /// `[scope]`: the receiver that this very definition brings.
    Receiver,
    /// `[scope, parameter, outer]`: a lambda's implicit parameter, or the `it` around it if it has none.
    It,
    /// `[value, type]`: a value that a test has shown to be of the type.
    Cast,
    /// The nearest type that all operands have.
    Either,
    /// `[call]`: the function that an operator runs.
    Chosen,
    /// `[call]`: the class or the function of the same name, whichever takes the arguments.
    Constructed,
    /// `[local, callee]`: a local variable if it can be invoked, or else the function that it does not hide.
    Invoked,
    /// `[qualifier]`: the receiver of a callable reference, where a class stands for its instances.
    Unbound,
    /// `[member, context]`: the overload that a callable reference means.
    Referenced,
    /// `[callable]`: what a function returns, a property holds or a class constructs.
    Result,
    /// `[name]`: the value that a name means, which for a class is its companion.
    Object,
}
