//! The marks, operations and names on which the front end and the rules agree.

use graphify_facts::{Flags, Name, Space};

// Java's rules read the first four marks, on classes and lambdas of any language.
/// A class whose name also means its one instance.
pub const OBJECT: Flags = Flags::own(4);
/// A class inside which the instance of the class around it is out of reach.
pub const NESTED: Flags = Flags::own(5);
/// A lambda without a parameter list.
pub const IMPLICIT_IT: Flags = Flags::own(6);
pub const OVERRIDE: Flags = Flags::own(7);

/// A name that is called: a function, a class, or a property that can be invoked.
pub const CALLEE: Space = Space::VALUE.with(VARIABLE);
/// A name that is read: a property, an object, or a class or package before a dot.
pub const VARIABLE: Space = Space::FIELD.with(Space::TYPE);
/// A property that is assigned.
pub const TARGET: Space = Space::FIELD;

/// The member that holds a class's companion, whatever that is called.
pub const COMPANION: Name = Name::fixed("<companion>");

/// `[scope]`: the innermost receiver.
pub const THIS: Name = Name::fixed("this");
/// `[scope]`: the receiver that this very definition brings.
pub const RECEIVER: Name = Name::fixed("this@");
/// `[scope, parameter, outer]`: a lambda's implicit parameter, or the `it` around it if it has none.
pub const IT: Name = Name::fixed("it");
/// `[value, type]`: a value that a test has shown to be of the type.
pub const CAST: Name = Name::fixed("is");
/// The nearest type that all operands have.
pub const EITHER: Name = Name::fixed("either");
/// `[call]`: the function that an operator runs.
pub const CHOSEN: Name = Name::fixed("chosen");
/// `[call]`: the class or the function of the same name, whichever takes the arguments.
pub const CONSTRUCTED: Name = Name::fixed("constructed");
/// `[local, callee]`: a local variable if it can be invoked, or else the function that it does not hide.
pub const INVOKED: Name = Name::fixed("invoked");
/// `[qualifier]`: the receiver of a callable reference, where a class stands for its instances.
pub const UNBOUND: Name = Name::fixed("unbound");
/// `[member, context]`: the overload that a callable reference means.
pub const REFERENCED: Name = Name::fixed("::");
/// `[callable]`: what a function returns, a property holds or a class constructs.
pub const RESULT: Name = Name::fixed("result");
