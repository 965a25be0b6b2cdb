//! The names that bundlers, frameworks and Deno give to the repo's folders.

use super::{Locator, is_relative, split_package, starred};
use crate::shared::paths::{ancestors, join};
use crate::typescript::manifest::{Alias, Aliased, BUNDLERS, Bundler, ImportMap, Manifest, Tool};
use graphify_facts::Name;
use graphify_resolve::Located;

/// The aliases that a package sets up by being used: its name, a prefix, and the folders that the prefix may stand for.
const CONVENTIONS: &[(&str, &str, &[&str])] = &[
    ("nuxt", "~~", &["."]),
    ("nuxt", "@@", &["."]),
    ("nuxt", "~", &["app", ".", "src"]),
    ("nuxt", "@", &["app", ".", "src"]),
    ("nuxt", "#shared", &["shared"]),
    ("nuxt", "#server", &["server"]),
    ("@vue/cli-service", "@", &["src"]),
    ("vite", "", &["."]),
];

/// What follows `prefix` in `prefix` or `prefix/rest`.
fn below<'s>(prefix: &str, specifier: &'s str) -> Option<&'s str> {
    let rest = specifier.strip_prefix(prefix)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

impl Locator<'_> {
    pub(super) fn bundlers_in(&self, folder: &str) -> Vec<Bundler> {
        let configs = self.files.publishers(BUNDLERS, Name::of(folder)).into_iter();
        let bundlers = configs.filter_map(|config| match self.files.manifest(config)? {
            Manifest::Source(source) => source.bundler,
            _ => None,
        });
        bundlers.collect()
    }

    fn bundlers(&self) -> impl Iterator<Item = Bundler> {
        ancestors(self.from).flat_map(|folder| self.bundlers_in(folder))
    }

    pub(super) fn aliased(&self, specifier: &str) -> Option<Located> {
        let targets = self.alias_targets(specifier);
        let located = targets.iter().find_map(|target| match target {
            Aliased::Path(path) if path.split('/').any(|part| part == "node_modules") => Some(Located::External),
            Aliased::Path(path) => self.modules_at(path),
            Aliased::Specifier(other) => Some(self.bare(other)),
            Aliased::Unknown => None,
        });
        // An alias that leads nowhere hides a dependency's name only in some builds, as `vue: vuePath` does.
        located.or((!targets.is_empty() && !self.declares(split_package(specifier).0)).then_some(Located::Missing))
    }

    /// What the aliases around the importer make of a specifier, the likeliest first.
    pub(super) fn alias_targets(&self, specifier: &str) -> Vec<Aliased> {
        let is_dependency = self.declares(split_package(specifier).0);
        let mut targets: Vec<_> = self.in_import_maps(specifier).into_iter().collect();
        for bundler in self.bundlers().filter(|bundler| bundler.tool != Tool::TestRunner || !is_dependency) {
            let mut fitting = bundler.aliases.iter().filter_map(|it| Some((it, starred(&it.pattern, specifier)?.1)));
            let Some(first) = fitting.next() else { continue };
            // One file may configure several builds, which each give the name to a folder of their own.
            let mut same: Vec<_> =
                [first].into_iter().chain(fitting.filter(|(it, _)| it.pattern == first.0.pattern)).collect();
            same.sort_by_key(|(alias, _)| std::cmp::Reverse(self.nearness(alias)));
            targets.extend(same.into_iter().map(|(alias, star)| match &alias.target {
                Aliased::Path(path) => join("", &path.replace('*', star)).map_or(Aliased::Unknown, Aliased::Path),
                Aliased::Specifier(other) => Aliased::Specifier(other.replace('*', star)),
                Aliased::Unknown => Aliased::Unknown,
            }));
        }
        targets.extend(self.conventional(specifier).into_iter().map(Aliased::Path));
        targets
    }

    fn nearness(&self, alias: &Alias) -> usize {
        let Aliased::Path(path) = &alias.target else { return 0 };
        graphify_resolve::nearness(path, self.from)
    }

    fn conventional(&self, specifier: &str) -> Vec<String> {
        let Some(own) = self.packages().first().map(|(own, _)| self.folder_of(*own)) else { return Vec::new() };
        let in_use = CONVENTIONS.iter().filter(|(package, ..)| self.declares(package));
        // SvelteKit's `$lib` is no one else's name, so it needs no declaration.
        let all = in_use.map(|&(_, prefix, folders)| (prefix, folders)).chain([("$lib", &["src/lib"][..])]);
        let fitting = all.filter_map(|(prefix, folders)| Some((below(prefix, specifier)?, folders)));
        fitting.flat_map(|(rest, folders)| folders.iter().filter_map(move |it| join(&join(own, it)?, rest))).collect()
    }

    /// Whether a framework makes the module as it builds.
    pub(super) fn is_generated(&self, specifier: &str) -> bool {
        ["$app", "$env", "$service-worker"].iter().any(|prefix| below(prefix, specifier).is_some())
            || (below("#app", specifier).is_some() && self.declares("nuxt"))
    }

    pub(super) fn below_roots(&self, specifier: &str) -> Option<Located> {
        self.bundlers().flat_map(|bundler| bundler.roots).find_map(|root| self.modules_at(&join(&root, specifier)?))
    }

    fn in_import_maps(&self, specifier: &str) -> Option<Aliased> {
        self.packages().iter().find_map(|(own, package)| {
            let folder = self.folder_of(*own);
            self.in_import_map(folder, &package.import_map, specifier).or_else(|| {
                let file = self.file_in(folder, package.import_map_file.as_ref()?)?;
                let Manifest::ImportMap(map) = self.files.manifest(file)? else { return None };
                self.in_import_map(self.folder_of(file), &map, specifier)
            })
        })
    }

    /// The longest key that fits, in the narrowest scope that has one. `"@/": "./src/"` stands for all below it.
    fn in_import_map(&self, folder: &str, map: &ImportMap, specifier: &str) -> Option<Aliased> {
        let is_around = |scope: &str| {
            scope.is_empty() || join(folder, scope).is_some_and(|it| ancestors(self.from).any(|around| around == it))
        };
        let fitting = map.scopes.iter().filter(|(scope, _)| is_around(scope)).flat_map(|(scope, pairs)| {
            pairs.iter().filter_map(move |(key, target)| {
                Some(((scope.len(), key.len()), target, below(key.trim_end_matches('/'), specifier)?))
            })
        });
        let (_, target, rest) = fitting.max_by_key(|(rank, ..)| *rank)?;
        match is_relative(target) {
            true => join(&join(folder, target)?, rest).map(Aliased::Path),
            false => Some(Aliased::Specifier(target.clone())),
        }
    }
}
