//! Reads package.json, tsconfig.json and workspace files into the settings that `locate` uses.
//!
//! A map of patterns, such as `paths` or `exports`, becomes one setting for each target, with the key `map:pattern`.

use super::vocabulary::FAMILY;
use graphify_facts::{Builder, ExprId, Name, Space};
use serde_json::Value;

/// The namespace in which each package.json publishes its name.
pub(super) const PACKAGES: Name = FAMILY.child(Name::fixed("<packages>"));
pub(super) const MANIFEST: &str = "package.json";
pub(super) const PNPM_WORKSPACE: &str = "pnpm-workspace.yaml";
pub(super) const LERNA: &str = "lerna.json";

pub(super) fn claims(name: &str, extension: &str) -> Option<&'static str> {
    match name {
        MANIFEST | PNPM_WORKSPACE | LERNA => Some("npm package"),
        _ => (extension == "json" && (name.contains("tsconfig") || name.contains("jsconfig"))).then_some("tsconfig"),
    }
}

pub(super) fn read(out: &mut Builder<'_>, name: &str, text: &str) {
    if name == PNPM_WORKSPACE {
        return pnpm_workspace(out, text);
    }
    let mut json = text.to_owned();
    let parsed =
        json_strip_comments::strip(&mut json).map_err(serde_json::Error::io).and_then(|()| match json.trim() {
            "" => Ok(Value::Null),
            _ => serde_json::from_str(&json),
        });
    match parsed {
        Ok(root) if name == MANIFEST => manifest(out, &root),
        Ok(root) if name == LERNA => strings(out, "workspace", &root["packages"]),
        Ok(root) => tsconfig(out, &root),
        Err(error) => {
            let at: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            out.problem(at as u32, format!("not valid JSON, so imports that depend on it are not followed: {error}"));
        }
    }
}

/// The items of the `packages` list, which is all that is needed of this YAML.
fn pnpm_workspace(out: &mut Builder<'_>, text: &str) {
    let Some((_, rest)) = text.split_once("packages:") else { return };
    let is_in_list = |&(index, line): &(usize, &str)| index == 0 || !line.starts_with(char::is_alphabetic);
    for (_, line) in rest.lines().enumerate().take_while(is_in_list) {
        let items = line.split('#').next().unwrap_or_default().trim().trim_start_matches('-').split(',');
        let items = items.map(|item| item.trim_matches([' ', '"', '\'', '[', ']']));
        items.filter(|item| !item.is_empty()).for_each(|item| out.setting("workspace", item));
    }
}

/// Records a string, or each string in lists and in maps of conditions, the most telling condition first.
fn strings(out: &mut Builder<'_>, key: &str, value: &Value) {
    match value {
        // All of these are paths, which the tools also take with Windows' separator.
        Value::String(text) => out.setting(key, text.replace('\\', "/")),
        Value::Array(items) => items.iter().for_each(|item| strings(out, key, item)),
        Value::Object(conditions) => {
            let mut conditions: Vec<_> = conditions.iter().collect();
            conditions.sort_by_key(|(condition, _)| match condition.as_str() {
                source if source.contains("source") => 0,
                "import" => 1,
                "node" => 2,
                "default" => 3,
                "require" => 4,
                "types" => 6,
                _ => 5,
            });
            conditions.into_iter().for_each(|(_, target)| strings(out, key, target));
        }
        _ => {}
    }
}

fn patterns(out: &mut Builder<'_>, map: &str, value: &Value) {
    for (pattern, targets) in value.as_object().into_iter().flatten() {
        strings(out, &format!("{map}:{pattern}"), targets);
    }
}

fn manifest(out: &mut Builder<'_>, root: &Value) {
    if let Some(name) = root["name"].as_str() {
        out.publish(PACKAGES, Name::of(name), Space::ALL, ExprId::UNKNOWN);
    }
    let exports = &root["exports"];
    if exports.as_object().is_some_and(|map| map.keys().any(|key| key.starts_with('.'))) {
        patterns(out, "exports", exports);
    } else {
        strings(out, "exports:.", exports);
    }
    patterns(out, "imports", &root["imports"]);
    for field in ["source", "main", "module", "types", "typings"] {
        strings(out, "main", &root[field]);
    }
    let workspaces = &root["workspaces"];
    strings(out, "workspace", workspaces.get("packages").unwrap_or(workspaces));
    let lists = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
    for (name, version) in lists.into_iter().filter_map(|list| root[list].as_object()).flatten() {
        match version.as_str().and_then(|version| version.split_once(':')) {
            Some(("file" | "link" | "portal", folder)) => out.setting(format!("linked:{name}"), folder),
            Some(("workspace", _)) => out.setting(format!("sibling:{name}"), ""),
            _ => {}
        }
    }
}

fn tsconfig(out: &mut Builder<'_>, root: &Value) {
    strings(out, "extends", &root["extends"]);
    for reference in root["references"].as_array().into_iter().flatten() {
        strings(out, "reference", &reference["path"]);
    }
    let options = &root["compilerOptions"];
    for option in ["baseUrl", "outDir", "rootDir"] {
        strings(out, option, &options[option]);
    }
    if options["paths"].is_object() {
        out.setting("paths", "");
        patterns(out, "paths", &options["paths"]);
    }
}
