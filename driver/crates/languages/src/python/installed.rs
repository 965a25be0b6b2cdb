//! The packages of a virtual environment. Stubs come before source, as PEP 561 has it.

use super::modules::{folder_namespace, is_package};
use super::search_path::CONFIGS;
use crate::shared::paths::{ancestors, join, parent};
use graphify_facts::Name;
use graphify_resolve::{FileId, Files, InstalledRules, Located, Origin, Unit};

const SITE: &str = "/site-packages/";
const STUBS: &str = "-stubs";

pub(super) struct Environment;

impl InstalledRules for Environment {
    fn is_present(&self, files: Files<'_>, from: &str) -> bool {
        site_packages(files, from).is_some()
    }

    fn module(&self, files: Files<'_>, from: &str, specifier: &str) -> Option<Located> {
        let Some((environment, inner)) = from.rsplit_once(SITE) else {
            let site = site_packages(files, from).filter(|_| !specifier.starts_with('.'))?;
            return in_site(files, &site, &specifier.replace('.', "/")).map(Located::File);
        };
        let dotted = specifier.trim_start_matches('.');
        let package = match (specifier.len() - dotted.len()).checked_sub(1) {
            Some(levels) => ancestors(inner).nth(levels).map(|package| package.replacen(STUBS, "", 1)),
            None => Some(String::new()),
        };
        let path = package.and_then(|package| join(&package, &dotted.replace('.', "/")));
        let file = path.and_then(|path| in_site(files, &[environment, SITE].concat(), &path));
        Some(file.map_or(Located::External, Located::File))
    }

    /// `requests.adapters` is a file beside the `__init__.py` of `requests`.
    fn places<'a>(&self, _: Files<'a>, unit: &'a Unit<'a>) -> Vec<(Name, String)> {
        let folder = (unit.origin == Origin::Dependency && is_package(unit.path)).then(|| parent(unit.path));
        Vec::from_iter(folder.map(|folder| (folder_namespace(folder), folder.to_owned())))
    }

    fn publishers(&self, files: Files<'_>, folder: &str, name: Name) -> Vec<FileId> {
        let listing = files.listing(folder);
        let module = listing.iter().filter_map(|entry| entry.split('.').next()).find(|&stem| Name::of(stem) == name);
        Vec::from_iter(module.and_then(|module| module_at(files, &join(folder, module)?)))
    }
}

/// The folder of the packages in the environment of the nearest project that has one.
fn site_packages(files: Files<'_>, from: &str) -> Option<String> {
    let has = |folder: &str, name: &str| join(folder, name).is_some_and(|path| files.file(&path).is_some());
    let is_project = |folder: &&str| {
        files.is_repo_root(folder)
            || parent(folder).is_empty()
            || CONFIGS.into_iter().chain(["setup.py", "manage.py"]).any(|name| has(folder, name))
    };
    ancestors(from).filter(is_project).find_map(|project| {
        let environments = files.marked_folders(&join(project, "pyvenv.cfg")?);
        let environment = join(project, environments.iter().min_by_key(|name| *name != ".venv")?)?;
        let pythons = files.listing(&format!("{environment}/lib"));
        let on_unix = pythons.iter().rev().map(|python| format!("{environment}/lib/{python}/site-packages"));
        on_unix.chain([format!("{environment}/Lib/site-packages")]).find(|site| files.has_folder(site))
    })
}

/// `path` is a module's name with `/` for its dots.
fn in_site(files: Files<'_>, site: &str, path: &str) -> Option<FileId> {
    let (top, inner) = path.split_once('/').unwrap_or((path, ""));
    let stubs = join(site, &[top, STUBS].concat()).filter(|stubs| files.has_folder(stubs));
    stubs.and_then(|stubs| module_at(files, &join(&stubs, inner)?)).or_else(|| module_at(files, &join(site, path)?))
}

fn module_at(files: Files<'_>, path: &str) -> Option<FileId> {
    let first = |ends: [&str; 2]| ends.into_iter().find_map(|end| files.installed_file(&[path, end].concat()));
    let package = files.has_folder(path).then(|| first(["/__init__.pyi", "/__init__.py"])).flatten();
    package.or_else(|| first([".pyi", ".py"]))
}
