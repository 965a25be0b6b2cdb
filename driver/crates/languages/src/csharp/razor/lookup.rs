//! What a template sees without naming it, and how a component is found.

use super::super::namespaces::folders;
use super::super::vocabulary::FAMILY;
use super::{is_component, is_razor};
use crate::shared::paths;
use graphify_facts::{Name, Space};
use graphify_resolve::{Ask, Evaluator, Ty, Unit};

/// The entry of a template's file for its class.
pub const CLASS: Name = Name::fixed("<template>");
/// The shared namespace of all components, whose own namespaces depend on their project.
pub const COMPONENTS: Name = FAMILY.child(Name::fixed("<components>"));

pub fn is_imports(path: &str) -> bool {
    matches!(paths::file_name(path), "_Imports.razor" | "_ViewImports.cshtml")
}

/// The folder of the project that a file is in, and the project's root namespace.
fn project<'p>(ev: &Evaluator<'_>, path: &'p str) -> Option<(&'p str, String)> {
    paths::ancestors(path)
        .zip(folders(path))
        .find_map(|(folder, key)| Some((folder, ev.files.manifest(*ev.files.publishers(key, Name::EXISTS).first()?)?)))
}

/// The files whose directives apply to a template too, the nearest first.
pub fn imports<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>) -> Vec<&'a Unit<'a>> {
    if !is_razor(unit.path) {
        return Vec::new();
    }
    let name = if is_component(unit.path) { "_Imports.razor" } else { "_ViewImports.cshtml" };
    let files = paths::ancestors(unit.path).filter_map(|folder| ev.files.file(&paths::join(folder, name)?));
    files.filter(|&file| Some(file) != unit.file).filter_map(|file| ev.unit(file)).collect()
}

/// The namespace of a template, and those around it. It follows the folders below the nearest `@namespace` or project.
pub fn namespaces<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>) -> Vec<Name> {
    if !is_razor(unit.path) {
        return Vec::new();
    }
    let declared =
        |file: &'a Unit<'a>| Some((paths::parent(file.path), ev.files.manifest::<Option<String>>(file.file?)??));
    let start = [unit].into_iter().chain(imports(ev, unit)).find_map(declared).or_else(|| project(ev, unit.path));
    let Some((folder, root)) = start else { return Vec::new() };
    let below = paths::parent(unit.path).get(folder.len()..).unwrap_or_default();
    let parts = root.split('.').chain(below.split(['/', '.'])).filter(|part| !part.is_empty());
    let deeper = |namespace: &mut Name, part| {
        *namespace = namespace.child(Name::of(part));
        Some(*namespace)
    };
    let mut namespaces: Vec<_> = parts.scan(FAMILY, deeper).collect();
    namespaces.reverse();
    namespaces
}

/// A name that a template gets from its namespace, or from the `@using` and `@inject` of its imports.
pub fn around_template<'a>(ev: &Evaluator<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let imports = imports(ev, ask.unit);
    let injected = |file: &&'a Unit<'a>| {
        let class = ev.value(file, file.root().entries(CLASS).first()?.value);
        ev.own_member(ev.instance(class, &[]), ask)
    };
    (imports.iter().find_map(injected))
        .or_else(|| namespaces(ev, ask.unit).into_iter().find_map(|namespace| ev.in_namespace(namespace, ask)))
        .or_else(|| imports.iter().find_map(|file| ev.in_scope(file.root(), ask.name, ask.space)))
}

/// The class `name` in the code-behind file of the component `unit`.
pub fn code_behind<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, name: Name) -> Option<Ty<'a>> {
    let file = ev.unit(ev.files.file(&format!("{}.cs", unit.path))?)?;
    let arities = ["", "`1", "`2", "`3"].map(|arity| Name::of(&[unit.text(name).unwrap_or_default(), arity].concat()));
    let entry = arities.into_iter().find_map(|name| file.root().entries(CLASS.child(name)).first())?;
    Some(ev.value(file, entry.value))
}

/// A component that no C# file declares. Code finds those of its own project, and a component also those of others.
pub fn component<'a>(ev: &Evaluator<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    if !ask.space.meets(Space::TYPE) || ask.unit.file.is_none() || !ev.files.exists(COMPONENTS) {
        return None;
    }
    let nearness = |path: &str| graphify_resolve::nearness(path, ask.unit.path);
    let (unit, entry) = ev.shared_entries(COMPONENTS, ask).into_iter().max_by_key(|(unit, _)| nearness(unit.path))?;
    let Ty::Type(&Ty::Instance(class, _)) = ev.value(unit, entry.value) else { return None };
    let folder = |unit: &'a Unit<'a>| project(ev, unit.path).map(|(folder, _)| folder);
    let is_seen = is_component(ask.unit.path) || folder(class.unit) == folder(ask.unit);
    let whole = ev.this(class).class().filter(|_| is_seen)?;
    ev.deduce();
    Some(ev.meaning(whole))
}
