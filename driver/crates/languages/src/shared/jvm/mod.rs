//! Packages and imports, for every language that runs on the JVM.
//!
//! A package is a shared namespace under one family, so the classes of each language are visible to the others. In
//! all of them, types are in [`Space::TYPE`], methods in [`Space::VALUE`] and fields in [`Space::FIELD`].

pub mod flags;
pub mod packaging;
pub mod repositories;
pub mod testing;

use super::casing::capitalised;
use crate::dialect::stubs;
use graphify_facts::{Builder, DefId, Entry, Expr, ExprId, Head, Kind, Name, Passing, Reach, Relation, Space};
use graphify_resolve::{Ask, Evaluator, Stubs, Ty, Unit};

/// The root of all packages, and the package of a file that declares none.
pub const FAMILY: Name = Name::fixed("jvm");

/// Asks for a type or a package, and takes a name that is nowhere defined for a library's package.
const PACKAGE: Space = Space::TYPE.with(Space::own(0));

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

/// The methods that the JVM and its collections call on any object.
pub const CALLED_BY_RUNTIME: &[&str] =
    &["toString", "equals", "hashCode", "finalize", "readObject", "writeObject", "readResolve", "writeReplace"];

/// The children of a property's name under which a Java class binds its getter and its setter.
pub const GETTER: Name = Name::fixed("<get>");
pub const SETTER: Name = Name::fixed("<set>");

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

/// The class that a dotted name means. `look_up` finds its first part, in the given space.
pub fn dotted_class<'s>(
    b: &mut Builder<'s>,
    parts: &[&str],
    look_up: impl FnOnce(&mut Builder<'s>, &str, Space) -> ExprId,
) -> ExprId {
    let space = |at: usize| if at + 1 == parts.len() { Space::TYPE } else { qualifier_space(parts[at]) };
    let first = parts.first().map_or(ExprId::UNKNOWN, |first| look_up(b, first, space(0)));
    (1..parts.len()).fold(first, |outer, at| b.member(outer, parts[at], space(at)))
}

/// Imports the last name of `path` as `alias`, in the given spaces.
pub fn import(b: &mut Builder<'_>, path: &[&str], alias: &str, space: Space, at: u32) {
    let Some((name, owner)) = path.split_last() else { return };
    uses(b, owner);
    let owner = qualified(b, owner);
    let value = b.imported(owner, name);
    b.bind(Entry { reach: Reach::Inside, ..b.entry(Name::of(alias), space, value) });
    b.site(Relation::ImportsFrom, value, at);
}

/// Imports every member of the package or class at `path`, in the given spaces.
pub fn import_all(b: &mut Builder<'_>, path: &[&str], space: Space, at: u32) {
    uses(b, path);
    let owner = qualified(b, path);
    b.bind(Entry { reach: Reach::Inside, ..b.entry(Name::GLOB, space, owner) });
    b.site(Relation::ImportsFrom, owner, at);
}

/// Three names tell one library from another: `org.springframework.data`. The JDK switches no framework on.
fn uses(b: &mut Builder<'_>, package: &[&str]) {
    if package.first() != Some(&"java") {
        b.uses(&package[..package.len().min(3)].join("."));
    }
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
        .or_else(|| STUBBED.contains(&package).then(|| library_class(ev, ask.name)).flatten())
        .unwrap_or(Ty::External(ask.name, &[]))
}

/// The stubs of Java's library, whose classes every language of the JVM uses.
pub fn library_stubs() -> Stubs {
    stubs!("library.java", "library.java.stubs")
}

pub fn library<'a>(ev: &Evaluator<'a>) -> Option<&'a Unit<'a>> {
    ev.stubs(library_stubs())
}

/// The class of this simple name in Java's stubs.
pub fn library_class<'a>(ev: &Evaluator<'a>, name: Name) -> Option<Ty<'a>> {
    ev.builtin(library(ev)?, name, Space::TYPE)
}

/// A member that the compiler generates, or the form in which another language sees one. Its edges end at `node`.
pub fn stand_in<'t>(
    b: &mut Builder<'_>,
    kind: Kind,
    node: Option<DefId>,
    params: impl IntoIterator<Item = (&'t str, ExprId, Passing)>,
    result: ExprId,
) -> ExprId {
    let def = b.open(Head::anonymous(kind, 0));
    b.def_mut(def).node = node;
    params.into_iter().for_each(|(name, ty, passing)| _ = b.param(name, ty, passing));
    b.typed(result);
    b.close()
}

/// What follows `prefix` in a name such as `getSize`.
fn after_prefix<'t>(name: &'t str, prefix: &str) -> Option<&'t str> {
    name.strip_prefix(prefix).filter(|rest| rest.starts_with(|first: char| !first.is_lowercase()))
}

/// The names of a property's getter and setter.
pub fn accessor_names(property: &str) -> (String, String) {
    match after_prefix(property, "is") {
        Some(rest) => (property.to_owned(), capitalised("set", rest)),
        None => (capitalised("get", property), capitalised("set", property)),
    }
}

/// If `method`, which is called `name`, is a getter or a setter, binds it as the property that Kotlin sees.
pub fn bind_as_property(b: &mut Builder<'_>, name: &str, method: DefId) {
    // `getURL` is `url`, and `getURLPath` is `urlPath`.
    let decapitalised = |rest: &str| {
        let capitals = rest.bytes().take_while(u8::is_ascii_uppercase).count();
        let (first, others) =
            rest.split_at(if capitals > 1 && capitals < rest.len() { capitals - 1 } else { capitals });
        first.to_ascii_lowercase() + others
    };
    let def = b.facts().def(method);
    let (key, ty, properties) =
        match (b.facts().params(def.params), after_prefix(name, "get"), after_prefix(name, "set")) {
            ([], Some(rest), _) => (GETTER, def.ty, vec![decapitalised(rest)]),
            ([], ..) if after_prefix(name, "is").is_some() => (GETTER, def.ty, vec![name.to_owned()]),
            ([value], _, Some(rest)) => (SETTER, value.ty, vec![decapitalised(rest), capitalised("is", rest)]),
            _ => return,
        };
    let property = stand_in(b, Kind::Property, Some(method), [], ty);
    properties.iter().for_each(|name| b.bind(b.entry(Name::of(name).child(key), Space::FIELD, property)));
}
