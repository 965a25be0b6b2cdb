//! The declarations in `node_modules`, found as the compiler finds them. A package's JavaScript is not read.

use super::manifest::{Manifest, PACKAGE_JSON, Package};
use crate::shared::paths::{ancestors, file_name, join, parent};
use graphify_resolve::{FileId, Files, InstalledRules, Located};

const FOLDER: &str = "node_modules";
const CONDITIONS: [&str; 6] = ["types", "typings", "import", "require", "node", "default"];

pub(super) struct NodeModules;

impl InstalledRules for NodeModules {
    fn is_present(&self, files: Files<'_>, from: &str) -> bool {
        folders(files, from).next().is_some()
    }

    fn module(&self, files: Files<'_>, from: &str, specifier: &str) -> Option<Located> {
        if specifier.starts_with('.') {
            let path = join(parent(from), specifier).filter(|_| is_installed(from))?;
            return declarations(files, &path).map(Located::File);
        }
        let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
        let (name, rest) = slash.map_or((specifier, ""), |(at, _)| (&specifier[..at], &specifier[at + 1..]));
        // The types of `@babel/core` are in `@types/babel__core`.
        let typed = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
        let mut homes = folders(files, from).flat_map(|folder| [join(&folder, name), join(&folder, &typed)]).flatten();
        homes.find_map(|home| files.has_folder(&home).then(|| exported(files, &home, rest))?).map(Located::File)
    }
}

fn is_installed(path: &str) -> bool {
    path.split('/').any(|part| part == FOLDER)
}

/// The `node_modules` folders that the file at `from` looks in, nearest first. An installed file has its real path,
/// so with pnpm it finds the links to its own dependencies beside its package.
fn folders<'f>(files: Files<'f>, from: &'f str) -> impl Iterator<Item = String> + 'f {
    let may_have_one = move |folder: &&str| match is_installed(folder) {
        true => file_name(folder) != FOLDER,
        false => {
            files.is_repo_root(folder)
                || is_installed(from)
                || join(folder, PACKAGE_JSON).is_some_and(|manifest| files.file(&manifest).is_some())
        }
    };
    ancestors(from)
        .filter(may_have_one)
        .filter_map(|folder| join(folder, FOLDER))
        .filter(move |it| files.has_folder(it))
}

/// The declarations that the package in `home` has for `rest`, the part of a specifier after its name.
fn exported(files: Files<'_>, home: &str, rest: &str) -> Option<FileId> {
    let package = package_in(files, home).unwrap_or_default();
    let subpath = if rest.is_empty() { ".".to_owned() } else { format!("./{rest}") };
    let mut targets = targets(&package, &subpath).into_iter();
    let by_exports = targets.find_map(|target| declarations(files, &join(home, &target)?));
    by_exports.or_else(|| match rest {
        "" => main(files, home, package),
        _ => {
            let path = join(home, rest)?;
            declarations(files, &path).or_else(|| main(files, &path, package_in(files, &path)?))
        }
    })
}

fn package_in(files: Files<'_>, folder: &str) -> Option<Package> {
    match files.manifest(files.installed_file(&join(folder, PACKAGE_JSON)?)?)? {
        Manifest::Package(package) => Some(package),
        _ => None,
    }
}

fn main(files: Files<'_>, home: &str, Package { mut entry_points, .. }: Package) -> Option<FileId> {
    entry_points.sort_by_key(|path| !path.contains(".d."));
    entry_points.iter().map(String::as_str).chain(["index"]).find_map(|path| declarations(files, &join(home, path)?))
}

/// What `exports` maps a subpath to: by the most specific pattern first, and then by `types`.
fn targets(package: &Package, subpath: &str) -> Vec<String> {
    let mut fitting = Vec::new();
    for export in &package.exports {
        let star = match export.pattern.split_once('*') {
            Some((before, after)) => subpath.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)),
            None => (export.pattern == subpath).then_some(""),
        };
        let holds = export.conditions.iter().all(|condition| CONDITIONS.contains(&condition.as_str()));
        if let (Some(star), Some(target), true) = (star, &export.target, holds) {
            let is_typed = export.conditions.iter().any(|condition| condition == "types");
            fitting.push(((star.len(), !is_typed), target.replace('*', star)));
        }
    }
    fitting.sort_by_key(|&(rank, _)| rank);
    fitting.into_iter().map(|(_, target)| target).collect()
}

/// The declarations for a path that has no extension, or that of the compiled file.
fn declarations(files: Files<'_>, path: &str) -> Option<FileId> {
    let first = |stem: &str, ends: &[&str]| ends.iter().find_map(|end| files.installed_file(&[stem, end].concat()));
    match path.rsplit_once('.') {
        Some((stem, "js" | "jsx")) => first(stem, &[".d.ts", ".ts"]),
        Some((stem, "mjs")) => first(stem, &[".d.mts", ".d.ts"]),
        Some((stem, "cjs")) => first(stem, &[".d.cts", ".d.ts"]),
        Some((stem, "ts")) => files.installed_file(path).or_else(|| first(stem, &[".d.ts"])),
        Some((_, "mts" | "cts" | "tsx")) => files.installed_file(path),
        _ => first(path, &[".d.ts", "/index.d.ts", ".ts", "/index.ts"]),
    }
}
