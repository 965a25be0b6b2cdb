//! Finds the files that an import means.
//!
//! A path is looked up among the `sources`. A bare name goes through the importer's tsconfig.json (`projects`), then
//! its bundler's or runtime's `aliases`, then the repo's `packages`. If none of them places it, it is external only
//! with proof: `lodash` is if package.json declares it, and `@/lib` never is.

mod aliases;
mod globs;
mod packages;
mod projects;
mod sources;

pub(super) use globs::specifier as glob_specifier;

use super::manifest::{DENO_JSON, Dependency, Manifest, PACKAGE_JSON, Package};
use super::vocabulary::{ASSERTING_MODULES, FAMILY};
use crate::shared::paths::{ancestors, file_name, join, parent};
use graphify_facts::{Builder, ExprId, Name, Space};
use graphify_resolve::{FileId, Files, Located};
use projects::Project;
use std::cell::OnceCell;

/// The namespace in which a source file publishes each folder that it lies in, for globs.
const FOLDERS: Name = FAMILY.child(Name::fixed("<folders>"));
/// The namespace in which it publishes the last word of any specifier that could mean it.
const STEMS: Name = FAMILY.child(Name::fixed("<stems>"));
/// The modules that the stubs describe.
const STUBBED: &[&str] = &["react", "svelte/store", "typeorm", "vue"];
/// The modules that need no `node:` before them, and Bun's own.
const BUILT_IN: &str = "assert async_hooks buffer bun child_process cluster console constants crypto dgram \
    diagnostics_channel dns domain events fs http http2 https inspector module net os path perf_hooks process punycode \
    querystring readline repl stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib";
/// Files that a bundler imports and that hold no code.
const ASSETS: &str =
    "avif css gif ico jpeg jpg json less mp3 mp4 png sass scss styl svg ttf txt webp woff woff2 yaml yml";

/// Lets other files find the one at `path` without knowing its path.
pub(super) fn publish(out: &mut Builder<'_>, path: &str) {
    ancestors(path).for_each(|folder| out.publish(FOLDERS, Name::of(folder), Space::ALL, ExprId::UNKNOWN));
    out.publish_path(STEMS, [stem(if stem(path) == "index" { parent(path) } else { path })]);
}

/// `button` for `@ui/button.ios.js`, and `ui` for `@ui`.
fn stem(path: &str) -> &str {
    file_name(path).trim_start_matches('@').split('.').next().unwrap_or_default()
}

pub(super) fn module(files: Files<'_>, from: &str, specifier: &str) -> Located {
    let locator = Locator { files, from, specifier, packages: OnceCell::new(), projects: OnceCell::new() };
    if let Some((pattern, excluded)) = globs::parts(specifier) {
        return locator.glob(pattern, excluded);
    }
    // Loaders and a query, as in `worker-loader!./job?inline`, are no part of the path.
    let specifier = specifier.rsplit('!').next().and_then(|path| path.split('?').next()).unwrap_or(specifier);
    let is_asset = specifier.rsplit_once('.').is_some_and(|(_, extension)| is_listed(ASSETS, extension));
    match locator.any(specifier) {
        Located::Missing if is_asset => Located::External,
        located => located,
    }
}

fn outside(specifier: &str) -> Located {
    let is_described = STUBBED.contains(&specifier) || ASSERTING_MODULES.contains(&specifier);
    if is_described { Located::Library } else { Located::External }
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn is_relative(specifier: &str) -> bool {
    matches!(specifier.split('/').next(), Some("." | ".."))
}

/// The package that a specifier names, and the path within it.
fn split_package(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    slash.map_or((specifier, ""), |(at, _)| (&specifier[..at], &specifier[at + 1..]))
}

/// What the `*` of `pattern` stands for in `name`, and how specific the pattern is.
fn starred<'n>(pattern: &str, name: &'n str) -> Option<((usize, usize), &'n str)> {
    let Some((before, after)) = pattern.split_once('*') else {
        return (pattern == name).then_some(((usize::MAX, 0), ""));
    };
    Some(((before.len(), after.len()), name.strip_prefix(before)?.strip_suffix(after)?))
}

