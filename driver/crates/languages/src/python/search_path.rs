//! The folders that a project or a script adds to the search path for imports.

use super::walker::last_name;
use crate::shared::paths;
use bitcode::{Decode, Encode};
use graphify_facts::{Builder, Extraction};
use ruff_python_ast::{Expr, Operator, Stmt};
use rustc_hash::FxHashMap;
use toml::{Table, Value};

/// The files that configure a project, besides `setup.py` and `conftest.py`, which are also source.
pub(super) const CONFIGS: [&str; 4] = ["pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini"];

/// The lists and strings in `pyproject.toml` that name a root.
#[rustfmt::skip]
const ROOT_KEYS: &[&[&str]] = &[
    &["pytest", "ini_options", "pythonpath"], &["pytest", "pythonpath"], &["setuptools", "packages", "find", "where"],
    &["pdm", "build", "package-dir"], &["maturin", "python-source"], &["hatch", "build", "sources"],
    &["hatch", "build", "targets", "wheel", "sources"], &["uv", "build-backend", "module-root"],
    &["pyright", "extraPaths"], &["mypy", "mypy_path"],
];

/// Folders of the repo, each with the dotted name of the package that it is, which is empty for a root.
#[derive(Default, Encode, Decode)]
pub(super) struct SearchPath(pub Vec<(String, String)>);

impl SearchPath {
    fn add(&mut self, from: &str, package: &str, folder: &str) {
        self.0.extend(paths::join(from, folder.trim()).map(|folder| (package.trim().to_owned(), folder)));
    }
}

pub(super) fn read_config(mut b: Builder<'_>, path: &str, text: &str) -> Extraction {
    let (mut found, folder) = (SearchPath::default(), paths::parent(path));
    if !path.ends_with(".toml") {
        from_ini(text, folder, &mut found);
    } else {
        match text.parse::<Table>() {
            Ok(project) => project.get("tool").into_iter().for_each(|tools| from_tools(tools, folder, &mut found)),
            Err(error) => b.problem(
                error.span().map_or(0, |span| span.start as u32),
                format!("not valid TOML: {}", error.message()),
            ),
        }
    }
    b.manifest(&found);
    b.finish_config()
}

fn from_tools(tools: &Value, folder: &str, found: &mut SearchPath) {
    let at = |keys: &[&str]| keys.iter().try_fold(tools, |table, key| table.get(key));
    let list =
        |keys: &[&str]| at(keys).map_or(&[][..], |it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
    let poetry = list(&["poetry", "packages"]).iter().filter_map(|package| package.get("from"));
    for root in ROOT_KEYS.iter().flat_map(|keys| list(keys)).chain(poetry).filter_map(Value::as_str) {
        found.add(folder, "", root);
    }
    for package in list(&["hatch", "build", "targets", "wheel", "packages"]).iter().filter_map(Value::as_str) {
        found.add(folder, "", paths::parent(package));
    }
    for (package, home) in at(&["setuptools", "package-dir"]).and_then(Value::as_table).into_iter().flatten() {
        found.add(folder, package, home.as_str().unwrap_or_default());
    }
}

/// `pythonpath = lib tools`, `where = src`, and `package_dir =` with lines such as `= src` below it.
fn from_ini(text: &str, folder: &str, found: &mut SearchPath) {
    let mut key = "";
    for line in text.lines().filter(|line| !line.trim_start().starts_with(['#', ';'])) {
        let value;
        (key, value) = match line.starts_with(char::is_whitespace) {
            true => (key, line),
            false => line.split_once('=').map_or(("", ""), |(key, value)| (key.trim(), value)),
        };
        match (key, value.split_once('=')) {
            ("package_dir", Some((package, home))) => found.add(folder, package, home),
            ("pythonpath" | "where", _) => value.split_whitespace().for_each(|root| found.add(folder, "", root)),
            _ => {}
        }
    }
}

/// What a source file adds: constant paths that it puts in `sys.path`, the `package_dir` that it gives to `setup`, and
/// its own folder if it is run as a script.
pub(super) fn of_source(path: &str, text: &str, module: &[Stmt]) -> SearchPath {
    let mut reader = Reader { path, variables: FxHashMap::default(), found: SearchPath::default() };
    reader.block(module, 2);
    if text.starts_with("#!") || text.contains("__main__") {
        reader.found.add(paths::parent(path), "", ".");
    }
    reader.found
}

struct Reader<'s> {
    path: &'s str,
    variables: FxHashMap<&'s str, String>,
    found: SearchPath,
}

