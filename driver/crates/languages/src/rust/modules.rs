//! The module tree, other crates, and the macros that are in scope without an import.

use super::MANIFEST;
use super::manifest::Manifest;
use super::vocabulary::{CHILD_FILES, INNER_GLOB, MACROS, RENAMED_LIBRARIES, Specifier};
use crate::shared::paths;
use graphify_facts::{Expr, Kind, Name, Space};
use graphify_resolve::{Ask, Decl, Evaluator, FileId, Files, Located, Ty, Unit};

const STANDARD_CRATES: [Name; 3] = [Name::fixed("std"), Name::fixed("core"), Name::fixed("alloc")];
/// Modules can load each other in a circle, in code that does not compile.
const MAX_MODULE_DEPTH: usize = 32;

pub fn locate(files: Files<'_>, from: &str, specifier: Specifier<'_>) -> Located {
    let manifest = |folder: &str| files.file(&paths::join(folder, MANIFEST)?);
    let read = |file| files.manifest::<Manifest>(file);
    let library = |folder: &str| files.file(&read(manifest(folder)?)?.package?.library);
    let sibling = |name| library(super::packaging::sibling(files, name)?);
    let mut manifests = paths::ancestors(from).filter_map(manifest);
    let is_package = |&file: &FileId| read(file).is_some_and(|manifest| manifest.package.is_some());
    let (found, otherwise) = match specifier {
        Specifier::File(candidates) => (candidates.lines().find_map(|path| files.file(path)), Located::Missing),
        Specifier::Manifest => (manifests.find(is_package), Located::Missing),
        Specifier::Package(folder) => (library(folder), Located::External),
        Specifier::Workspace(name) => (
            manifests
                .find_map(|file| read(file)?.shared.remove(name))
                .and_then(|home| library(&home))
                .or_else(|| sibling(name)),
            Located::External,
        ),
        Specifier::Patched(name) => (
            manifests
                .find_map(|file| read(file)?.patches.remove(name))
                .and_then(|home| library(&home))
                .or_else(|| sibling(name)),
            Located::External,
        ),
    };
    found.map_or(otherwise, Located::File)
}

fn module_around(decl: Decl<'_>) -> Option<Decl<'_>> {
    decl.outwards().find(|around| matches!(around.kind(), Kind::Module | Kind::File))
}

pub fn parent<'a>(ev: &Evaluator<'a>, module: Decl<'a>) -> Option<Decl<'a>> {
    if let Some(around) = module.parent() {
        return module_around(around);
    }
    let key = Name::of(module.unit.path);
    let mut claimants = ev.files.publishers(CHILD_FILES, key).into_iter().filter_map(|file| ev.unit(file));
    let declared = claimants.find_map(|unit| {
        let loads =
            unit.shared(CHILD_FILES, key).iter().find(|entry| ev.value(unit, entry.value) == Ty::Module(module));
        module_around(unit.decl(loads?.scope))
    });
    declared.or_else(|| conventional_parent(ev, module.unit.path))
}

/// The parent that a file's place suggests, for one that a macro declares.
fn conventional_parent<'a>(ev: &Evaluator<'a>, path: &str) -> Option<Decl<'a>> {
    let folder = match paths::stem(path) {
        "lib" | "main" | "build" => return None,
        "mod" => paths::parent(paths::parent(path)),
        _ => paths::parent(path),
    };
    let inside = ["mod.rs", "lib.rs", "main.rs"].into_iter().filter_map(|name| paths::join(folder, name));
    let file = inside.chain([format!("{folder}.rs")]).find_map(|path| ev.files.file(&path))?;
    Some(ev.unit(file)?.root())
}

/// A module and its ancestors.
fn lineage<'e, 'a>(ev: &'e Evaluator<'a>, module: Decl<'a>) -> impl Iterator<Item = Decl<'a>> + use<'e, 'a> {
    std::iter::successors(Some(module), |&module| parent(ev, module)).take(MAX_MODULE_DEPTH)
}

pub fn crate_root<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>) -> Decl<'a> {
    lineage(ev, unit.root()).last().unwrap_or(unit.root())
}

/// A private name of an ancestor, which a glob import such as `use super::*` brings into `scope`.
pub fn inherited<'a>(ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
    let mut importer = scope;
    for _ in 0..MAX_MODULE_DEPTH {
        let module = module_around(importer)?;
        let scopes = importer.outwards().take_while(|&around| around != module).chain([module]);
        let globs = scopes.flat_map(|around| around.entries(INNER_GLOB));
        let sources: Vec<_> = globs.map(|glob| ev.apart(|| ev.value(module.unit, glob.value))).collect();
        if !sources.iter().any(|source| matches!(source, Ty::Module(_))) {
            return None;
        }
        let mut imported = lineage(ev, module).skip(1).filter(|&ancestor| sources.contains(&Ty::Module(ancestor)));
        importer = imported.next()?;
        let found = std::iter::once(importer).chain(imported).find_map(|ancestor| ev.in_scope(ancestor, name, space));
        if found.is_some() {
            return found;
        }
    }
    None
}

/// What a name means at the start of a path, when no module binds it.
pub fn extern_crate<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
    if STANDARD_CRATES.contains(&name) {
        return Some(Ty::Library(name));
    }
    let Ty::Module(manifest) = ev.module(unit, &Specifier::Manifest.write()) else { return None };
    let package_of_library = || {
        let renamed = ev.shared_entries(RENAMED_LIBRARIES, Ask { unit, name, space });
        renamed.into_iter().find_map(|(unit, entry)| match unit.expr(entry.value) {
            Expr::Str(package) => ev.exported(manifest, package, space),
            _ => None,
        })
    };
    let from_root = || {
        ev.files.manifest::<Manifest>(manifest.unit.file?)?.package.filter(|package| package.has_rooted_imports)?;
        let root = crate_root(ev, unit);
        (root != unit.root()).then(|| ev.in_scope(root, name, space))?
    };
    ev.exported(manifest, name, space).or_else(package_of_library).or_else(from_root)
}

/// A `macro_rules!` of the crate whose root is `root`, or of one that it loads with `#[macro_use]`.
pub fn macro_of<'a>(ev: &Evaluator<'a>, root: impl Fn() -> Decl<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let defined = ev.shared_entries(MACROS, ask);
    if defined.is_empty() {
        return None;
    }
    let of_crate = |root: Decl<'a>| {
        let own = defined.iter().filter(|(unit, _)| crate_root(ev, unit) == root);
        ev.combine(own.map(|(unit, entry)| ev.value(unit, entry.value)))
    };
    let root = root();
    of_crate(root).or_else(|| {
        root.unit.shared(MACROS, Name::GLOB).iter().find_map(|entry| match ev.value(root.unit, entry.value) {
            Ty::Module(other) => of_crate(other),
            _ => None,
        })
    })
}
