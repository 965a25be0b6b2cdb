//! Definitions. Each one is also the scope of what it contains.

use crate::{ExprId, List, Name, SymbolKey};
use bitcode::{Decode, Encode};
use bitflags::bitflags;

/// A definition's place in its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub struct DefId(pub u32);

impl DefId {
    /// The file itself.
    pub const FILE: Self = Self(0);
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident = $word:literal,)*) => {
        /// What sort of thing a definition is.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encode, Decode)]
        #[repr(u8)]
        pub enum Kind {
            #[default]
            $($(#[$doc])* $kind,)*
        }

        impl Kind {
            /// Every kind, at the index of its discriminant.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$kind => $word,)*
                }
            }
        }
    };
}

kinds! {
    File = "file",
    /// A module written inside a file.
    Module = "module",
    /// One file's part of a namespace that files share.
    Namespace = "namespace",
    Class = "class",
    Struct = "struct",
    Enum = "enum",
    Interface = "interface",
    Trait = "trait",
    Alias = "type",
    TypeParam = "type_parameter",
    /// A block that adds members or bases to a type defined elsewhere.
    Extension = "extension",
    Function = "function",
    Method = "method",
    Constructor = "constructor",
    Macro = "macro",
    /// An enum's case that is called to make a value.
    Variant = "variant",
    /// A member that is read like a field and runs code.
    Property = "property",
    Field = "field",
    Variable = "variable",
    Constant = "constant",
    /// A URL that a framework serves, such as `POST /owners/{id}`. No file defines one: it is put together from ports.
    Route = "route",
}

impl Kind {
    /// A type that has members of its own.
    pub const fn is_type(self) -> bool {
        matches!(self, Self::Class | Self::Struct | Self::Enum | Self::Interface | Self::Trait)
    }

    /// A scope whose functions are methods.
    pub const fn has_members(self) -> bool {
        self.is_type() || matches!(self, Self::Extension)
    }

    pub const fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Constructor | Self::Macro | Self::Variant)
    }

    /// A definition whose name stands for the value that it holds.
    pub const fn holds_value(self) -> bool {
        matches!(self, Self::Property | Self::Field | Self::Variable | Self::Constant)
    }
}

/// A set of marks on a definition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encode, Decode)]
pub struct Flags(u32);

bitflags! {
    impl Flags: u32 {
        /// It gets no node. Calls in its body belong to the definition around it.
        const HIDDEN = 1;
        /// A prototype or forward declaration. Look-ups prefer the real definition.
        const DECLARATION = 1 << 1;
        /// A member of the type rather than of its instances.
        const STATIC = 1 << 2;
        const ABSTRACT = 1 << 3;
        /// A member that only its own type can use, and that no subtype overrides.
        const PRIVATE = 1 << 4;
        /// A method that takes its receiver as an extra first argument when it is called through its type.
        const RECEIVER = 1 << 5;
        /// One part of a type that can be declared in several places.
        const OPEN = 1 << 6;
        /// It exists for tests, as does everything inside it.
        const TEST = 1 << 7;
        /// Other packages cannot use it, or are not meant to: `pub(crate) fn`, `internal class`, `def _parse`.
        const INTERNAL = 1 << 8;
        /// The runtime calls it, though no code names it: `main`, `init`, `__eq__`, `#[no_mangle]`.
        const ENTRY = 1 << 9;
        /// An annotation makes it a test: `@Test`, `#[test]`, `[Fact]`.
        const TEST_CASE = 1 << 14;
        /// An annotation makes a runner call it around the tests beside it: `@BeforeEach`.
        const SET_UP = 1 << 15;
        /// The marks of [`Flags::own`].
        const _ = !0 << 16;
    }
}

impl Flags {
    pub const NONE: Self = Self::empty();

    /// One of sixteen marks whose meaning is the language's own.
    pub const fn own(index: u8) -> Self {
        assert!(index < 16);
        Self(1 << (16 + index))
    }

    pub const fn has(self, flag: Self) -> bool {
        self.intersects(flag)
    }

    /// These marks if `condition` holds, else none.
    pub const fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

/// How a parameter takes its argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub enum Passing {
    Required,
    Optional,
    /// It takes all remaining positional arguments. Its type is that of one of them.
    Rest,
    /// It takes an argument by label only, or none.
    Labelled,
    /// It must be given an argument, and by label: `def save(*, table)`.
    RequiredLabelled,
    /// It takes all remaining labelled arguments.
    RestLabelled,
}

impl Passing {
    pub const fn is_required(self) -> bool {
        matches!(self, Self::Required | Self::RequiredLabelled)
    }
}

/// A parameter. A method's receiver is not one.
#[derive(Clone, Copy, Debug, Encode, Decode)]
pub struct Param {
    /// What a labelled argument calls it.
    pub name: Name,
    pub ty: ExprId,
    pub passing: Passing,
    /// What it holds when a call leaves it out, if the front end says.
    pub default: ExprId,
    /// Items: its annotations, as in [`Def::decorators`].
    pub decorators: List,
}

#[derive(Clone, Copy, Debug, Default, Encode, Decode)]
pub struct Def {
    /// For an extension, the name of the type that it extends.
    pub name: Name,
    pub kind: Kind,
    pub flags: Flags,
    pub parent: DefId,
    pub key: SymbolKey,
    /// The definition whose node stands for this one: itself, the implementation of an overload signature, or none.
    pub node: Option<DefId>,
    /// The line of the name. It is the only position here, and no other file may read it.
    pub line: u32,
    /// The shared namespace into which this scope's entries are published, if any.
    pub shared: Name,
    /// Items: the type parameters, in order.
    pub generics: List,
    pub params: List,
    /// Items: values of the base types, or of a type parameter's bounds.
    pub bases: List,
    /// Items: its decorators, annotations or attributes, in source order. Each is a name, or a call of one.
    pub decorators: List,
    /// The written type: what a function returns, a variable holds, an alias means, an extension extends, or a type
    /// parameter defaults to.
    pub ty: ExprId,
    /// What the body returns or the initialiser gives. It is used when no type is written.
    pub inferred: ExprId,
    /// What the surrounding code expects this function or literal to be.
    pub context: ExprId,
    pub(crate) entries: List,
}
