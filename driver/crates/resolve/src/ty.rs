//! What the evaluator knows of a value.

use crate::Decl;
use graphify_facts::Name;
use std::fmt;

/// What type parameters stand for. A type's own definition stands for its receiver.
pub type Env<'a> = &'a [(Decl<'a>, Ty<'a>)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ty<'a> {
    Unknown,
    /// Null, or a value that never arrives.
    Nothing,
    /// Something outside the repo, by the last name that led to it, with its type arguments.
    External(Name, &'a [Ty<'a>]),
    /// A path into the language's own library. Its members are looked for in the stubs.
    Library(Name),
    /// Plain data from a library, as `json.loads(text)` gives. So is all that comes of it: none of it is the repo's.
    Opaque,
    /// A piece of text, as a literal type or as the name that an operation asks for.
    Literal(Name),
    /// A value of a type. Type arguments that are left out or unknown stand for themselves.
    Instance(Decl<'a>, &'a [Ty<'a>]),
    /// The type of such a value, as a class name means it.
    Type(&'a Ty<'a>),
    Module(Decl<'a>),
    Namespace(Name),
    /// The functions or variables that a name found, or a closure. [`crate::Evaluator::read`] reads the variables.
    Defs(&'a [Candidate<'a>]),
    /// A value of a type parameter, or the receiver within a type.
    Var(Decl<'a>),
    /// A value of an associated type, of a type that is not known yet.
    Assoc(&'a Ty<'a>, Name),
    /// The receiver within this type or extension, seen from its bases.
    Super(Decl<'a>),
    Tuple(&'a [Ty<'a>]),
    Union(&'a [Ty<'a>]),
    Intersection(&'a [Ty<'a>]),
}

/// A function or variable, with what is known from the way that it was reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate<'a> {
    pub decl: Decl<'a>,
    pub env: Env<'a>,
    /// It was reached through a type rather than through a value.
    pub through_type: bool,
}

impl<'a> Candidate<'a> {
    /// A function or variable of which nothing more is known.
    pub fn plain(decl: Decl<'a>) -> Self {
        Self { decl, env: &[], through_type: false }
    }
}

impl<'a> Ty<'a> {
    /// Something outside the repo, of which nothing more is known.
    pub const OUTSIDE: Self = Self::External(Name::NONE, &[]);

    /// Whether this says anything about a value.
    pub fn is_known(self) -> bool {
        !matches!(self, Self::Unknown | Self::Nothing)
    }

    /// The definition of the type that this is a value of.
    pub fn class(self) -> Option<Decl<'a>> {
        match self {
            Self::Instance(decl, _) => Some(decl),
            Self::Var(decl) if decl.kind().is_type() => Some(decl),
            _ => None,
        }
    }

    /// Whether this is a value of the library type `name`.
    pub fn is_stub(self, name: &str) -> bool {
        self.class().is_some_and(|class| class.is_stub() && class.name() == Name::of(name))
    }

    /// The types directly inside this one.
    pub fn parts(self) -> &'a [Self] {
        match self {
            Self::External(_, parts) | Self::Instance(_, parts) => parts,
            Self::Tuple(parts) | Self::Union(parts) | Self::Intersection(parts) => parts,
            Self::Type(inner) | Self::Assoc(inner, _) => std::slice::from_ref(inner),
            _ => &[],
        }
    }

    /// The members of a union, or else this alone.
    pub fn alternatives(&self) -> &[Self] {
        match self {
            Self::Union(alternatives) => alternatives,
            _ => std::slice::from_ref(self),
        }
    }

    /// Whether neither this nor anything inside it can be a thing of the repo's.
    pub fn is_foreign(self) -> bool {
        let is_outside = match self {
            Self::Instance(decl, _) => decl.is_library(),
            Self::Nothing | Self::External(..) | Self::Library(_) | Self::Opaque | Self::Literal(_) => true,
            Self::Type(_) | Self::Tuple(_) | Self::Union(_) | Self::Intersection(_) => true,
            _ => false,
        };
        is_outside && self.parts().iter().all(|part| part.is_foreign())
    }

    /// Whether a substitution could change it.
    pub(crate) fn is_generic(self) -> bool {
        match self {
            Self::Var(_) | Self::Defs(_) => true,
            _ => self.parts().iter().any(|part| part.is_generic()),
        }
    }

    /// Whether it has at most `budget` parts, which are taken from the budget.
    pub(crate) fn fits(self, budget: &mut u32) -> bool {
        let Some(rest) = budget.checked_sub(1) else { return false };
        *budget = rest;
        match self {
            Self::Defs([first, ..]) => first.env.iter().all(|(_, ty)| ty.fits(budget)),
            _ => self.parts().iter().all(|part| part.fits(budget)),
        }
    }
}

impl fmt::Display for Ty<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |parts: &[Self], between| parts.iter().map(Self::to_string).collect::<Vec<_>>().join(between);
        match *self {
            Self::Unknown => write!(out, "unknown"),
            Self::Nothing => write!(out, "nothing"),
            Self::Opaque => write!(out, "a library's plain data"),
            Self::External(Name::NONE, _) => write!(out, "a library's value"),
            Self::External(name, _) | Self::Library(name) => write!(out, "a library's {name}"),
            Self::Literal(text) => write!(out, "the text {text}"),
            Self::Instance(decl, []) | Self::Var(decl) => write!(out, "a value of {decl:?}"),
            Self::Instance(decl, args) => write!(out, "a value of {decl:?} with <{}>", list(args, ", ")),
            Self::Type(value) if let Some(class) = value.class() => write!(out, "{class:?}"),
            Self::Type(value) => write!(out, "the type of {value}"),
            Self::Module(module) => write!(out, "the module {}", module.unit.path),
            Self::Namespace(_) => write!(out, "a namespace"),
            Self::Defs(defs) => {
                out.write_str(&defs.iter().map(|it| format!("{:?}", it.decl)).collect::<Vec<_>>().join(" or "))
            }
            Self::Assoc(of, name) => write!(out, "the {name} of {of}"),
            Self::Super(decl) => write!(out, "the bases of {decl:?}"),
            Self::Tuple(items) => write!(out, "({})", list(items, ", ")),
            Self::Union(parts) => out.write_str(&list(parts, " or ")),
            Self::Intersection(parts) => out.write_str(&list(parts, " and ")),
        }
    }
}
