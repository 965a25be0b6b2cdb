//! `Cargo.toml`: which crates a package's code can name.
//!
//! The manifest is a scope that binds each crate's name to its root module.

use super::vocabulary::{LIBRARY_PATH, RENAMED_LIBRARIES, ROOTED_IMPORTS, Specifier};
use crate::shared::paths;
use graphify_facts::{Builder, Expr, Extraction, Name, Space};
use std::collections::BTreeMap;
use toml::{Table, Value};

pub fn read(mut b: Builder<'_>, path: &str, text: &str) -> Extraction {
    match text.parse::<Table>() {
        Ok(manifest) => {
            let (manifest, folder) = (Value::Table(manifest), paths::parent(path));
            workspace(&mut b, &manifest, folder);
            package(&mut b, &manifest, folder);
        }
        Err(error) => {
            let at = error.span().map_or(0, |span| span.start as u32);
            b.problem(at, format!("not valid TOML: {}", error.message()));
        }
    }
    b.finish_config()
}

/// Records the dependencies that this manifest gives to the packages below it.
fn workspace(b: &mut Builder<'_>, manifest: &Value, folder: &str) {
    let shared = rows(manifest.get("workspace").and_then(|workspace| workspace.get("dependencies")));
    let patches = rows(manifest.get("patch")).flat_map(|(_, registry)| rows(Some(registry)));
    for (table, (name, dependency)) in shared.map(|row| ("workspace", row)).chain(patches.map(|row| ("patch", row))) {
        if let Some(home) = string(dependency, "path").and_then(|path| paths::join(folder, path)) {
            b.setting(format!("{table} {name}"), home);
        }
    }
}

fn package(b: &mut Builder<'_>, manifest: &Value, folder: &str) {
    let Some(package) = manifest.get("package") else { return };
    let library = |key| manifest.get("lib").and_then(|library| string(library, key));
    b.setting(LIBRARY_PATH, paths::join(folder, library("path").unwrap_or("src/lib.rs")).unwrap_or_default());
    if package.get("edition").is_none_or(|edition| edition.as_str() == Some("2015")) {
        b.setting(ROOTED_IMPORTS, "");
    }

    let package_name = string(package, "name").unwrap_or_default().replace('-', "_");
    if let Some(renamed) = library("name").filter(|&name| name != package_name) {
        let package_name = b.intern(Expr::Namespace(Name::of(&package_name)));
        b.publish(RENAMED_LIBRARIES, Name::of(renamed), Space::TYPE, package_name);
    }
    // Its tests, examples and binaries use the library as they would a dependency.
    let mut crates = BTreeMap::from([(package_name, Specifier::Package(folder).write())]);
    for section in rows(manifest.get("target")).map(|(_, target)| target).chain([manifest]) {
        let tables = ["build-dependencies", "dev-dependencies", "dependencies"].map(|table| rows(section.get(table)));
        for (name, dependency) in tables.into_iter().flatten() {
            let specifier = match string(dependency, "path").and_then(|path| paths::join(folder, path)) {
                Some(home) => Specifier::Package(&home).write(),
                None if dependency.get("workspace").is_some() => {
                    Specifier::Inherited(&format!("workspace {name}")).write()
                }
                None => {
                    Specifier::Inherited(&format!("patch {}", string(dependency, "package").unwrap_or(name))).write()
                }
            };
            crates.insert(name.replace('-', "_"), specifier);
        }
    }
    for (name, specifier) in crates {
        let root = b.module(&specifier);
        b.bind(b.entry(Name::of(&name), Space::TYPE, root));
    }
}

fn rows(table: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    table.and_then(Value::as_table).into_iter().flatten()
}

fn string<'v>(table: &'v Value, key: &str) -> Option<&'v str> {
    table.get(key)?.as_str()
}
