//! The package that a `package.json` is, and those that it depends on.

use crate::packaging::{Declared, Ecosystem};
use crate::shared::paths::file_name;
use serde_json::Value;

pub const ECOSYSTEM: Ecosystem = Ecosystem { name: "npm", claims: |path| file_name(path) == "package.json", read };

fn read(_: &str, text: &str) -> Declared {
    let root: Value = serde_json::from_str(text).unwrap_or_default();
    let mut declared =
        Declared { provides: Vec::from_iter(root["name"].as_str().map(str::to_owned)), ..Declared::default() };
    let lists = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
    for (name, source) in lists.into_iter().filter_map(|list| root[list].as_object()).flatten() {
        let source = source.as_str().unwrap_or_default();
        match source.split_once(':').unwrap_or(("", source)) {
            ("file" | "link" | "portal" | "workspace" | "", path) if path.starts_with('.') && !path.ends_with("gz") => {
                declared.paths.push(path.to_owned());
            }
            // `"ui": "npm:other@1"` installs another package under this name.
            ("npm", other) if other.contains('@') => {}
            _ => declared.requires.push(name.clone()),
        }
    }
    declared
}
