//! `Cargo.toml`: which crates a package's code can name.
//!
//! The manifest is a scope that binds each crate's name to its root module.

use super::vocabulary::{RENAMED_LIBRARIES, Specifier};
use crate::shared::paths;
use bitcode::{Decode, Encode};
use graphify_facts::{Builder, Expr, Extraction, Name, Space};
use std::collections::BTreeMap;
use toml::{Table, Value};

#[derive(Encode, Decode)]
pub struct Manifest {
    pub package: Option<Package>,
    /// The folders of `[workspace.dependencies]`, by name.
    pub shared: BTreeMap<String, String>,
    /// The folders of `[patch]`, by name.
    pub patches: BTreeMap<String, String>,
}

#[derive(Encode, Decode)]
pub struct Package {
    /// The path of its library's root.
    pub library: String,
    /// Whether imports start at the root of the crate, as they do in the 2015 edition.
    pub has_rooted_imports: bool,
}

pub fn read(mut b: Builder<'_>, path: &str, text: &str) -> Extraction {
    match text.parse::<Table>() {
        Ok(manifest) => {
            let (manifest, folder) = (Value::Table(manifest), paths::parent(path));
            let shared = rows(manifest.get("workspace").and_then(|workspace| workspace.get("dependencies")));
            let patches = rows(manifest.get("patch")).flat_map(|(_, registry)| rows(Some(registry)));
            let package = package(&mut b, &manifest, folder);
            b.manifest(&Manifest { package, shared: homes(shared, folder), patches: homes(patches, folder) });
        }
        Err(error) => {
            let at = error.span().map_or(0, |span| span.start as u32);
            b.problem(at, format!("not valid TOML: {}", error.message()));
        }
    }
    b.finish_config()
}

/// The folders of those dependencies that have a `path`.
fn homes<'v>(dependencies: impl Iterator<Item = (&'v String, &'v Value)>, folder: &str) -> BTreeMap<String, String> {
    let home = |dependency| paths::join(folder, string(dependency, "path")?);
    dependencies.filter_map(|(name, dependency)| Some((name.clone(), home(dependency)?))).collect()
}

fn package(b: &mut Builder<'_>, manifest: &Value, folder: &str) -> Option<Package> {
    let package = manifest.get("package")?;
    let library = |key| manifest.get("lib").and_then(|library| string(library, key));
    let package_name = string(package, "name").unwrap_or_default().replace('-', "_");
    if let Some(renamed) = library("name").filter(|&name| name != package_name) {
        let package_name = b.intern(Expr::Str(Name::of(&package_name)));
        b.publish(RENAMED_LIBRARIES, Name::of(renamed), Space::TYPE, package_name);
    }
    // Its tests, examples and binaries use the library as they would a dependency.
    let mut crates = BTreeMap::from([(package_name, Specifier::Package(folder).write())]);
    for section in rows(manifest.get("target")).map(|(_, target)| target).chain([manifest]) {
        let tables = ["build-dependencies", "dev-dependencies", "dependencies"].map(|table| rows(section.get(table)));
        for (name, dependency) in tables.into_iter().flatten() {
            let specifier = match string(dependency, "path").and_then(|path| paths::join(folder, path)) {
                Some(home) => Specifier::Package(&home).write(),
                None if dependency.get("workspace").is_some() => Specifier::Workspace(name).write(),
                None => Specifier::Patched(string(dependency, "package").unwrap_or(name)).write(),
            };
            crates.insert(name.replace('-', "_"), specifier);
        }
    }
    for (name, specifier) in crates {
        let root = b.module(&specifier);
        b.bind(b.entry(Name::of(&name), Space::TYPE, root));
    }
    Some(Package {
        library: paths::join(folder, library("path").unwrap_or("src/lib.rs")).unwrap_or_default(),
        has_rooted_imports: package.get("edition").is_none_or(|edition| edition.as_str() == Some("2015")),
    })
}

fn rows(table: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    table.and_then(Value::as_table).into_iter().flatten()
}

fn string<'v>(table: &'v Value, key: &str) -> Option<&'v str> {
    table.get(key)?.as_str()
}
