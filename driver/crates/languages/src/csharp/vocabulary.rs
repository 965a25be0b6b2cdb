//! The spaces, marks, operations and stub names on which the front end and the rules agree.

use crate::shared::operations::operations;
use graphify_facts::{Flags, Name, Space};

/// The global namespace.
pub const FAMILY: Name = Name::fixed("dotnet");
/// The shared namespace of all extension methods, whatever they extend.
pub const EXTENSIONS: Name = FAMILY.child(Name::fixed("<extension methods>"));
/// Names a file's entries for the namespaces and classes whose extension methods it can call.
pub const VISIBLE: Name = Name::fixed("<visible>");

/// What can stand before an argument list: a method, or a field or property that holds a delegate.
pub const INVOKED: Space = Space::VALUE.with(Space::FIELD);
/// The space of a record's `Deconstruct`, which only a pattern asks for.
pub const IMPLIED: Space = Space::own(0);

/// A member written with `override`.
pub const OVERRIDE: Flags = Flags::own(0);
/// An extension method or property as it is used on a value. Its one bound is the type of that value.
pub const EXTENDS: Flags = Flags::own(1);
/// A member that is reached only through the interface that is its one bound.
pub const EXPLICIT: Flags = Flags::own(2);
/// A lambda whose body is a block that returns no value.
pub const GIVES_NOTHING: Flags = Flags::own(3);
/// A lambda that returns a value.
pub const GIVES_VALUE: Flags = Flags::own(4);
/// An anonymous method without a parameter list, which suits every delegate.
pub const ANY_ARITY: Flags = Flags::own(5);
/// A class that no other can derive from.
pub const SEALED: Flags = Flags::own(6);
/// A public method or property of a type's instances.
pub const PUBLIC: Flags = Flags::own(7);

pub const INDEXER: &str = "this[]";
pub const IMPLICIT_CONVERSION: &str = "implicit operator";
pub const ARRAY: &str = "Array`1";
pub const ENUMERABLE: &str = "IEnumerable`1";

/// The class that a keyword stands for.
pub fn class_of_keyword(keyword: &str) -> &'static str {
    match keyword {
        "bool" => "Boolean",
        "byte" => "Byte",
        "sbyte" => "SByte",
        "char" => "Char",
        "short" => "Int16",
        "ushort" => "UInt16",
        "int" => "Int32",
        "uint" => "UInt32",
        "long" => "Int64",
        "ulong" => "UInt64",
        "nint" => "IntPtr",
        "nuint" => "UIntPtr",
        "float" => "Single",
        "double" => "Double",
        "decimal" => "Decimal",
        "string" => "String",
        "void" => "Void",
        _ => "Object",
    }
}

operations! {
    /// `[name]`: a name in a using directive, which the directives beside it do not affect.
    DirectiveName,
    /// `[call, left, right]`: the result of an operator, where `call` is that of the left operand's own.
    Arithmetic,
    /// `[name, longer]`: the class of an attribute, which may be named with or without its `Attribute`.
    Attribute = graphify_facts::Op::LookUp,
    /// `[name]`: the class in the code-behind file of a Razor component.
    CodeBehind,
    /// `[call]`: the function that a call without a site runs.
    Chosen,
}
