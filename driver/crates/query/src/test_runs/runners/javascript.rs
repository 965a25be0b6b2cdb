//! The runner that a `package.json` names.

use serde_json::Value;

use super::project::{Projects, folders};
use super::{Runner, Syntax};

/// The word by which a script or a dependency names each runner, its command, and how it takes files.
const RUNNERS: &[(&str, &[&str], Syntax)] = &[
    ("vitest", &["npx", "vitest", "run"], Syntax::Paths(None)),
    ("jest", &["npx", "jest"], Syntax::Paths(Some("--runTestsByPath"))),
    ("mocha", &["npx", "mocha"], Syntax::Paths(None)),
    ("ava", &["npx", "ava"], Syntax::Paths(None)),
    ("jasmine", &["npx", "jasmine"], Syntax::Paths(None)),
    ("--test", &["node", "--test"], Syntax::Paths(None)),
];
/// The options of a test script without which its files would not load.
const SET_UP: &[&str] = &["--config", "--require", "-r", "--import", "--loader", "--ui"];

pub(super) fn runner(projects: &Projects<'_>, path: &str) -> Option<Runner> {
    let package = |folder| Some((folder, serde_json::from_str(&projects.read(folder, "package.json")?).ok()?));
    let packages: Vec<(&str, Value)> = folders(path).filter_map(package).collect();
    let named = packages.iter().find_map(|(folder, package)| named_runner(folder, package));
    let built_in = || {
        let folder = packages.first().map_or("", |(folder, _)| folder);
        projects.mentions("", path, "node:test").then(|| Runner::new(folder, &["node", "--test"], Syntax::Paths(None)))
    };
    named.or_else(built_in).or_else(|| {
        let (folder, _) = packages.iter().find(|(_, package)| package["scripts"]["test"].is_string())?;
        Some(Runner::new(folder, &["npm", "test"], Syntax::Nothing))
    })
}

fn named_runner(folder: &str, package: &Value) -> Option<Runner> {
    let script = package["scripts"]["test"].as_str().and_then(shlex::split).unwrap_or_default();
    let in_script = script.split(|word| word == "&&").find_map(|step| {
        let &(_, program, syntax) = RUNNERS.iter().find(|(name, ..)| step.iter().any(|word| word == name))?;
        let program = with_set_up(program, step);
        Some(Runner { suite: Some("npm test"), ..Runner::new(folder, &program, syntax) })
    });
    in_script.or_else(|| {
        let is_installed =
            |name| ["devDependencies", "dependencies"].iter().any(|list| package[list][name].is_string());
        let &(_, program, syntax) = RUNNERS.iter().find(|(name, ..)| is_installed(*name))?;
        Some(Runner::new(folder, program, syntax))
    })
}

/// `program` with the variables and the options that a script's `step` gives it.
fn with_set_up<'w>(program: &[&'w str], step: &'w [String]) -> Vec<&'w str> {
    let is_variable = |word: &&str| word.split_once('=').is_some_and(|(name, _)| super::is_plain(name));
    let mut words: Vec<&str> = step.iter().map(String::as_str).filter(is_variable).collect();
    if !words.is_empty() {
        words.insert(0, "env");
    }
    words.extend(program);
    let mut rest = step.iter().map(String::as_str);
    while let Some(word) = rest.next() {
        if SET_UP.contains(&word) {
            words.extend(rest.next().into_iter().flat_map(|value| [word, value]));
        } else if word.split_once('=').is_some_and(|(option, _)| SET_UP.contains(&option)) {
            words.push(word);
        }
    }
    words
}