impl<'s> Reader<'s> {
    fn block(&mut self, body: &'s [Stmt], depth: u32) {
        for statement in body {
            match statement {
                Stmt::Assign(it) if let [Expr::Name(name)] = &it.targets[..] => {
                    self.variables.extend(self.place(&it.value, 0).map(|place| (name.id.as_str(), place)));
                }
                Stmt::If(it) if depth > 0 => self.block(&it.body, depth - 1),
                Stmt::Expr(it) if let Expr::Call(call) = &*it.value => {
                    let is_sys_path =
                        call.func.as_attribute_expr().is_some_and(|method| last_name(&method.value) == "path");
                    if is_sys_path && matches!(last_name(&it.value), "insert" | "append") {
                        let root = call.arguments.args.last().and_then(|root| self.place(root, 0));
                        self.found.0.extend(root.map(|root| (String::new(), root)));
                    }
                    let homes = call.arguments.find_keyword("package_dir").and_then(|homes| homes.value.as_dict_expr());
                    for item in homes.into_iter().flat_map(|homes| &homes.items) {
                        if let (Some(package), Some(home)) = (item.key.as_ref().and_then(text), text(&item.value)) {
                            self.found.add(paths::parent(self.path), package, home);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// The place in the repo that `Path(__file__).parent / "lib"` or its like names.
    fn place(&self, expr: &Expr, depth: u32) -> Option<String> {
        let place = |inner| self.place(inner, depth + 1).filter(|_| depth < 16);
        let up = |from: String| paths::join(&from, "..");
        match expr {
            _ if depth >= 16 => None,
            Expr::Name(name) if name.id == "__file__" => Some(self.path.to_owned()),
            Expr::Name(name) => self.variables.get(name.id.as_str()).cloned(),
            Expr::StringLiteral(_) => {
                paths::join(paths::parent(self.path), text(expr).filter(|it| !it.starts_with('/'))?)
            }
            Expr::Attribute(it) if it.attr.as_str() == "parent" => up(place(&it.value)?),
            Expr::Subscript(it) if last_name(&it.value) == "parents" => {
                let levels = it.slice.as_number_literal_expr()?.value.as_int()?.as_u8()?;
                (0..=levels).try_fold(place(&it.value.as_attribute_expr()?.value)?, |from, _| up(from))
            }
            Expr::BinOp(it) if matches!(it.op, Operator::Div | Operator::Add) => {
                paths::join(&place(&it.left)?, text(&it.right)?.trim_start_matches('/'))
            }
            Expr::Call(call) => match (last_name(expr), &*call.arguments.args) {
                ("dirname", [inner]) => up(place(inner)?),
                ("resolve" | "absolute" | "as_posix", []) => place(&call.func.as_attribute_expr()?.value),
                ("join" | "Path" | "str" | "abspath" | "realpath" | "normpath" | "fspath", [first, parts @ ..]) => {
                    parts.iter().try_fold(place(first)?, |from, part| {
                        paths::join(&from, text(part).or((last_name(part) == "pardir").then_some(".."))?)
                    })
                }
                _ => None,
            },
            _ => None,
        }
    }
}

fn text(expr: &Expr) -> Option<&str> {
    expr.as_string_literal_expr().map(|literal| literal.value.to_str())
}
