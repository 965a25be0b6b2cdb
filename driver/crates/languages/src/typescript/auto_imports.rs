//! The imports that Nuxt adds as it builds: `useForecast()` in a page means the export of `composables/forecast.ts`.
//!
//! Any file in such a folder publishes the names that it would give. They count only below a package that declares Nuxt.

use super::vocabulary::{DEFAULT, FAMILY};
use crate::shared::paths::{file_name, parent, stem};
use graphify_facts::{Builder, DefId, ExprId, Name, Space};
use graphify_resolve::{Ask, Evaluator, Ty};

const NAMES: Name = FAMILY.child(Name::fixed("<auto imports>"));
/// The files whose default export goes by a name that is made from their path.
const DEFAULTS: Name = FAMILY.child(Name::fixed("<auto imported defaults>"));
const DECLARED: Name = FAMILY.used_packages().child(Name::fixed("declared")).child(Name::fixed("nuxt"));

pub(super) fn publish(out: &mut Builder<'_>, path: &str) {
    let mut publish = |namespace, name| out.publish(namespace, name, Space::ALL, ExprId::UNKNOWN);
    if let Some(component) = component_name(path) {
        publish(DEFAULTS, Name::of(&format!("Lazy{component}")));
        publish(DEFAULTS, Name::of(&component));
    } else if is_scanned(path) {
        let mut words = words(stem(path));
        let first = words.next().unwrap_or_default().to_lowercase();
        publish(DEFAULTS, Name::of(&(first + &words.collect::<String>())));
        let exports = out.facts().entries.iter().filter(|entry| entry.scope == DefId::FILE && entry.reach.outside());
        let names: Vec<_> =
            exports.map(|entry| entry.name).filter(|&name| name != DEFAULT && name != Name::GLOB).collect();
        names.into_iter().for_each(|name| out.publish(NAMES, name, Space::ALL, ExprId::UNKNOWN));
    }
}

/// Only the files directly in these folders are scanned, but all below `server/utils`.
fn is_scanned(path: &str) -> bool {
    matches!(file_name(parent(path)), "composables" | "utils" | "stores") || path.contains("server/utils/")
}

/// `BaseFooButton` for `components/base/foo/Button.vue`, and also for `components/base/foo/BaseFooButton.vue`.
fn component_name(path: &str) -> Option<String> {
    let parts: Vec<_> = path.strip_suffix(".vue")?.split('/').collect();
    let (file, folders) = parts[parts.iter().position(|&part| part == "components")? + 1..].split_last()?;
    let own: Vec<_> = file.split('.').next().filter(|&name| name != "index").into_iter().flat_map(words).collect();
    let before: Vec<_> = folders.iter().flat_map(|folder| words(folder)).collect();
    let kept = (0..=before.len()).find(|&kept| own.starts_with(&before[kept..]))?;
    Some(before[..kept].concat() + &own.concat())
}

/// `Date` and `Picker` for `date-picker` and for `datePicker`.
fn words(name: &str) -> impl Iterator<Item = String> + use<> {
    let (mut words, mut previous) = (Vec::<String>::new(), '-');
    for letter in name.chars() {
        let starts_word = !previous.is_alphanumeric() || (letter.is_uppercase() && !previous.is_uppercase());
        match words.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(word) if !starts_word => word.push(letter),
            _ => words.push(letter.to_uppercase().collect()),
        }
        previous = letter;
    }
    words.into_iter()
}

/// What an unbound name means in a Nuxt project.
pub(super) fn find<'a>(ev: &Evaluator<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    if !ev.files.exists(DECLARED) {
        return None;
    }
    let manifests = ev.files.publishers(DECLARED, Name::EXISTS);
    let projects = manifests.into_iter().filter_map(|file| ev.files.path(file).strip_suffix("package.json"));
    let project = projects.filter(|project| ask.unit.path.starts_with(project)).max_by_key(|project| project.len())?;
    let is_server = within(project, ask.unit.path)?.starts_with("server/");
    let folders: &[&str] = match is_server {
        true => &["server/utils/", "shared/utils/"],
        false => &["composables/", "utils/", "stores/", "components/", "shared/utils/"],
    };
    let exported = |(namespace, name)| {
        let is_seen = |&file: &_| {
            within(project, ev.files.path(file)).is_some_and(|it| folders.iter().any(|folder| it.starts_with(folder)))
        };
        let files = ev.files.publishers(namespace, ask.name).into_iter().filter(is_seen);
        ev.combine(files.filter_map(|file| ev.exported(ev.unit(file)?.root(), name, ask.space)))
    };
    let of_vue = || ev.member(Ty::Library(Name::fixed("vue")), ask).filter(|it| !matches!(it, Ty::External(..)));
    [(NAMES, ask.name), (DEFAULTS, DEFAULT)].into_iter().find_map(exported).or_else(of_vue)
}

/// A path from its project's folder, or from its layer's, without the folder that holds the sources.
fn within<'p>(project: &str, path: &'p str) -> Option<&'p str> {
    let path = path.strip_prefix(project)?;
    let path = path.strip_prefix("layers/").and_then(|it| it.split_once('/')).map_or(path, |(_, rest)| rest);
    Some(path.strip_prefix("app/").or_else(|| path.strip_prefix("src/")).unwrap_or(path))
}
