//! The names and marks through which the front end speaks to the rules.

use crate::shared::operations::operations;
use graphify_facts::{Flags, Name, Op, Space};

pub const FAMILY: Name = Name::fixed("rust");

/// Under each path where a module's file may be, the `mod` item that would load it.
pub const CHILD_FILES: Name = FAMILY.child(Name::fixed("<child files>"));
/// The `macro_rules!` of all modules.
pub const MACROS: Name = FAMILY.child(Name::fixed("<macros>"));
/// The methods that traits declare.
pub const TRAIT_METHODS: Name = FAMILY.child(Name::fixed("<trait methods>"));
/// Under a trait's name, its impls for a bare type parameter.
pub const BLANKET_IMPLS: Name = FAMILY.child(Name::fixed("<blanket impls>"));
/// Under the name of a library that is not named after its package, the package's name.
pub const RENAMED_LIBRARIES: Name = FAMILY.child(Name::fixed("<renamed libraries>"));
/// Under a type's name, the other names that aliases and imports give it.
pub const ALIASES: Name = FAMILY.child(Name::fixed("<aliases>"));
/// A scope's glob imports once more, for the private names that they give when they lead to an ancestor.
pub const INNER_GLOB: Name = Name::fixed("<inner glob>");
/// A module has an entry under this for each type that has an inherent impl in it.
pub const IMPLEMENTED: Name = Name::fixed("<implemented>");
/// A file has an entry under this for each name that may bring a trait into one of its scopes. That of a glob
/// holds its source.
pub const IMPORTED: Name = Name::fixed("<imported>");
/// A type parameter has an entry under this for each bound that only one of its impl's methods asks for.
pub const METHOD_BOUNDS: Name = Name::fixed("<method bounds>");

/// The space of a name that is called after a dot. It finds the same as the last name of a path
/// does, and tells the two apart.
pub const METHOD: Space = Space::VALUE.with(Space::own(0));

/// An impl for a reference.
pub const FOR_REFERENCE: Flags = Flags::own(0);
/// A method whose receiver is a `Pin`.
pub const PINNED: Flags = Flags::own(1);
/// A type parameter that stands for an associated type.
pub const ASSOCIATED: Flags = Flags::own(2);

/// What the specifier of a module asks for.
#[derive(Clone, Copy)]
pub enum Specifier<'t> {
    /// The first of these paths that exists, one on each line.
    File(&'t str),
    /// The manifest of the asker's package.
    Manifest,
    /// The library of the package in this folder.
    Package(&'t str),
    /// The dependency that a manifest around the asker shares under this name.
    Workspace(&'t str),
    /// The package of this name, if a manifest around the asker patches it with a folder.
    Patched(&'t str),
}

impl<'t> Specifier<'t> {
    pub fn write(self) -> String {
        match self {
            Self::File(paths) => format!("file:{paths}"),
            Self::Manifest => "manifest:".to_owned(),
            Self::Package(folder) => format!("package:{folder}"),
            Self::Workspace(name) => format!("workspace:{name}"),
            Self::Patched(name) => format!("patched:{name}"),
        }
    }

    pub fn read(text: &'t str) -> Option<Self> {
        match text.split_once(':')? {
            ("file", paths) => Some(Self::File(paths)),
            ("manifest", _) => Some(Self::Manifest),
            ("package", folder) => Some(Self::Package(folder)),
            ("workspace", name) => Some(Self::Workspace(name)),
            ("patched", name) => Some(Self::Patched(name)),
            _ => None,
        }
    }
}

operations! {
    /// The root of the crate.
    Crate,
    /// The parent of a module.
    Super,
    /// A crate by its name, whatever the scope calls so.
    Extern,
    Try,
    Await = Op::Await,
    Index = Op::Index,
    /// `*value`, where the star may belong to a reference that is not recorded.
    Star,
    /// `**value`, which goes beyond such a reference, as `value[..]` does.
    Deref,
    /// What a method that the stubs leave out passes to a closure.
    Callback,
    /// The call of an operator's method, and what the operator gives unless the repo defines that method.
    Operator,
    /// A tuple, and how many of its items follow the wanted one.
    FromEnd,
    /// A type with a hole, as in `as *const _`, and the value that is cast to it.
    Cast,
    /// The one type of several values, each of which may tell a part of it.
    Same,
    /// A collection, and a call that puts something into it.
    Filled,
    /// A pattern's path, the value that it matches, and the name of the field that is wanted.
    Field,
    /// The path before a function's name, what is known of `Self` if that path is a trait, and the first argument.
    Qualified,
}
