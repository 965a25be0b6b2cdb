//! Composer's `vendor/`, whose classes are found by the autoload rules in its record of what it installed.
//!
//! Facts hold names only as hashes, and PSR-4 needs their text. So each file lists the namespaces that it spells.

use super::names::folded;
use super::vocabulary::FAMILY;
use crate::shared::paths::{ancestors, join, parent};
use bitcode::{Decode, Encode};
use graphify_facts::{Builder, Facts, Name};
use graphify_resolve::{FileId, Files, InstalledRules, Origin, Unit};
use serde_json::Value;

/// Below a `vendor` folder.
pub const RECORD: &str = "/composer/installed.json";

/// Paths are relative to the record's folder.
#[derive(Default, Encode, Decode)]
struct Autoload {
    /// Each prefix of namespaces, in lower case and with its `\`, and the folder that holds that namespace.
    prefixes: Vec<(String, String)>,
    /// The files of functions that are always loaded, each with a namespace that it may add to.
    files: Vec<(String, String)>,
}

/// The namespaces that a file spells.
#[derive(Default, Encode, Decode)]
struct Spelled(Vec<String>);

pub struct Composer;

impl InstalledRules for Composer {
    fn is_present(&self, files: Files<'_>, from: &str) -> bool {
        record(files, from).is_some()
    }

    fn places<'a>(&self, files: Files<'a>, unit: &'a Unit<'a>) -> Vec<(Name, String)> {
        let Some(record) = record(files, unit.path) else { return Vec::new() };
        let (base, autoload) = (parent(files.path(record)), files.manifest::<Autoload>(record).unwrap_or_default());
        let Spelled(spelled) = unit.file.and_then(|file| files.manifest(file)).unwrap_or_default();
        let mut places = Vec::new();
        for namespace in &spelled {
            let lower = namespace.to_ascii_lowercase() + "\\";
            for (prefix, folder) in autoload.prefixes.iter().filter(|(prefix, _)| lower.starts_with(prefix)) {
                let below = namespace.get(prefix.len()..).unwrap_or_default().replace('\\', "/");
                places.extend(join(base, &format!("{folder}/{below}")).map(|folder| (name_of(namespace), folder)));
            }
        }
        if unit.origin == Origin::Source {
            places.extend(
                autoload.files.iter().filter_map(|(namespace, file)| Some((name_of(namespace), join(base, file)?))),
            );
        }
        places
    }

    fn publishers(&self, files: Files<'_>, place: &str, name: Name) -> Vec<FileId> {
        if place.ends_with(".php") {
            return Vec::from_iter(files.installed_file(place));
        }
        let listing = files.listing(place);
        let class = listing.iter().find(|file| file.strip_suffix(".php").is_some_and(|stem| folded(stem) == name));
        Vec::from_iter(class.and_then(|file| files.installed_file(&join(place, file)?)))
    }
}

fn name_of(namespace: &str) -> Name {
    namespace.split('\\').filter(|part| !part.is_empty()).fold(FAMILY, |outer, part| outer.child(folded(part)))
}

/// The record in the `vendor` beside the nearest `composer.json` that has one.
fn record(files: Files<'_>, from: &str) -> Option<FileId> {
    let is_project = |folder: &&str| join(folder, "composer.json").is_some_and(|path| files.file(&path).is_some());
    ancestors(from).filter(is_project).find_map(|folder| files.installed_file(&(join(folder, "vendor")? + RECORD)))
}

pub fn read_record(text: &str) -> Facts {
    let root: Value = serde_json::from_str(text).unwrap_or_default();
    let mut autoload = Autoload::default();
    // Composer 1 wrote the list alone, and no `install-path`.
    for package in root.get("packages").unwrap_or(&root).as_array().into_iter().flatten() {
        let usual = || format!("../{}", package["name"].as_str().unwrap_or_default());
        autoload.add(&package["install-path"].as_str().map_or_else(usual, str::to_owned), &package["autoload"]);
    }
    let mut facts = Facts::default();
    facts.defs.push(Default::default());
    facts.manifest = bitcode::encode(&autoload);
    facts
}

impl Autoload {
    fn add(&mut self, home: &str, rules: &Value) {
        let first = self.prefixes.len();
        for standard in ["psr-4", "psr-0"] {
            for (prefix, folders) in rules[standard].as_object().into_iter().flatten() {
                let prefix = prefix.trim_matches('\\');
                // PSR-0 repeats the prefix as folders.
                let inner = if standard == "psr-0" { prefix.replace('\\', "/") } else { String::new() };
                let key = if prefix.is_empty() { String::new() } else { prefix.to_ascii_lowercase() + "\\" };
                self.prefixes.extend(texts(folders).map(|folder| (key.clone(), format!("{home}/{folder}/{inner}"))));
            }
        }
        for file in texts(&rules["files"]) {
            let namespaces = self.prefixes[first..].iter().map(|(prefix, _)| prefix.as_str()).chain([""]);
            self.files.extend(namespaces.map(|namespace| (namespace.to_owned(), format!("{home}/{file}"))));
        }
    }
}

/// One text, or a list of them.
fn texts(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

/// Lists the namespaces in `text`. `use Tiny\Locker\Kept` gives `Tiny\Locker`, and `Tiny\Locker\Kept` in case that is one.
pub fn spell_namespaces(b: &mut Builder<'_>, text: &str) {
    let is_part = |c: char| c.is_alphanumeric() || matches!(c, '_' | '\\');
    let (mut spelled, mut end) = (Vec::new(), 0);
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        if at >= end {
            let start = text[..at].trim_end_matches(is_part).len();
            end = text.len() - text[at..].trim_start_matches(is_part).len();
            let name = text[start..end].trim_matches('\\');
            spelled.extend(name.rsplit_once('\\').map(|(namespace, _)| [namespace, name]).into_iter().flatten());
        }
    }
    let declared = memchr::memmem::find_iter(text.as_bytes(), "namespace ").map(|at| &text[at + "namespace ".len()..]);
    spelled.extend(declared.filter_map(|rest| rest.split(|c| !is_part(c)).next()));
    spelled.sort_unstable();
    spelled.dedup();
    b.manifest(&Spelled(spelled.into_iter().map(str::to_owned).collect()));
}
