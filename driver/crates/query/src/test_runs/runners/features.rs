//! The features without which Cargo would compile a test out, or refuse its target.

use std::env::consts::{ARCH, FAMILY, OS};

use graphify_index::Node;
use toml::{Table, Value};

use super::conditions::Condition;
use super::project::{Projects, folders, stem};

/// The options that turn them on, or `None` if the test is for another platform.
pub(super) fn options(projects: &Projects<'_>, folder: &str, manifest: &Table, test: &Node) -> Option<Vec<String>> {
    let inside = test.path.strip_prefix(folder)?;
    let mut conditions = gates(projects, folder, test);
    conditions.extend(required(manifest, inside).map(|name| Condition::Switch(name.to_owned())));
    let condition = Condition::All(conditions);

    // A package that has `full` gates its code through macros too, which show no `cfg`.
    let has_full = manifest.get("features").is_some_and(|features| features.get("full").is_some());
    let tries: [&[&str]; 3] = [&["default", "full"], &["default"], &[]];
    let (given, mut features) = (tries.into_iter().skip(usize::from(!has_full)))
        .find_map(|given| Some((given, condition.switches(&implied(manifest, given))?)))?;
    features.splice(0..0, given.iter().skip(1).map(|&name| name.to_owned()));
    let mut options = Vec::from_iter(given.is_empty().then(|| "--no-default-features".to_owned()));
    if !features.is_empty() {
        options.extend(["--features".to_owned(), features.join(",")]);
    }
    Some(options)
}

/// `features`, and all that they turn on.
fn implied<'m>(manifest: &'m Table, features: &[&'m str]) -> Vec<&'m str> {
    let (mut on, mut next) = (features.to_vec(), 0);
    while let Some(&feature) = on.get(next) {
        for name in strings(manifest.get("features").and_then(|features| features.get(feature))) {
            on.extend(Some(name).filter(|name| !on.contains(name)));
        }
        next += 1;
    }
    on
}

/// The `required-features` of the target that the file at `inside` belongs to.
fn required<'m>(manifest: &'m Table, inside: &'m str) -> impl Iterator<Item = &'m str> {
    let kinds = [("test", "tests/"), ("example", "examples/"), ("bench", "benches/"), ("bin", "src/bin/")];
    kinds.into_iter().flat_map(move |(kind, home)| {
        let name = inside.strip_prefix(home).and_then(|rest| rest.split(['/', '.']).next());
        let holds = move |target: &&Value| match target.get("path").and_then(Value::as_str) {
            Some(path) => path == inside || name.is_some_and(|name| path == format!("{home}{name}/main.rs")),
            None => name.is_some() && target.get("name").and_then(Value::as_str) == name,
        };
        let targets = manifest.get(kind).and_then(Value::as_array).into_iter().flatten();
        targets.filter(holds).flat_map(|target| strings(target.get("required-features")))
    })
}

fn strings(list: Option<&Value>) -> impl Iterator<Item = &str> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

/// Each `cfg` on the test, on the modules around it, on its file, and on the `mod x;` lines that lead to its file.
fn gates(projects: &Projects<'_>, folder: &str, test: &Node) -> Vec<Condition> {
    let text = projects.read("", &test.path).unwrap_or_default();
    let mut gates = cfgs(&text, "\n#![cfg(");
    for node in projects.lineage_in_file(test).iter().filter(|node| node.parent.is_some()) {
        let head = text.lines().take(node.line as usize).skip(node.start_line.saturating_sub(1) as usize);
        gates.extend(cfgs(&head.collect::<String>(), "#[cfg("));
    }
    let mut module = stem(&test.path);
    for home in folders(&test.path).take_while(|home| home.len() > folder.len()) {
        let sibling = format!("{}.rs", home.trim_end_matches('/'));
        let declarers = ["mod.rs", "lib.rs", "main.rs"].map(|name| projects.read(home, name));
        for text in declarers.into_iter().chain([projects.read("", &sibling)]).flatten() {
            if let Some((before, _)) = text.split_once(&format!("mod {module};")) {
                gates.extend(cfgs(before.rsplit([';', '}']).next().unwrap_or(before), "#[cfg("));
                gates.extend(cfgs(&text, "\n#![cfg("));
            }
        }
        module = stem(home.trim_end_matches('/'));
    }
    gates
}

fn cfgs(text: &str, opening: &str) -> Vec<Condition> {
    let text = format!("\n{text}");
    let written = text.split(opening).skip(1).filter_map(|rest| rest.split_once(")]"));
    written.map(|(condition, _)| Condition::from_prefix(condition, &option)).collect()
}

/// `feature = "std"`, `unix` or `target_os = "linux"`. What is unknown, such as a build script's option, may be either.
fn option(text: &str) -> Condition {
    let (key, value) = text.split_once('=').map_or((text, ""), |(key, value)| (key.trim(), value.trim()));
    match (key, value.trim_matches('"')) {
        ("feature", name) => Condition::Switch(name.to_owned()),
        ("unix" | "windows", _) => Condition::Fixed(key == FAMILY),
        ("target_family", name) => Condition::Fixed(name == FAMILY),
        ("target_os", name) => Condition::Fixed(name == OS),
        ("target_arch", name) => Condition::Fixed(name == ARCH),
        ("test" | "debug_assertions", _) => Condition::Fixed(true),
        _ => Condition::Unknown,
    }
}
