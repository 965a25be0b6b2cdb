//! The distribution that a project is, and those that it requires.

use crate::packaging::{Declared, Ecosystem};
use crate::shared::paths::{file_name, parent};
use crate::shared::scraps::{live_lines, string_for, strings};
use toml::{Table, Value};

pub const ECOSYSTEM: Ecosystem = Ecosystem { name: "python", claims, read };

/// The lists of requirements in `pyproject.toml` and `Pipfile`, with `*` for any key.
#[rustfmt::skip]
const LISTS: &[&[&str]] = &[
    &["project", "dependencies"], &["project", "optional-dependencies", "*"], &["dependency-groups", "*"],
    &["tool", "uv", "dev-dependencies"], &["tool", "pdm", "dev-dependencies", "*"],
];
/// The tables whose keys are requirements.
#[rustfmt::skip]
const TABLES: &[&[&str]] = &[
    &["tool", "poetry", "dependencies"], &["tool", "poetry", "dev-dependencies"],
    &["tool", "poetry", "group", "*", "dependencies"], &["tool", "uv", "sources"], &["packages"], &["dev-packages"],
];

fn claims(path: &str) -> bool {
    let name = file_name(path);
    let is_list = (name.ends_with(".txt") || name.ends_with(".in"))
        && (name.contains("requirements") || file_name(parent(path)) == "requirements");
    is_list || matches!(name, "pyproject.toml" | "Pipfile" | "setup.py" | "setup.cfg")
}

fn read(path: &str, text: &str) -> Declared {
    let mut declared = Declared::default();
    match file_name(path) {
        "pyproject.toml" | "Pipfile" => {
            from_toml(&Value::Table(text.parse::<Table>().unwrap_or_default()), &mut declared)
        }
        "setup.py" => from_script(text, &mut declared),
        "setup.cfg" => from_ini(text, &mut declared),
        _ => live_lines(text, "#").for_each(|line| require(line, &mut declared)),
    }
    declared
}

/// `Acme_Ledger` and `acme.ledger` are both `acme-ledger`, by PEP 503.
fn normalised(name: &str) -> String {
    name.trim().split(['-', '_', '.']).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-").to_lowercase()
}

/// `ledger[fast]>=2`, `ledger @ git+https://…`, `git+https://…#egg=ledger` or `-e ../ledger`.
fn require(line: &str, declared: &mut Declared) {
    let line = line.trim().trim_start_matches("--editable").trim_start_matches("-e ").trim_start();
    let name = line.split_once("#egg=").map_or(line, |(_, name)| name);
    match line.trim_start_matches("file:") {
        path if path.starts_with('.') => declared.paths.extend(path.split(['[', ' ', '#']).next().map(str::to_owned)),
        _ if name.starts_with(char::is_alphanumeric) => {
            let end = name.find(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).unwrap_or(name.len());
            declared.requires.push(normalised(&name[..end]));
        }
        _ => {}
    }
}

fn at<'v>(root: &'v Value, keys: &[&str]) -> Vec<&'v Value> {
    keys.iter().fold(vec![root], |tables, &key| {
        let rows = tables.into_iter().filter_map(Value::as_table).flatten();
        rows.filter(|(name, _)| key == "*" || *name == key).map(|(_, value)| value).collect()
    })
}

fn from_toml(root: &Value, declared: &mut Declared) {
    let names = [at(root, &["project", "name"]), at(root, &["tool", "poetry", "name"])].concat();
    declared.provides.extend(names.into_iter().find_map(Value::as_str).map(normalised));
    let lists = LISTS.iter().flat_map(|keys| at(root, keys)).filter_map(Value::as_array);
    lists.flatten().filter_map(Value::as_str).for_each(|line| require(line, declared));
    for (name, source) in TABLES.iter().flat_map(|keys| at(root, keys)).filter_map(Value::as_table).flatten() {
        declared.requires.push(normalised(name));
        declared.paths.extend(source.get("path").and_then(Value::as_str).map(str::to_owned));
    }
}

/// The lists that `setup` is given, or that a variable such as `REQUIRES` holds for it.
fn from_script(text: &str, declared: &mut Declared) {
    let text = live_lines(text, "#").collect::<Vec<_>>().join("\n");
    declared
        .provides
        .extend(text.rsplit_once("setup(").and_then(|(_, given)| string_for(given, "name")).map(normalised));
    let mut in_list = false;
    for line in text.lines() {
        let list = ["require", "REQUIRE"].into_iter().find_map(|word| line.split_once(word)?.1.split_once('='));
        if let Some(code) = if in_list { Some(line) } else { list.and_then(|(_, list)| list.split("],").next()) } {
            strings(code).for_each(|string| require(string, declared));
            in_list = line.trim_end_matches(',').ends_with(['[', '(', '{'])
                || (in_list && !line.starts_with([']', ')', '}']));
        }
    }
}

fn from_ini(text: &str, declared: &mut Declared) {
    let (mut section, mut key) = ("", "");
    for line in text.lines().filter(|line| !line.trim_start().starts_with(['#', ';'])) {
        let mut value = line;
        if line.starts_with('[') {
            (section, key) = (line.trim().trim_matches(['[', ']']), "");
            continue;
        } else if let Some((name, given)) = line.split_once('=').filter(|_| !line.starts_with(char::is_whitespace)) {
            (key, value) = (name.trim(), given);
        }
        match (section, key) {
            ("metadata", "name") if !value.trim().is_empty() => declared.provides.push(normalised(value)),
            ("options", "install_requires" | "tests_require") | ("options.extras_require", _) => {
                require(value, declared)
            }
            _ => {}
        }
    }
}
