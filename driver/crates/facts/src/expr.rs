//! Expressions: how a value or a type follows from names.

use crate::{DefId, Name, Space};
use bitcode::{Decode, Encode};

/// An expression's place in its file. An expression refers only to earlier ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub struct ExprId(pub u32);

impl ExprId {
    /// Nothing is known, or nothing was written.
    pub const UNKNOWN: Self = Self(0);
    /// Null, or a value that never arrives. It drops out of unions.
    pub const NOTHING: Self = Self(1);

    pub fn is_known(self) -> bool {
        self != Self::UNKNOWN
    }
}

/// A run of rows in one of a file's tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encode, Decode)]
pub struct List {
    pub(crate) start: u32,
    pub(crate) len: u32,
}

impl List {
    pub(crate) fn append<T>(table: &mut Vec<T>, rows: impl IntoIterator<Item = T>) -> Self {
        let start = table.len();
        table.extend(rows);
        match table.len() - start {
            0 => Self::default(),
            len => Self { start: start as u32, len: len as u32 },
        }
    }

    pub(crate) fn of<T>(self, table: &[T]) -> &[T] {
        table.get(self.start as usize..self.start as usize + self.len as usize).unwrap_or_default()
    }

    pub fn len(self) -> usize {
        self.len as usize
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }
}

/// An argument of a call or of a generic type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Arg {
    /// The parameter's name where the source gives one, [`Name::SPREAD`], or [`Name::NONE`].
    pub label: Name,
    pub value: ExprId,
}

impl From<ExprId> for Arg {
    fn from(value: ExprId) -> Self {
        Self { label: Name::NONE, value }
    }
}

/// A value, described by where it comes from.
///
/// A written type is the expression for *a value of that type*: `Vec<Foo>` is an [`Expr::Instance`] of the name `Vec`,
/// a tuple type is an [`Expr::Tuple`], and a function type is the [`Expr::Def`] of an anonymous function with no
/// body. So an annotation, a cast and an initialiser can each stand for a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub enum Expr {
    Unknown,
    Nothing,
    /// A name, looked up from `scope` outwards.
    Name {
        scope: DefId,
        name: Name,
        space: Space,
    },
    Member {
        of: ExprId,
        name: Name,
        space: Space,
    },
    /// A member, in whichever space is asked of the entry that holds this.
    Import {
        from: ExprId,
        name: Name,
    },
    /// What the definition's name means: a function, a type, a variable or a module.
    Def(DefId),
    /// The module that the language finds for this row of the file's specifiers.
    Module(u32),
    /// A namespace that files share.
    Namespace(Name),
    /// A definition in the language's library stubs, whatever the file calls by that name.
    Builtin(Name),
    /// The receiver inside this type or extension.
    This(DefId),
    /// The same receiver, seen from the type's bases.
    Super(DefId),
    /// A parameter without a written type. It takes one from its function's context.
    Param {
        def: DefId,
        index: u32,
    },
    /// What the place of a closure or literal expects it to be.
    Context(DefId),
    /// The type that a call expects for one of its arguments.
    Expected {
        call: ExprId,
        index: u32,
    },
    /// A call, or a construction when the callee is a type. `type_args` is a list of items.
    Call {
        callee: ExprId,
        args: List,
        type_args: List,
    },
    /// A value of the type `of`, with these type arguments.
    Instance {
        of: ExprId,
        args: List,
    },
    /// The type of a value, itself used as a value.
    TypeOf(ExprId),
    Tuple(List),
    Union(List),
    Intersection(List),
    /// One position of a destructured value.
    Item {
        of: ExprId,
        index: u32,
    },
    /// What iterating over a value gives.
    Element(ExprId),
    /// A value that a test has shown to be a `to`.
    Narrow {
        value: ExprId,
        to: ExprId,
    },
    /// A value that a test has shown not to be a `without`.
    Exclude {
        value: ExprId,
        without: ExprId,
    },
    /// A place of the type `written` that was given `value`: the value's type if it is a narrower one.
    Assigned {
        written: ExprId,
        value: ExprId,
    },
    /// The first, unless nothing is known of it.
    Or(ExprId, ExprId),
    /// A piece of text, by its hash. [`crate::Facts::text`] spells it, if it was kept.
    Str(Name),
    /// Items: the parts of a text, as in `f"/users/{id}"` or `BASE + path`.
    Concat(List),
    /// The items of a list, or the labelled ones of a map, as they are written: `['prefix' => 'api']`.
    Record(List),
    /// A value of the type `ty` that comes from `source`, as `"/users"` is a `str` and that very text.
    ///
    /// Only a trace reads `source`. To all else the expression is `ty`: see [`crate::Facts::expr`].
    Sourced {
        ty: ExprId,
        source: ExprId,
    },
    /// An operation that the language's rules define, such as `await`, `?` or indexing. `operands` is a list of items.
    Op {
        op: Op,
        operands: List,
    },
}

/// What an [`Expr::Op`] does. The language's rules evaluate all of them; the core knows only those with a name here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub enum Op {
    /// The callee that the first operand names, found by a rule of the language's, such as argument-dependent look-up.
    LookUp,
    /// `await first`
    Await,
    /// `first[key]`
    Index,
    /// `require(first)`: what a module gives to the code that loads it.
    Require,
    /// One of the language's own, by its number there.
    Own(u8),
}
