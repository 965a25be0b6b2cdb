//! The package that a `composer.json` is, and those that it requires.

use crate::packaging::{Declared, Ecosystem};
use crate::shared::paths::file_name;
use serde_json::Value;

pub const ECOSYSTEM: Ecosystem =
    Ecosystem { name: "composer", claims: |path| file_name(path) == "composer.json", read };

fn read(_: &str, text: &str) -> Declared {
    let root: Value = serde_json::from_str(text).unwrap_or_default();
    let names = |list: &str| root[list].as_object().into_iter().flatten().map(|(name, _)| name.to_lowercase());
    Declared {
        provides: root["name"].as_str().map(str::to_lowercase).into_iter().chain(names("replace")).collect(),
        requires: names("require").chain(names("require-dev")).collect(),
        ..Declared::default()
    }
}
