//! Which file `require` loads.

use super::vocabulary::FAMILY;
use crate::shared::paths;
use graphify_facts::{Builder, ExprId, Name, Space};
use graphify_resolve::{Files, Located};

/// Modules by their names under a root that is on the search path by convention.
const ROOTED: Name = FAMILY.child(Name::fixed("<modules>"));
/// The modules of each folder.
const FOLDERS: Name = FAMILY.child(Name::fixed("<folders>"));
const ROOTS: [&str; 3] = ["lua", "src", "lib"];

/// Publishes a module in its folder, and one under `lua/` by its name, since an editor finds it from every other plugin.
pub fn publish(b: &mut Builder<'_>, path: &str) {
    let folder = paths::parent(path.trim_end_matches("/init.lua"));
    b.publish(FOLDERS, Name::of(folder), Space::own(1), ExprId::UNKNOWN);
    if let Some((_, module)) = path.rsplit_once("/lua/") {
        let module = module.trim_end_matches(".lua").trim_end_matches("/init");
        b.publish(ROOTED, Name::of(module), Space::own(1), ExprId::UNKNOWN);
    }
}

/// `plugins.*` stands for every module in that folder.
fn every_module(files: Files<'_>, from: &str, folder: &str) -> Located {
    let under = |root: &str| {
        let mut modules = files.publishers(FOLDERS, Name::of(&paths::join(root, folder)?));
        modules.retain(|&module| files.path(module) != from);
        (!modules.is_empty()).then_some(modules)
    };
    let rooted = |folder| under(folder).or_else(|| ROOTS.iter().find_map(|root| under(&paths::join(folder, root)?)));
    let folders: Vec<_> = paths::ancestors(from).collect();
    folders.into_iter().rev().find_map(rooted).map_or(Located::Missing, |modules| Located::Files(modules.into()))
}

pub fn locate(files: Files<'_>, from: &str, specifier: &str) -> Located {
    if let Some(folder) = specifier.strip_suffix(".*") {
        return every_module(files, from, &folder.replace('.', "/"));
    }
    let is_path = specifier.starts_with('.') || specifier.ends_with(".lua");
    let module = if is_path { specifier.trim_end_matches(".lua").to_owned() } else { specifier.replace('.', "/") };
    let under = |root: &str| {
        let path = paths::join(root, &module)?;
        let mut found = [".lua", "/init.lua"].into_iter().filter_map(|end| files.file(&[&path, end].concat()));
        // A wrapper is often named after the library that it loads.
        found.find(|&file| files.path(file) != from)
    };
    let rooted = |folder| under(folder).or_else(|| ROOTS.iter().find_map(|root| under(&paths::join(folder, root)?)));
    // The outermost root comes first, since a module's own folder is seldom on the search path.
    let folders: Vec<_> = paths::ancestors(from).collect();
    let nearby = if is_path { folders.into_iter().find_map(under) } else { folders.into_iter().rev().find_map(rooted) };
    let elsewhere = || match files.publishers(ROOTED, Name::of(&module))[..] {
        [only] => Some(only),
        _ => None,
    };
    nearby.or_else(elsewhere).map_or(Located::External, Located::File)
}
