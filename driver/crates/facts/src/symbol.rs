//! The words of the graph: nodes, relations and confidence.

use crate::{Facts, Kind, Param, Passing};
use bitcode::{Decode, Encode};

/// Identifies a definition within its file. It follows from scope, name and overload, so edits elsewhere keep it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub struct SymbolKey(pub u32);

impl SymbolKey {
    /// The file itself.
    pub const FILE: Self = Self(0);
}

/// A definition that gets a node. Lines are 1-based and inclusive.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub key: SymbolKey,
    /// The nearest symbol around this one. The file has none.
    pub parent: Option<SymbolKey>,
    pub name: String,
    /// The name with its owners, dotted in every language: `Flask.wsgi_app`.
    pub qualified: String,
    /// How many earlier symbols of the file have the same qualified name.
    pub overload: u32,
    pub kind: Kind,
    /// The line of the name.
    pub line: u32,
    pub start_line: u32,
    pub end_line: u32,
    pub signature: String,
    pub doc: String,
    /// It is a test, or exists only for tests.
    pub is_test: bool,
    pub test_role: Option<TestRole>,
    pub visibility: Visibility,
    /// How many arguments a call may give it. Only functions have one.
    pub arity: Option<Arity>,
}

/// What a test runner does with a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum TestRole {
    /// It runs it as one test.
    Case,
    /// It runs the tests in it: a class, a module or a file.
    Suite,
    /// It leaves it to the tests that ask for it or inherit from it, whatever its name.
    Fixture,
    /// It runs it around each test beside it.
    SetUp,
}

impl TestRole {
    /// Every role, at the index of its discriminant.
    pub const ALL: &[Self] = &[Self::Case, Self::Suite, Self::Fixture, Self::SetUp];
}

impl Symbol {
    /// The node of a route that is declared on `line`.
    pub fn route(key: SymbolKey, name: String, line: u32, is_test: bool) -> Self {
        Self {
            key,
            parent: Some(SymbolKey::FILE),
            qualified: name.clone(),
            name,
            overload: 0,
            kind: Kind::Route,
            line,
            start_line: line,
            end_line: line,
            signature: String::new(),
            doc: String::new(),
            is_test,
            visibility: Visibility::Exported,
            arity: None,
            test_role: None,
        }
    }
}

/// From how far away a definition can be named, the nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Visibility {
    /// Inside its own function or type, or for a top-level definition its own file.
    Private,
    /// Inside its package, by rule or by convention.
    Package,
    Exported,
}

impl Visibility {
    /// Every visibility, at the index of its discriminant.
    pub const ALL: &[Self] = &[Self::Private, Self::Package, Self::Exported];
}

/// The numbers of arguments that a parameter list takes, labelled ones included. A receiver is not one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arity {
    pub least: u8,
    /// `None` if it takes any number.
    pub most: Option<u8>,
}

impl Arity {
    pub fn of(params: &[Param]) -> Self {
        let required = params.iter().filter(|param| param.passing.is_required()).count();
        let is_variadic = params.iter().any(|param| matches!(param.passing, Passing::Rest | Passing::RestLabelled));
        let most = params.len().try_into().ok().filter(|_| !is_variadic);
        Self { least: required.try_into().unwrap_or(u8::MAX), most }
    }

    pub fn takes(self, count: usize) -> bool {
        count >= self.least.into() && self.most.is_none_or(|most| count <= most.into())
    }
}

/// Why a definition may run although no code calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
#[repr(u8)]
pub enum EntryPoint {
    /// The language's runtime calls it: `main`, `__eq__`.
    Runtime,
    /// A framework calls it by its name or its place: `clean_email` in a Django form.
    Convention,
    /// A decorator, annotation or attribute may hand it to a library.
    Decorated,
    /// Its type has a base from a library, which may declare and call a method of its name.
    LibraryOverride,
}

impl EntryPoint {
    /// Every reason, at the index of its discriminant.
    pub const ALL: &[Self] = &[Self::Runtime, Self::Convention, Self::Decorated, Self::LibraryOverride];
}

/// Something that a front end could not read. The rest of the file still counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub line: u32,
    pub message: String,
}

/// What a front end makes of one file.
#[derive(Debug)]
pub struct Extraction {
    pub facts: Facts,
    /// The file first, then its definitions in source order. A configuration file has none.
    pub symbols: Vec<Symbol>,
    pub problems: Vec<Problem>,
}

/// What an edge means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
#[repr(u8)]
pub enum Relation {
    Calls,
    Instantiates,
    /// Names a definition without calling it.
    References,
    /// From a file to a file or module.
    Imports,
    /// From a file to a definition that it imports by name.
    ImportsFrom,
    ReExports,
    Inherits,
    Implements,
    /// From a method to the base or interface method that it stands in for.
    Overrides,
    Contains,
    /// From a type to one of its methods.
    Method,
}

impl Relation {
    /// Every relation, at the index of its discriminant.
    pub const ALL: &[Self] = &[
        Self::Calls,
        Self::Instantiates,
        Self::References,
        Self::Imports,
        Self::ImportsFrom,
        Self::ReExports,
        Self::Inherits,
        Self::Implements,
        Self::Overrides,
        Self::Contains,
        Self::Method,
    ];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Calls => "calls",
            Self::Instantiates => "instantiates",
            Self::References => "references",
            Self::Imports => "imports",
            Self::ImportsFrom => "imports_from",
            Self::ReExports => "re_exports",
            Self::Inherits => "inherits",
            Self::Implements => "implements",
            Self::Overrides => "overrides",
            Self::Contains => "contains",
            Self::Method => "method",
        }
    }
}

/// What carries a call that a framework makes on the caller's behalf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
#[repr(u8)]
pub enum Through {
    Http,
    Event,
    Job,
    Injection,
}

impl Through {
    /// Every hand-over, at the index of its discriminant.
    pub const ALL: &[Self] = &[Self::Http, Self::Event, Self::Job, Self::Injection];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Http => "http",
            Self::Event => "event",
            Self::Job => "job",
            Self::Injection => "injection",
        }
    }
}

/// How an edge is known, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Confidence {
    /// Named through scope, imports or a declared type.
    Extracted,
    /// Deduced from an initialiser, a return type or a type argument.
    Inferred,
    /// Only the name matches. The resolver makes no such edge.
    Ambiguous,
}

impl Confidence {
    /// Every confidence, at the index of its discriminant.
    pub const ALL: &[Self] = &[Self::Extracted, Self::Inferred, Self::Ambiguous];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Extracted => "EXTRACTED",
            Self::Inferred => "INFERRED",
            Self::Ambiguous => "AMBIGUOUS",
        }
    }
}
