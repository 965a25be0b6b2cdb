//! TypeScript's projects: which one a file belongs to, and where its options send an import.

use super::{Locator, globs, split_package, starred};
use crate::shared::paths::{ancestors, file_name, join};
use crate::typescript::manifest::{Compiler, Manifest};
use graphify_resolve::FileId;

/// How many configuration files one tsconfig.json may extend, and how many it may refer to.
const MAX_CONFIGS: usize = 16;
const MAX_REFERENCES: usize = 64;

/// A tsconfig.json and those that it extends, each with its folder. The one that counts most is first.
#[derive(Default)]
pub(super) struct Project<'a>(Vec<(&'a str, Compiler)>);

impl<'a> Project<'a> {
    /// An option, with the folder of the file that sets it.
    pub fn option<T>(&self, option: fn(&Compiler) -> &Option<T>) -> Option<(&'a str, &T)> {
        self.0.iter().find_map(|(folder, config)| Some((*folder, option(config).as_ref()?)))
    }

    pub fn folder(&self, option: fn(&Compiler) -> &Option<String>) -> Option<String> {
        self.option(option).and_then(|(base, folder)| self.path(base, folder))
    }

    fn paths(&self, option: fn(&Compiler) -> &Option<Vec<String>>) -> Option<Vec<String>> {
        self.option(option).map(|(base, paths)| paths.iter().filter_map(|path| self.path(base, path)).collect())
    }

    fn path(&self, base: &str, path: &str) -> Option<String> {
        match path.strip_prefix("${configDir}") {
            Some(rest) => join(self.0.first()?.0, rest.trim_start_matches('/')),
            None => join(base, path),
        }
    }

    fn includes(&self, file: &str) -> bool {
        let files = self.paths(|it| &it.files);
        let own = || self.0.first().filter(|_| files.is_none()).map(|(folder, _)| vec![(*folder).to_owned()]);
        // `src` takes in all below it.
        let covers = |patterns: Option<Vec<String>>| {
            let covers =
                |pattern: &String| std::iter::once(file).chain(ancestors(file)).any(|it| globs::matches(pattern, it));
            patterns.iter().flatten().any(covers)
        };
        files.iter().flatten().any(|listed| listed == file)
            || (covers(self.paths(|it| &it.include).or_else(own)) && !covers(self.paths(|it| &it.exclude)))
    }

    /// The targets of the most specific pattern in `paths` that fits.
    fn mapped(&self, specifier: &str) -> Option<Vec<String>> {
        let (folder, patterns) = self.option(|it| &it.paths)?;
        let fitting = patterns.iter().filter_map(|(pattern, targets)| Some((starred(pattern, specifier)?, targets)));
        let ((_, star), targets) = fitting.max_by_key(|((rank, _), _)| *rank)?;
        let base = self.folder(|it| &it.base_url);
        let path = |target: &String| self.path(base.as_deref().unwrap_or(folder), &target.replace('*', star));
        Some(targets.iter().filter_map(path).collect())
    }
}

impl<'a> Locator<'a> {
    pub(super) fn project(&self, config: FileId) -> Project<'a> {
        let (mut project, mut seen, mut pending) = (Project::default(), Vec::new(), vec![config]);
        while let Some(config) = pending.pop().filter(|_| seen.len() < MAX_CONFIGS) {
            if !seen.contains(&config)
                && let Some(Manifest::Compiler(options)) = self.files.manifest(config)
            {
                seen.push(config);
                pending.extend(options.extends.iter().filter_map(|base| self.base(config, base)));
                project.0.push((self.folder_of(config), options));
            }
        }
        project
    }

    /// The file that `extends` names, by its path or through a package.
    fn base(&self, from: FileId, name: &str) -> Option<FileId> {
        if name.starts_with('.') {
            return self.config(&join(self.folder_of(from), name)?);
        }
        let (name, rest) = split_package(name);
        let (manifest, package) = self.package(name)?;
        let mut targets = self.targets(&package, &format!("./{rest}"), &[]).into_iter().chain([rest.to_owned()]);
        targets.find_map(|target| self.config(&join(self.folder_of(manifest), &target)?))
    }

    fn config(&self, path: &str) -> Option<FileId> {
        let named = file_name(path).ends_with(".json").then(|| self.files.file(path)).flatten();
        named.or_else(|| self.files.file(&format!("{path}.json"))).or_else(|| self.file_in(path, "tsconfig.json"))
    }

    /// The project that includes the importer, then the nearest tsconfig.json if that is another. Bundlers and test
    /// runners read that one, whatever it includes.
    fn projects(&self) -> &[Project<'a>] {
        self.projects.get_or_init(|| {
            let in_folder = |it| self.file_in(it, "tsconfig.json").or_else(|| self.file_in(it, "jsconfig.json"));
            let mut configs = ancestors(self.from).filter_map(in_folder);
            let Some(nearest) = configs.next() else { return Vec::new() };
            match self.owner(nearest) {
                Some((config, project)) if config == nearest => vec![project],
                Some((_, project)) => vec![project, self.project(nearest)],
                None => {
                    [self.project(nearest)].into_iter().chain(configs.find_map(|it| Some(self.owner(it)?.1))).collect()
                }
            }
        })
    }

    /// The project that includes the importer, among `root` and those that it refers to.
    fn owner(&self, root: FileId) -> Option<(FileId, Project<'a>)> {
        let mut configs = vec![root];
        for next in 0..MAX_REFERENCES {
            let config = *configs.get(next)?;
            let project = self.project(config);
            if project.includes(self.from) {
                return Some((config, project));
            }
            let references = project.0.first().into_iter().flat_map(|(_, own)| &own.references).take(MAX_REFERENCES);
            for referred in references.filter_map(|path| self.config(&join(self.folder_of(config), path)?)) {
                if !configs.contains(&referred) {
                    configs.push(referred);
                }
            }
        }
        None
    }

    pub(super) fn compiler_option<T>(&self, option: fn(&Compiler) -> &Option<T>) -> Option<&T> {
        Some(self.projects().first()?.option(option)?.1)
    }

    pub(super) fn module_suffixes(&self) -> &[String] {
        self.compiler_option(|it| &it.module_suffixes).map_or(&[], Vec::as_slice)
    }

    /// The paths that `paths` and `baseUrl` give for a bare name, in the order in which they are tried.
    pub(super) fn mapped_by_compiler(&self, specifier: &str) -> Vec<String> {
        let tried = self.projects().iter().flat_map(|project| {
            let below_base = project.folder(|it| &it.base_url).and_then(|base| join(&base, specifier));
            project.mapped(specifier).into_iter().flatten().chain(below_base)
        });
        tried.collect()
    }

    /// `rootDirs` are one folder to relative imports. These are the other places that `path` may then be in.
    pub(super) fn in_other_roots(&self, path: &str) -> Vec<String> {
        let roots = self.projects().first().and_then(|project| project.paths(|it| &it.root_dirs)).unwrap_or_default();
        let below =
            |root: &String| if root.is_empty() { Some(path) } else { path.strip_prefix(root)?.strip_prefix('/') };
        let Some(rest) = roots.iter().filter_map(below).min_by_key(|rest| rest.len()) else { return Vec::new() };
        roots.iter().filter_map(|root| join(root, rest)).collect()
    }
}
