//! The repo's own packages: which one a name means, and what it exports.

use super::{Locator, globs, starred};
use crate::shared::paths::{ancestors, join};
use crate::typescript::manifest::{Dependency, Export, LERNA, Manifest, PACKAGES, PNPM_WORKSPACE, Package, Tool};
use graphify_facts::Name;
use graphify_resolve::{FileId, Located};

impl Locator<'_> {
    /// A package in the repo that the importer can reach by name: a linked one, its own, or one in its workspace. Any
    /// other of that name, such as a fixture, is not the one that would be installed.
    pub(super) fn package(&self, name: &str) -> Option<(FileId, Package)> {
        let dependency = self.dependency(name);
        let name = match dependency {
            Some((own, Dependency::Folder(folder))) => return self.packages_in(&join(own, folder)?).next(),
            Some((_, Dependency::Elsewhere)) => return None,
            Some((_, Dependency::Member(member))) => member,
            _ => name,
        };
        let named = self.files.publishers(PACKAGES, Name::of(name));
        let first = *named.first()?;
        let found = (self.packages().iter().map(|(own, _)| *own).find(|own| named.contains(own)))
            .or_else(|| ancestors(self.from).find_map(|root| self.member_among(root, &named)))
            .or(matches!(dependency, Some((_, Dependency::Member(_)))).then_some(first))?;
        // `"clock": "^1.0.0"` comes from the registry if the workspace's own is 2.0.0.
        self.read_package(found).filter(|(_, package)| match (dependency, package.major) {
            (Some((_, &Dependency::Range { major: Some(wanted) })), Some(major)) => wanted == major,
            _ => true,
        })
    }

    fn member_among(&self, root: &str, named: &[FileId]) -> Option<FileId> {
        let lists = [PNPM_WORKSPACE, LERNA].into_iter().filter_map(|list| self.read_package(self.file_in(root, list)?));
        let patterns: Vec<_> = lists.chain(self.packages_in(root)).flat_map(|(_, list)| list.members).collect();
        named.iter().copied().find(|&package| {
            let folder = self.folder_of(package);
            // `!**/test/**` also leaves out `test` itself.
            let fits = |pattern: &str| {
                join(root, pattern)
                    .is_some_and(|it| globs::matches(&it, folder) || globs::matches(it.trim_end_matches("/**"), folder))
            };
            patterns.iter().any(|pattern| !pattern.starts_with('!') && fits(pattern))
                && !patterns.iter().filter_map(|pattern| pattern.strip_prefix('!')).any(fits)
        })
    }

    /// The file that a package gives for `rest`, the part of a specifier after its name.
    pub(super) fn exported(&self, manifest: FileId, package: &Package, rest: &str) -> Option<FileId> {
        let folder = self.folder_of(manifest);
        let subpath = if rest.is_empty() { ".".to_owned() } else { format!("./{rest}") };
        let targets = self.targets(package, &subpath, &self.conditions());
        targets.iter().find_map(|target| self.target(folder, target)).or_else(|| match rest {
            "" => self.folder(folder).or_else(|| self.target(folder, "index")),
            _ => self.target(folder, rest),
        })
    }

    /// Follows a `#name` through the `imports` of the importer's package.
    pub(super) fn private(&self, specifier: &str) -> Option<Located> {
        let (manifest, package) = self.packages().first().filter(|_| specifier.starts_with('#'))?;
        self.targets(package, specifier, &self.conditions()).iter().find_map(|target| match target.starts_with('.') {
            true => self.target(self.folder_of(*manifest), target).map(Located::File),
            false => Some(self.bare(target)),
        })
    }

    /// The targets of the most specific pattern that fits `subpath`. The first whose conditions hold is the one that
    /// is loaded. The others follow it, since the source of only one of them may be found, and `types` is last.
    pub(super) fn targets(&self, package: &Package, subpath: &str, conditions: &[&str]) -> Vec<String> {
        let fitting = || package.exports.iter().filter_map(|it| Some((starred(&it.pattern, subpath)?, it)));
        let best = fitting().map(|((rank, _), _)| rank).max();
        let mut exports: Vec<_> = fitting().filter(|((rank, _), _)| Some(*rank) == best).collect();
        // A condition such as `source` or `@acme/source` names the very file that is wanted here.
        let holds = |condition: &String| {
            condition == "default" || conditions.contains(&&**condition) || condition.contains("source")
        };
        let order =
            |export: &Export| (export.conditions.iter().any(|it| it == "types"), !export.conditions.iter().all(holds));
        exports.sort_by_key(|(_, export)| order(export));
        exports.iter().map_while(|((_, star), export)| Some(export.target.as_ref()?.replace('*', star))).collect()
    }

    /// The conditions that hold where and how the importer loads a package.
    fn conditions(&self) -> Vec<&str> {
        let mut conditions = vec!["module-sync", if self.is_required() { "require" } else { "import" }];
        if self.is_native() {
            conditions.push("react-native");
        } else if self.is_bundled() {
            conditions.extend(["browser", "module", "development", "svelte"]);
        } else if self.packages().first().is_some_and(|(own, _)| self.files.path(*own).contains("deno.json")) {
            conditions.extend(["deno", "node"]);
        } else {
            conditions.push("node");
        }
        conditions.extend(self.compiler_option(|it| &it.custom_conditions).into_iter().flatten().map(String::as_str));
        conditions
    }

    /// Whether the importer's own package is built for the browser.
    fn is_bundled(&self) -> bool {
        let own = self.packages().first().map(|(own, _)| self.folder_of(*own));
        own.is_some_and(|folder| self.bundlers_in(folder).iter().any(|bundler| bundler.tool == Tool::Bundler))
    }

    /// Whether the importer says `require`, or is compiled to that.
    fn is_required(&self) -> bool {
        let own = self.files.file(self.from).and_then(|file| self.files.manifest(file));
        if matches!(own, Some(Manifest::Source(source)) if source.required.iter().any(|it| it == self.specifier)) {
            return true;
        }
        match (self.from.rsplit('.').next(), self.compiler_option(|it| &it.module).map(String::as_str)) {
            (Some("cts"), _) | (Some("ts" | "tsx"), Some("commonjs")) => !self.is_bundled(),
            (Some("ts" | "tsx"), Some(module)) if module.starts_with("node") => {
                !self.packages().first().is_some_and(|(_, package)| package.is_module)
            }
            _ => false,
        }
    }
}
