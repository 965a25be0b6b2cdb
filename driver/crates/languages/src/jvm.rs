//! Packages and imports, for every language that runs on the JVM.
//!
//! A package is a shared namespace under one family, so the classes of each language are visible to the others. In
//! all of them, types are in [`Space::TYPE`], methods in [`Space::VALUE`] and fields in [`Space::FIELD`].

use graphify_facts::{Builder, Entry, Expr, ExprId, Name, Reach, Relation, Space};
use graphify_resolve::{Ask, Evaluator, Ty};

/// The root of all packages, and the package of a file that declares none.
pub const FAMILY: Name = Name::fixed("jvm");

/// Asks for a type or a package, and takes a name that is nowhere defined for a library's package.
const PACKAGE: Space = Space::TYPE.with(Space::MACRO);

const JAVA: Name = FAMILY.child(Name::fixed("java"));
const UTIL: Name = JAVA.child(Name::fixed("util"));
const LANG: Name = JAVA.child(Name::fixed("lang"));
const NIO: Name = JAVA.child(Name::fixed("nio"));
const CONCURRENT: Name = UTIL.child(Name::fixed("concurrent"));

/// The packages whose classes the stubs describe. The stubs themselves are one flat scope.
const STUBBED: &[Name] = &[
    JAVA,
    JAVA.child(Name::fixed("io")),
    JAVA.child(Name::fixed("security")),
    LANG,
    LANG.child(Name::fixed("ref")),
    LANG.child(Name::fixed("reflect")),
    NIO,
    NIO.child(Name::fixed("file")),
    UTIL,
    UTIL.child(Name::fixed("function")),
    UTIL.child(Name::fixed("stream")),
    CONCURRENT,
    CONCURRENT.child(Name::fixed("atomic")),
];

/// Makes what the file defines from here on a part of the package with this path.
pub fn enter_package(b: &mut Builder<'_>, path: &[&str]) {
    let package = b.publish_path(FAMILY, path.iter().copied());
    b.share(package);
}

/// The package or class that a fully qualified name means.
pub fn qualified(b: &mut Builder<'_>, path: &[&str]) -> ExprId {
    let root = b.intern(Expr::Namespace(FAMILY));
    path.iter().fold(root, |outer, part| b.member(outer, part, qualifier_space(part)))
}

/// The space of a name that qualifies a type. Only its case tells a library's package from its class.
pub fn qualifier_space(name: &str) -> Space {
    if name.starts_with(char::is_lowercase) { PACKAGE } else { Space::TYPE }
}

/// Imports the last name of `path` as `alias`, in the given spaces.
pub fn import(b: &mut Builder<'_>, path: &[&str], alias: &str, space: Space, at: u32) {
    let Some((name, owner)) = path.split_last() else { return };
    let owner = qualified(b, owner);
    let value = b.imported(owner, name);
    b.bind(Entry { reach: Reach::Inside, ..b.entry(Name::of(alias), space, value) });
    b.site(Relation::ImportsFrom, value, at);
}

/// Imports every member of the package or class at `path`, in the given spaces.
pub fn import_all(b: &mut Builder<'_>, path: &[&str], space: Space, at: u32) {
    let owner = qualified(b, path);
    b.bind(Entry { reach: Reach::Inside, ..b.entry(Name::GLOB, space, owner) });
    b.site(Relation::ImportsFrom, owner, at);
}

/// The outermost package of this name, if there is one.
pub fn root_package<'a>(ev: &Evaluator<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
    let package = FAMILY.child(name);
    (space == PACKAGE || package == JAVA || ev.files.exists(package)).then_some(Ty::Namespace(package))
}

/// A member of a package. Libraries can add to any package, so what the repo lacks is theirs.
pub fn package_member<'a>(ev: &Evaluator<'a>, package: Name, ask: Ask<'a>) -> Ty<'a> {
    let inner = package.child(ask.name);
    ev.in_namespace(package, ask)
        .or_else(|| (ask.space == PACKAGE || STUBBED.contains(&inner)).then_some(Ty::Namespace(inner)))
        .or_else(|| STUBBED.contains(&package).then(|| ev.builtin(ask.unit, ask.name, Space::TYPE)).flatten())
        .unwrap_or(Ty::External(ask.name, &[]))
}