struct Locator<'a> {
    files: Files<'a>,
    from: &'a str,
    /// As it is written.
    specifier: &'a str,
    packages: OnceCell<Vec<(FileId, Package)>>,
    projects: OnceCell<Vec<Project<'a>>>,
}

impl<'a> Locator<'a> {
    fn any(&self, specifier: &str) -> Located {
        if is_relative(specifier) {
            return self.relative(specifier).unwrap_or(Located::Missing);
        }
        if specifier.starts_with("node:") {
            return outside(specifier);
        }
        let mapped = self.mapped_by_compiler(specifier);
        (mapped.iter().find_map(|path| self.modules_at(path)))
            .or_else(|| self.aliased(specifier))
            .or_else(|| self.below_roots(specifier))
            .or_else(|| self.private(specifier))
            .unwrap_or_else(|| self.bare(specifier))
    }

    fn relative(&self, specifier: &str) -> Option<Located> {
        let path = join(parent(self.from), specifier)?;
        if matches!(file_name(specifier), "" | "." | "..") {
            return self.folder(&path).map(Located::File);
        }
        self.modules_at(&path).or_else(|| self.in_other_roots(&path).iter().find_map(|path| self.modules_at(path)))
    }

    /// A name that no alias stands for.
    fn bare(&self, specifier: &str) -> Located {
        let (name, rest) = split_package(specifier);
        if let Some((manifest, package)) = self.package(name).or_else(|| self.sibling(name)) {
            return self.exported(manifest, &package, rest).map_or(Located::Missing, Located::File);
        }
        // `npm:chalk`, `https://deno.land/x`, `virtual:icons`.
        let has_scheme = name.contains(':');
        let is_outside = match self.dependency(name) {
            Some((_, Dependency::Member(_) | Dependency::Folder(_))) => false,
            Some(_) => true,
            None if has_scheme || is_listed(BUILT_IN, name) || self.declares(&format!("@types/{name}")) => true,
            None => self.is_generated(specifier) || !self.may_be_own(specifier),
        };
        if is_outside { outside(specifier) } else { Located::Missing }
    }

    /// The package of a sibling repo that a dependency from a registry or from git stands for.
    fn sibling(&self, name: &str) -> Option<(FileId, Package)> {
        let mut siblings = self.files.sibling_packages(super::packaging::ECOSYSTEM.name);
        self.packages_in(&siblings.find(|package| package.name == name && self.declares(name))?.folder).next()
    }

    /// Whether an alias that was not read could make an undeclared name a module of the repo.
    fn may_be_own(&self, specifier: &str) -> bool {
        let is_package_name = specifier.trim_start_matches('@').starts_with(char::is_alphanumeric);
        !is_package_name
            || (self.files.exists(STEMS.child(Name::of(stem(specifier)))) && !STUBBED.contains(&specifier))
            || !self.files.publishers(super::manifest::PACKAGES, Name::of(split_package(specifier).0)).is_empty()
    }

    fn file_in(&self, folder: &str, name: &str) -> Option<FileId> {
        self.files.file(&join(folder, name)?)
    }

    fn folder_of(&self, file: FileId) -> &'a str {
        parent(self.files.path(file))
    }

    fn read_package(&self, file: FileId) -> Option<(FileId, Package)> {
        if let Manifest::Package(package) = self.files.manifest(file)? { Some((file, package)) } else { None }
    }

    fn packages_in(&self, folder: &str) -> impl Iterator<Item = (FileId, Package)> {
        let manifests = [PACKAGE_JSON].into_iter().chain(DENO_JSON).filter_map(move |name| self.file_in(folder, name));
        manifests.filter_map(|manifest| self.read_package(manifest))
    }

    /// The packages that the importer lies in, its own first.
    fn packages(&self) -> &[(FileId, Package)] {
        self.packages.get_or_init(|| ancestors(self.from).flat_map(|folder| self.packages_in(folder)).collect())
    }

    /// The nearest declaration of a dependency, with the folder of the package that makes it.
    fn dependency(&self, name: &str) -> Option<(&'a str, &Dependency)> {
        self.packages().iter().find_map(|(file, package)| Some((self.folder_of(*file), package.dependency(name)?)))
    }

    fn declares(&self, name: &str) -> bool {
        self.dependency(name).is_some()
    }
}
