//! Which file `require` loads.

use super::vocabulary::FAMILY;
use crate::shared::paths;
use graphify_facts::{Builder, ExprId, Name, Space};
use graphify_resolve::{Files, Located};

/// Modules by their names under a root that is on the search path by convention.
const ROOTED: Name = FAMILY.child(Name::fixed("<modules>"));
const ROOTS: [&str; 3] = ["lua", "src", "lib"];

/// Publishes a file under `lua/`, whose modules an editor finds from every other plugin.
pub fn publish(b: &mut Builder<'_>, path: &str) {
    if let Some((_, module)) = path.rsplit_once("/lua/") {
        let module = module.trim_end_matches(".lua").trim_end_matches("/init");
        b.publish(ROOTED, Name::of(module), Space::own(1), ExprId::UNKNOWN);
    }
}

pub fn locate(files: Files<'_>, from: &str, specifier: &str) -> Located {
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
