//! The package that a `Cargo.toml` is, and those that it depends on.

use crate::packaging::{Declared, Ecosystem};
use crate::shared::paths::file_name;
use graphify_resolve::Files;
use toml::{Table, Value};

pub const ECOSYSTEM: Ecosystem = Ecosystem { name: "cargo", claims: |path| file_name(path) == super::MANIFEST, read };

fn read(_: &str, text: &str) -> Declared {
    let root = Value::Table(text.parse::<Table>().unwrap_or_default());
    let mut declared = Declared::default();
    declared.provides.extend(root.get("package").and_then(|package| package.get("name")?.as_str()).map(normalised));
    let sections = values(root.get("target")).chain(root.get("workspace")).chain([&root]);
    let lists = sections
        .flat_map(|section| ["dependencies", "dev-dependencies", "build-dependencies"].map(|it| section.get(it)));
    for (name, source) in lists.flatten().chain(values(root.get("patch"))).filter_map(Value::as_table).flatten() {
        match source.get("path").and_then(Value::as_str) {
            Some(path) => declared.paths.push(path.to_owned()),
            None => declared.requires.push(normalised(source.get("package").and_then(Value::as_str).unwrap_or(name))),
        }
    }
    declared
}

fn values(table: Option<&Value>) -> impl Iterator<Item = &Value> {
    table.and_then(Value::as_table).into_iter().flat_map(Table::values)
}

fn normalised(name: &str) -> String {
    name.replace('-', "_")
}

/// The folder of the sibling's package that a dependency from a registry or from git stands for.
pub fn sibling<'f>(files: Files<'f>, name: &str) -> Option<&'f str> {
    let name = normalised(name);
    files.sibling_packages(ECOSYSTEM.name).find(|package| package.name == name).map(|package| package.folder.as_str())
}
