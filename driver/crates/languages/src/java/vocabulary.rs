//! The marks, operations and stub names on which the front end and the rules agree.

use crate::shared::operations::operations;
use graphify_facts::Name;

pub const ARRAY: &str = "$Array";
pub const OBJECT: &str = "Object";
pub const STRING: &str = "String";

/// The primitive types. The numeric ones are in the order in which they widen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Primitive {
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
}

/// Each primitive with its class in the stubs, which is its keyword after a `$`, and its wrapper class.
const PRIMITIVES: [(Primitive, Name, Name); 8] = [
    (Primitive::Boolean, Name::fixed("$boolean"), Name::fixed("Boolean")),
    (Primitive::Byte, Name::fixed("$byte"), Name::fixed("Byte")),
    (Primitive::Short, Name::fixed("$short"), Name::fixed("Short")),
    (Primitive::Char, Name::fixed("$char"), Name::fixed("Character")),
    (Primitive::Int, Name::fixed("$int"), Name::fixed("Integer")),
    (Primitive::Long, Name::fixed("$long"), Name::fixed("Long")),
    (Primitive::Float, Name::fixed("$float"), Name::fixed("Float")),
    (Primitive::Double, Name::fixed("$double"), Name::fixed("Double")),
];
pub const VOID: &str = "$void";

impl Primitive {
    pub fn of_keyword(keyword: &str) -> Option<Self> {
        let keywords = ["boolean", "byte", "short", "char", "int", "long", "float", "double"];
        keywords.iter().position(|&known| known == keyword).map(|at| PRIMITIVES[at].0)
    }

    pub fn of_class(class: Name) -> Option<Self> {
        PRIMITIVES.iter().find(|row| row.1 == class).map(|row| row.0)
    }

    pub fn of_wrapper(class: Name) -> Option<Self> {
        PRIMITIVES.iter().find(|row| row.2 == class).map(|row| row.0)
    }

    pub fn class(self) -> Name {
        PRIMITIVES[self as usize].1
    }

    pub fn wrapper(self) -> Name {
        PRIMITIVES[self as usize].2
    }

    pub fn widens_to(self, other: Self) -> bool {
        self == other || (self < other && self != Self::Boolean && other != Self::Char)
    }
}

operations! {
    /// The operands' promoted numeric type.
    Arithmetic,
    /// A string if any operand is one, else as [`Operation::Arithmetic`].
    Plus,
    /// The nearest type that all operands have.
    Either,
    /// `[type, call]`: a construction whose type arguments are left to inference.
    Diamond,
    /// `[function]`: what a function or a functional interface returns.
    Result,
    /// `[member, context]`: the overload that a method reference means.
    Referenced,
    /// `[expected, call, context]`: what a call expects of an argument, given what its own place expects of it.
    Targeted,
}
