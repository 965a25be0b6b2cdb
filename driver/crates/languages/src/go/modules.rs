//! Where an import path leads. A package is stood for by the first of its files.

use super::manifest::Manifest;
use super::vocabulary::{COMMAND_FILES, FILES, MODULE_FILE, MODULES, WORKSPACE_FILE};
use super::vocabulary::{folder_namespace, likely_name};
use crate::shared::paths;
use graphify_facts::Name;
use graphify_resolve::{FileId, Files, Located};

/// The packages of which the stubs describe a part.
const STUBBED: [&str; 10] =
    ["cmp", "errors", "fmt", "golang.org/x/exp/slices", "io", "iter", "maps", "slices", "sync", "sync/atomic"];

/// The namespace of a package in the stubs.
pub fn stubbed(package: &str) -> Name {
    folder_namespace("").child(Name::of(package))
}

pub fn locate(files: Files<'_>, from: &str, path: &str) -> Located {
    if path.starts_with('.') {
        return package_at(files, paths::parent(from), path).map_or(Located::Missing, Located::File);
    }
    let own = nearest(files, from, MODULE_FILE);
    let found = in_modules(files, from, own, path)
        .or_else(|| vendored(files, from, path))
        .or_else(|| own.is_none().then(|| without_modules(files, from, path))?);
    match found {
        Some(file) => Located::File(file),
        None if STUBBED.contains(&path) => Located::Namespace(stubbed(likely_name(path))),
        None => Located::External,
    }
}

/// The file called `name` in the nearest folder around `path` that has one.
fn nearest(files: Files<'_>, path: &str, name: &str) -> Option<FileId> {
    paths::ancestors(path).find_map(|folder| files.file(&paths::join(folder, name)?))
}

fn package_at(files: Files<'_>, folder: &str, relative: &str) -> Option<FileId> {
    let folder = folder_namespace(&paths::join(folder, relative)?);
    [FILES, COMMAND_FILES].into_iter().find_map(|key| files.publishers(folder, key).first().copied())
}

/// Each way to split an import path into a module's path and a folder in that module, the longest module first.
fn splits(path: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    std::iter::once((path, "")).chain(path.rmatch_indices('/').map(|(at, _)| (&path[..at], &path[at + 1..])))
}

fn in_modules(files: Files<'_>, from: &str, own: Option<FileId>, path: &str) -> Option<FileId> {
    let workspace = nearest(files, from, WORKSPACE_FILE);
    splits(path).find_map(|(module, rest)| {
        let home = home_of(files, own, workspace, module)?;
        let package = package_at(files, &home, rest)?;
        // A folder with a `go.mod` of its own is no part of the module around it.
        let manifest = nearest(files, files.path(package), MODULE_FILE);
        manifest.is_none_or(|manifest| paths::parent(files.path(manifest)).len() <= home.len()).then_some(package)
    })
}

/// The folder of a module, as the module `own` sees it. Any module of the repo counts, even if it is required by
/// version, since its source is here.
fn home_of(files: Files<'_>, own: Option<FileId>, workspace: Option<FileId>, module: &str) -> Option<String> {
    let folder = |manifest| paths::parent(files.path(manifest));
    let read = |file: Option<FileId>| file.and_then(|file| files.manifest::<Manifest>(file)).unwrap_or_default();
    let declared = read(own);
    if declared.module.as_deref() == Some(module) {
        return own.map(|own| folder(own).to_owned());
    }
    let homes: Vec<_> = files.publishers(MODULES, Name::of(module)).into_iter().map(folder).collect();
    let workspace = read(workspace);
    let used = homes.iter().copied().find(|home| workspace.uses.iter().any(|used| used == home));
    let mut replacements = workspace.replacements.iter().chain(&declared.replacements);
    let replaced = || replacements.find(|(replaced, _)| replaced == module).map(|(_, home)| home.as_str());
    // Fixtures are modules of any name, which nothing else imports.
    let is_real = |home: &&str| !home.split('/').any(|part| part == "testdata");
    let shallowest = || homes.into_iter().filter(is_real).min_by_key(|home| home.matches('/').count());
    used.or_else(replaced).or_else(shallowest).map(str::to_owned)
}

fn vendored(files: Files<'_>, from: &str, path: &str) -> Option<FileId> {
    let relative = is_hosted(path).then(|| format!("vendor/{path}"))?;
    paths::ancestors(from).find_map(|folder| package_at(files, folder, &relative))
}

/// Whether a path starts with a host's name, as none in the standard library does.
pub fn is_hosted(path: &str) -> bool {
    path.split('/').next().is_some_and(|first| first.contains('.'))
}

/// A tree with no `go.mod` is a `GOPATH`, or else one project whose own import path is written nowhere.
fn without_modules(files: Files<'_>, from: &str, path: &str) -> Option<FileId> {
    let is_root = |folder: &&str| is_hosted(path) || (paths::file_name(folder) == "src" && path.contains('/'));
    let in_gopath = paths::ancestors(from).filter(is_root).find_map(|folder| package_at(files, folder, path));
    in_gopath.or_else(|| {
        let has_library = !files.publishers(folder_namespace(""), FILES).is_empty();
        let is_project = |&(project, rest): &(&str, &str)| {
            let is_named_so = files.publishers(folder_namespace("").child(Name::of(likely_name(project))), FILES);
            // A path of the form host/owner/project/folder is taken to be ours, unless the root package says otherwise.
            let has_the_form = project.matches('/').count() >= 2 && !rest.is_empty();
            is_hosted(project) && (!is_named_so.is_empty() || (has_the_form && (!has_library || rest.contains('/'))))
        };
        // Only its tests import the package of their own folder.
        let is_other = |rest: &str| rest != paths::parent(from) || from.ends_with("_test.go");
        let mut folders = splits(path).rev().filter(is_project).map(|(_, rest)| rest).filter(|rest| is_other(rest));
        folders.find_map(|rest| package_at(files, "", rest))
    })
}
