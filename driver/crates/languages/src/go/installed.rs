//! A `vendor/` that git ignores. A committed one is source, and `modules` finds its packages.

use super::packages::package_of;
use super::vocabulary::{MODULE_FILE, WORKSPACE_FILE};
use crate::shared::paths::{ancestors, join, parent};
use graphify_facts::Name;
use graphify_resolve::{FileId, Files, InstalledRules, Located, Origin, Unit};

pub struct Vendor;

impl InstalledRules for Vendor {
    fn is_present(&self, files: Files<'_>, from: &str) -> bool {
        vendor(files, from).is_some()
    }

    fn module(&self, files: Files<'_>, from: &str, path: &str) -> Option<Located> {
        // The standard library is never vendored, and none of its paths starts with a host's name.
        path.split('/').next().filter(|first| first.contains('.'))?;
        let folder = join(&vendor(files, from)?, path)?;
        sources(files, &folder).next().map(Located::File)
    }

    fn places<'a>(&self, _: Files<'a>, unit: &'a Unit<'a>) -> Vec<(Name, String)> {
        Vec::from_iter((unit.origin == Origin::Dependency).then(|| (package_of(unit), parent(unit.path).to_owned())))
    }

    /// Any file of a package may declare any of its names.
    fn publishers(&self, files: Files<'_>, folder: &str, _: Name) -> Vec<FileId> {
        sources(files, folder).collect()
    }
}

/// The `vendor` beside the nearest `go.mod` or `go.work` that has one.
fn vendor(files: Files<'_>, from: &str) -> Option<String> {
    let is_root = |folder: &&str| {
        [MODULE_FILE, WORKSPACE_FILE]
            .iter()
            .filter_map(|name| join(folder, name))
            .any(|path| files.file(&path).is_some())
    };
    ancestors(from).filter(is_root).filter_map(|root| join(root, "vendor")).find(|vendor| files.has_folder(vendor))
}

fn sources<'f>(files: Files<'f>, folder: &str) -> impl Iterator<Item = FileId> + use<'f> {
    let is_source = |name: &&String| name.ends_with(".go") && !name.ends_with("_test.go");
    let paths: Vec<_> = files.listing(folder).iter().filter(is_source).filter_map(|name| join(folder, name)).collect();
    paths.into_iter().filter_map(move |path| files.installed_file(&path))
}
