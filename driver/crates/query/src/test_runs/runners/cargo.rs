//! `cargo test`, for the tests inside a package's sources and for its integration targets.

use graphify_index::{Kind, Node};
use toml::{Table, Value};

use super::project::Projects;
use super::{Breadth, Choice, NoRunner, Runner, Syntax, Target, distinct, features, is_plain};

pub(super) fn runner(projects: &Projects<'_>, test: &Node) -> Choice {
    let folder = projects.nearest(&test.path, &["Cargo.toml"]).ok_or(NoRunner::Unknown)?;
    let options = features::options(projects, folder, &projects.toml(folder, "Cargo.toml"), test);
    let options = options.ok_or(NoRunner::OtherPlatform)?;
    let mut program: Vec<&str> = ["cargo", "test"].into_iter().chain(options.iter().map(String::as_str)).collect();
    let inside = &test.path[folder.len()..];
    if inside.starts_with("tests/") {
        return Ok(Runner::new(folder, &program, Syntax::CargoTargets));
    }
    let is_library = inside.starts_with("src/")
        && !inside.starts_with("src/bin/")
        && projects.has(folder, "src/lib.rs")
        && !projects.has(folder, "src/main.rs");
    program.push(match inside.split('/').next() {
        _ if is_library => "--lib",
        Some("examples") => "--examples",
        Some("benches") => "--benches",
        _ => "--tests",
    });
    Ok(Runner::new(folder, &program, Syntax::CargoInline))
}

pub(super) fn inline_selection(targets: &[Target<'_>], breadth: Breadth) -> Option<Vec<String>> {
    let filter = |target: &Target<'_>| match breadth {
        Breadth::Tests if target.node.kind.is_callable() => name_filter(target),
        // Most modules of tests have the same name, so only their file's path tells them apart.
        Breadth::Tests => module_filter(target.path).or_else(|| name_filter(target)),
        _ => module_filter(target.path),
    };
    filters(targets.iter().map(filter))
}

pub(super) fn target_selection(
    projects: &Projects<'_>,
    folder: &str,
    targets: &[Target<'_>],
    breadth: Breadth,
) -> Option<Vec<String>> {
    let manifest = projects.toml(folder, "Cargo.toml");
    let names: Option<Vec<_>> = targets.iter().map(|one| target_name(projects, folder, &manifest, one.path)).collect();
    let mut words: Vec<String> = match names.filter(|_| breadth != Breadth::Suite) {
        Some(names) => distinct(names).into_iter().flat_map(|name| ["--test".to_owned(), name]).collect(),
        None => vec!["--test".to_owned(), "*".to_owned()],
    };
    if breadth == Breadth::Tests {
        words.extend(filters(targets.iter().map(name_filter))?);
    }
    Some(words)
}

/// The integration target that a file belongs to, unless it is a module that any of them may include.
fn target_name(projects: &Projects<'_>, folder: &str, manifest: &Table, path: &str) -> Option<String> {
    let inside = path.strip_prefix("tests/")?;
    let (name, root) = match inside.split_once('/') {
        Some((name, _)) => (name, format!("tests/{name}/main.rs")),
        None => (inside.strip_suffix(".rs")?, path.to_owned()),
    };
    let mut listed = manifest.get("test").and_then(Value::as_array).into_iter().flatten();
    let name = match listed.find(|test| test.get("path").and_then(Value::as_str) == Some(&root)) {
        Some(test) => test.get("name")?.as_str()?,
        None => {
            let discovers = manifest.get("package").and_then(|package| package.get("autotests")?.as_bool());
            (discovers != Some(false) && projects.has(folder, &root)).then_some(name)?
        }
    };
    (name.starts_with(char::is_alphanumeric) && name.split('-').all(is_plain)).then(|| name.to_owned())
}

fn filters(each: impl Iterator<Item = Option<String>>) -> Option<Vec<String>> {
    std::iter::once(Some("--".to_owned())).chain(each).collect::<Option<Vec<_>>>().map(distinct)
}

/// A filter matches any part of a test's path, so the part inside its file is enough.
fn name_filter(target: &Target<'_>) -> Option<String> {
    (target.node.kind != Kind::File).then(|| target.node.qualified.replace('.', "::"))
}

/// The path of the module that a source file holds. A crate's root has none.
fn module_filter(path: &str) -> Option<String> {
    let module = path.strip_prefix("src/")?.strip_suffix(".rs")?;
    let module = module.strip_suffix("/mod").unwrap_or(module);
    let is_root = matches!(module, "lib" | "main") || module.starts_with("bin/");
    (!is_root && module.split('/').all(is_plain)).then(|| format!("{}::", module.replace('/', "::")))
}
