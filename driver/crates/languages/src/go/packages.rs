//! Names in packages, and the files that an import reaches.

use super::constraints::{EVERYWHERE, Platforms};
use super::modules::stubbed;
use super::vocabulary::{DOT_IMPORTS, FILES, UNNAMED_IMPORTS};
use graphify_facts::{Entry, Expr, ExprId, Name, Relation};
use graphify_resolve::{Ask, Decl, Edges, Evaluator, Ty, Unit};

/// The namespace of a file's package.
pub fn package_of<'a>(unit: &'a Unit<'a>) -> Name {
    match unit.expr(unit.root().def().ty) {
        Expr::Namespace(package) => package,
        _ => Name::NONE,
    }
}

/// The definition that an expression names directly.
pub fn defined<'a>(unit: &'a Unit<'a>, expr: ExprId) -> Option<Decl<'a>> {
    match unit.expr(expr) {
        Expr::Def(id) => Some(unit.decl(id)),
        _ => None,
    }
}

/// What a name means that its own file does not declare.
pub fn global<'a>(ev: &Evaluator<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let (unit, root) = (ask.unit, ask.unit.root());
    let import = |entry: &Entry| {
        let import = defined(unit, entry.value)?;
        let package = ev.value(unit, import.def().ty);
        let name = if let Ty::Module(file) = package { file.name() } else { import.name() };
        (name == ask.name).then_some(package)
    };
    let dotted = |entry: &Entry| declared(ev, ev.value(unit, entry.value), ask);
    // A package is nearly always named after its path, which spares trying every import.
    let mut imports = [UNNAMED_IMPORTS.child(ask.name), UNNAMED_IMPORTS].into_iter().flat_map(|key| root.entries(key));
    declared(ev, Ty::Module(root), ask)
        .or_else(|| imports.find_map(import))
        .or_else(|| declared(ev, Ty::Namespace(stubbed("builtin")), ask))
        .or_else(|| root.entries(DOT_IMPORTS).iter().find_map(dotted))
}

/// What a package of the repo or of the stubs declares under a name.
pub fn declared<'a>(ev: &Evaluator<'a>, package: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let found = match package {
        Ty::Module(file) => published(ev, package_of(file.unit), file.is_stub(), ask),
        Ty::Namespace(package) => published(ev, package, true, ask),
        _ => return None,
    };
    ev.combine(found.into_iter().map(|decl| ev.meaning(decl)))
}

/// The definitions published under a name. Of twins, those count that can be built together with the asker.
pub fn published<'a>(ev: &Evaluator<'a>, namespace: Name, in_library: bool, ask: Ask<'a>) -> Vec<Decl<'a>> {
    let mut found = all_published(ev, namespace, in_library, ask);
    if found.len() > 1 {
        let wanted = platforms(ev, ask.unit);
        let tests: [&dyn Fn(&Decl<'a>) -> bool; 2] =
            [&|decl| platforms(ev, decl.unit) & wanted != 0, &|decl| decl.unit.file == ask.unit.file];
        for test in tests {
            if found.iter().any(test) {
                found.retain(test);
            }
        }
    }
    found
}

pub fn all_published<'a>(ev: &Evaluator<'a>, namespace: Name, in_library: bool, ask: Ask<'a>) -> Vec<Decl<'a>> {
    if !in_library {
        let entries = ev.shared_entries(namespace, ask).into_iter();
        return entries.filter_map(|(unit, entry)| defined(unit, entry.value)).collect();
    }
    let Some(library) = ev.library(ask.unit) else { return Vec::new() };
    let entries = library.shared(namespace, ask.name).iter().filter(|entry| entry.space.meets(ask.space));
    entries.filter_map(|entry| defined(library, entry.value)).collect()
}

fn platforms(ev: &Evaluator<'_>, unit: &Unit<'_>) -> Platforms {
    unit.file.and_then(|file| ev.files.manifest(file)).unwrap_or(EVERYWHERE)
}

/// Adds an edge from the file of `import` to each file of the package that it names.
pub fn import_edges<'a>(ev: &Evaluator<'a>, import: Decl<'a>, edges: &mut Edges) {
    let Ty::Module(first) = ev.value(import.unit, import.def().ty) else { return };
    for unit in ev.files.publishers(package_of(first.unit), FILES).into_iter().filter_map(|file| ev.unit(file)) {
        edges.add(import.unit.root(), Relation::Imports, unit.root(), false, import.def().line);
    }
}
