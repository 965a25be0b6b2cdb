//! The names and marks through which the front end speaks to the rules.

use graphify_facts::{Flags, Name, Space};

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

/// The space of a name that is called after a dot. No type has macros, so it finds the same as the last name of a path
/// does, and tells the two apart.
pub const METHOD: Space = Space::VALUE.with(Space::MACRO);

/// An impl for a reference.
pub const FOR_REFERENCE: Flags = Flags::own(0);
/// A method whose receiver is a `Pin`.
pub const PINNED: Flags = Flags::own(1);
/// A type parameter that stands for an associated type.
pub const ASSOCIATED: Flags = Flags::own(2);

/// The root of the crate.
pub const CRATE: Name = Name::fixed("crate");
/// The parent of a module.
pub const SUPER: Name = Name::fixed("super");
/// A crate by its name, whatever the scope calls so.
pub const EXTERN: Name = Name::fixed("extern");
pub const TRY: Name = Name::fixed("?");
pub const AWAIT: Name = Name::fixed("await");
pub const INDEX: Name = Name::fixed("[]");
/// `*value`, where the star may belong to a reference that is not recorded.
pub const STAR: Name = Name::fixed("*");
/// `**value`, which goes beyond such a reference, as `value[..]` does.
pub const DEREF: Name = Name::fixed("**");
/// What a method that the stubs leave out passes to a closure.
pub const CALLBACK: Name = Name::fixed("callback");
/// The call of an operator's method, and what the operator gives unless the repo defines that method.
pub const OPERATOR: Name = Name::fixed("operator");
/// A tuple, and how many of its items follow the wanted one.
pub const FROM_END: Name = Name::fixed("from end");
/// A type with a hole, as in `as *const _`, and the value that is cast to it.
pub const CAST: Name = Name::fixed("cast");
/// The one type of several values, each of which may tell a part of it.
pub const SAME: Name = Name::fixed("same");
/// A collection, and a call that puts something into it.
pub const FILLED: Name = Name::fixed("filled");
/// A pattern's path, the value that it matches, and the name of the field that is wanted.
pub const FIELD: Name = Name::fixed("field");
/// The path before a function's name, what is known of `Self` if that path is a trait, and the first argument.
pub const QUALIFIED: Name = Name::fixed("as");

/// What the specifier of a module asks for.
#[derive(Clone, Copy)]
pub enum Specifier<'t> {
    /// The first of these paths that exists, one on each line.
    File(&'t str),
    /// The manifest of the asker's package.
    Manifest,
    /// The library of the package in this folder.
    Package(&'t str),
    /// The dependency that a manifest around the asker gives in this setting.
    Inherited(&'t str),
}

impl<'t> Specifier<'t> {
    pub fn write(self) -> String {
        match self {
            Self::File(paths) => format!("file:{paths}"),
            Self::Manifest => "manifest:".to_owned(),
            Self::Package(folder) => format!("package:{folder}"),
            Self::Inherited(setting) => format!("inherited:{setting}"),
        }
    }

    pub fn read(text: &'t str) -> Option<Self> {
        match text.split_once(':')? {
            ("file", paths) => Some(Self::File(paths)),
            ("manifest", _) => Some(Self::Manifest),
            ("package", folder) => Some(Self::Package(folder)),
            ("inherited", setting) => Some(Self::Inherited(setting)),
            _ => None,
        }
    }
}

/// The setting that holds the path of a package's library. Only packages have it.
pub const LIBRARY_PATH: &str = "library";
/// The setting of a package whose imports start at the root of the crate, as they do in the 2015 edition.
pub const ROOTED_IMPORTS: &str = "rooted imports";
