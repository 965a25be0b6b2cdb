//! Finds the file that an import means: by its path, through tsconfig.json, or in a package of the repo.

use super::config::{LERNA, MANIFEST, PACKAGES, PNPM_WORKSPACE};
use crate::shared::paths::{ancestors, file_name, join, parent};
use graphify_facts::Name;
use graphify_resolve::{FileId, Files, Located};

/// How many configuration files one tsconfig.json may bring in.
const MAX_CONFIGS: usize = 16;
/// The modules that the stubs describe.
const STUBBED: &[&str] = &["react", "svelte/store", "vue"];
const TYPESCRIPT_FIRST: &[&str] = &[".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".vue"];
const JAVASCRIPT_FIRST: &[&str] = &[".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".vue"];

pub(super) fn module(files: Files<'_>, from: &str, specifier: &str) -> Located {
    // A bundler's query, as in `./worker?inline`, is no part of the path.
    let specifier = specifier.split('?').next().unwrap_or(specifier);
    let locator = Locator { files, from, is_javascript: from.trim_end_matches('x').ends_with("js") };
    if specifier.ends_with(".json") || specifier.starts_with("node:") {
        return Located::External;
    }
    if specifier == "." || specifier == ".." || specifier.starts_with("./") || specifier.starts_with("../") {
        let found = join(parent(from), specifier).and_then(|path| match file_name(specifier) {
            "" | "." | ".." => locator.folder(&path),
            _ => locator.path(&path),
        });
        return found.map_or(Located::Missing, Located::File);
    }
    let found = locator
        .aliased(specifier)
        .or_else(|| locator.svelte_library(specifier))
        .or_else(|| locator.private(specifier))
        .or_else(|| locator.packaged(specifier));
    found.map_or(if STUBBED.contains(&specifier) { Located::Library } else { Located::External }, Located::File)
}

struct Locator<'a> {
    files: Files<'a>,
    from: &'a str,
    is_javascript: bool,
}

impl<'a> Locator<'a> {
    fn file_in(&self, folder: &str, name: &str) -> Option<FileId> {
        self.files.file(&join(folder, name)?)
    }

    fn folder_of(&self, file: FileId) -> &'a str {
        parent(self.files.path(file))
    }

    fn values(&self, file: FileId, key: &'a str) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
        self.files.settings(file).iter().filter(move |(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    fn path(&self, path: &str) -> Option<FileId> {
        self.source(path).or_else(|| self.folder(path))
    }

    /// The source file at a path that lacks its extension, or has the one that it will be compiled to.
    fn source(&self, path: &str) -> Option<FileId> {
        let first = |stem: &str, extensions: &[&str]| {
            extensions.iter().find_map(|extension| self.files.file(&[stem, extension].concat()))
        };
        let (stem, extension) = path.rsplit_once('.').unwrap_or((path, ""));
        let compiled_from: &[&str] = match extension {
            "js" | "jsx" => &[".ts", ".tsx", ".d.ts", ".js", ".jsx"],
            "mjs" => &[".mts", ".d.mts", ".mjs"],
            "cjs" => &[".cts", ".d.cts", ".cjs"],
            "ts" | "tsx" | "mts" | "cts" | "vue" | "svelte" if let Some(file) = self.files.file(path) => {
                return Some(file);
            }
            _ => return first(path, if self.is_javascript { JAVASCRIPT_FIRST } else { TYPESCRIPT_FIRST }),
        };
        self.is_javascript.then(|| self.files.file(path)).flatten().or_else(|| first(stem, compiled_from))
    }

    fn folder(&self, folder: &str) -> Option<FileId> {
        let main = self
            .file_in(folder, MANIFEST)
            .and_then(|manifest| self.values(manifest, "main").find_map(|main| self.target(folder, main)));
        main.or_else(|| self.source(&join(folder, "index")?))
    }

    /// The source of a file that the package in `folder` names. It is often one that the build has yet to make.
    fn target(&self, folder: &str, target: &str) -> Option<FileId> {
        let source = |path: &str| self.source(path).or_else(|| self.source(&join(path, "index")?));
        let path = join(folder, target)?;
        let built = path.strip_prefix(folder)?.trim_start_matches('/');
        let extensions = [".d.ts", ".d.mts", ".d.cts", ".js", ".mjs", ".cjs", ".jsx"];
        let stem = extensions.iter().find_map(|extension| built.strip_suffix(extension)).unwrap_or(built);
        let configs = self.file_in(folder, "tsconfig.json").map(|config| self.lineage(config)).unwrap_or_default();
        let root = self.folder_option(&configs, "rootDir").or_else(|| join(folder, "src"))?;
        let configured = self
            .folder_option(&configs, "outDir")
            .and_then(|out| source(&join(&root, join(folder, stem)?.strip_prefix(&out)?.strip_prefix('/')?)?));
        configured.or_else(|| source(&path)).or_else(|| {
            let mut tails = std::iter::successors(Some(stem), |rest| Some(rest.split_once('/')?.1));
            tails.find_map(|tail| source(&join(&root, tail)?).or_else(|| source(&join(folder, tail)?)))
        })
    }

    /// A tsconfig.json and those that it extends, the one that counts most first.
    fn lineage(&self, config: FileId) -> Vec<FileId> {
        let (mut lineage, mut pending) = (Vec::new(), vec![config]);
        while let Some(config) = pending.pop().filter(|_| lineage.len() < MAX_CONFIGS) {
            if !lineage.contains(&config) {
                lineage.push(config);
                pending.extend(self.values(config, "extends").filter_map(|base| self.config(config, base)));
            }
        }
        lineage
    }

    /// The configuration file that another one names.
    fn config(&self, from: FileId, name: &str) -> Option<FileId> {
        let path = if name.starts_with('.') {
            join(self.folder_of(from), name)?
        } else {
            let (package, rest) = split_package(name);
            join(self.folder_of(self.package(package)?), rest)?
        };
        let file = self.files.file(&path).or_else(|| self.files.file(&format!("{path}.json")));
        file.or_else(|| self.file_in(&path, "tsconfig.json"))
    }

    fn folder_option(&self, configs: &[FileId], option: &str) -> Option<String> {
        let set = configs.iter().find_map(|&config| Some((config, self.files.setting(config, option)?)));
        set.and_then(|(config, folder)| self.configured_path(configs, self.folder_of(config), folder))
    }

    fn configured_path(&self, configs: &[FileId], base: &str, path: &str) -> Option<String> {
        match path.strip_prefix("${configDir}") {
            Some(rest) => join(self.folder_of(*configs.first()?), rest.trim_start_matches('/')),
            None => join(base, path),
        }
    }

    /// Follows `paths` and `baseUrl` of the nearest tsconfig.json, or of a project beside it that it refers to.
    fn aliased(&self, specifier: &str) -> Option<FileId> {
        let in_folder =
            |folder| self.file_in(folder, "tsconfig.json").or_else(|| self.file_in(folder, "jsconfig.json"));
        let nearest = ancestors(self.from).find_map(in_folder)?;
        let referred = self.values(nearest, "reference").filter_map(|project| self.config(nearest, project));
        let beside = referred.filter(|&project| self.folder_of(project) == self.folder_of(nearest));
        std::iter::once(nearest).chain(beside).find_map(|project| {
            let configs = self.lineage(project);
            let base = self.folder_option(&configs, "baseUrl");
            let mapped =
                configs.iter().find(|&&config| self.files.setting(config, "paths").is_some()).and_then(|&config| {
                    let base = base.as_deref().unwrap_or(self.folder_of(config));
                    let targets = self.mapped(config, "paths:", specifier);
                    targets.iter().find_map(|target| self.path(&self.configured_path(&configs, base, target)?))
                });
            mapped.or_else(|| self.path(&join(&base?, specifier)?))
        })
    }

    /// The targets of the most specific pattern in a map that matches `name`.
    fn mapped(&self, file: FileId, map: &str, name: &str) -> Vec<String> {
        let matching = self.files.settings(file).iter().filter_map(|(key, target)| {
            let pattern = key.strip_prefix(map)?;
            let Some((before, after)) = pattern.split_once('*') else {
                return (pattern == name).then(|| ((usize::MAX, 0), target.clone()));
            };
            let star = name.strip_prefix(before)?.strip_suffix(after)?;
            Some(((before.len(), after.len()), target.replace('*', star)))
        });
        let matching: Vec<_> = matching.collect();
        let best = matching.iter().map(|(rank, _)| *rank).max();
        matching.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, target)| target).collect()
    }

    fn manifests(&self) -> impl Iterator<Item = FileId> {
        ancestors(self.from).filter_map(|folder| self.file_in(folder, MANIFEST))
    }

    /// Follows SvelteKit's `$lib`, which only a generated tsconfig.json spells out.
    fn svelte_library(&self, specifier: &str) -> Option<FileId> {
        let rest = specifier.strip_prefix("$lib").filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
        self.path(&join(self.folder_of(self.manifests().next()?), &format!("src/lib{rest}"))?)
    }

    /// Follows a `#name` through the `imports` of the importer's package.
    fn private(&self, specifier: &str) -> Option<FileId> {
        let manifest = specifier.starts_with('#').then(|| self.manifests().next())??;
        self.mapped(manifest, "imports:", specifier).iter().find_map(|target| match target.starts_with('.') {
            true => self.target(self.folder_of(manifest), target),
            false => self.packaged(target),
        })
    }

    fn packaged(&self, specifier: &str) -> Option<FileId> {
        let (name, rest) = split_package(specifier);
        let manifest = self.package(name)?;
        let folder = self.folder_of(manifest);
        let subpath = if rest.is_empty() { ".".to_owned() } else { format!("./{rest}") };
        let exported =
            self.mapped(manifest, "exports:", &subpath).iter().find_map(|target| self.target(folder, target));
        exported.or_else(|| match rest {
            "" => self.folder(folder).or_else(|| self.target(folder, "index")),
            _ => self.target(folder, rest),
        })
    }

    /// The manifest of a package in the repo that the importer can reach by name: its own, a linked one, or one in its
    /// workspace. Any other of that name, such as a fixture, is not the one that would be installed.
    fn package(&self, name: &str) -> Option<FileId> {
        let linked = format!("linked:{name}");
        let link = self.manifests().find_map(|own| join(self.folder_of(own), self.files.setting(own, &linked)?));
        if let Some(folder) = link {
            return self.file_in(&folder, MANIFEST);
        }
        let named = self.files.publishers(PACKAGES, Name::of(name));
        let first = *named.first()?;
        let in_workspace = |root: &str| {
            let lists = [MANIFEST, PNPM_WORKSPACE, LERNA].into_iter().filter_map(|list| self.file_in(root, list));
            let patterns: Vec<_> = lists.flat_map(|list| self.values(list, "workspace")).collect();
            let is_member = |&package: &FileId| {
                patterns
                    .iter()
                    .any(|pattern| join(root, pattern).is_some_and(|it| matches(&it, self.folder_of(package))))
            };
            named.iter().copied().find(is_member)
        };
        let is_sibling = || self.manifests().any(|own| self.files.setting(own, &format!("sibling:{name}")).is_some());
        (self.manifests().find(|own| named.contains(own)))
            .or_else(|| ancestors(self.from).find_map(in_workspace))
            .or_else(|| is_sibling().then_some(first))
    }
}

/// The package that a specifier names, and the path within it.
fn split_package(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    slash.map_or((specifier, ""), |(at, _)| (&specifier[..at], &specifier[at + 1..]))
}

/// Whether a workspace's pattern takes in a folder. `**` takes in all below it.
fn matches(pattern: &str, folder: &str) -> bool {
    let mut parts = folder.split('/');
    for wanted in pattern.split('/') {
        let fits = |part: &str| match wanted.split_once('*') {
            Some((before, after)) => part.starts_with(before) && part.ends_with(after),
            None => part == wanted,
        };
        if wanted == "**" {
            return true;
        }
        if !parts.next().is_some_and(fits) {
            return false;
        }
    }
    parts.next().is_none()
}
