//! From the URI of a directive to a file, through the packages that `pubspec.yaml` files name.

use super::vocabulary::FAMILY;
use crate::shared::paths;
use graphify_facts::{Builder, ExprId, Extraction, Name, Space};
use graphify_resolve::{Files, Located};

pub const MANIFEST: &str = "pubspec.yaml";
const PACKAGES: Name = FAMILY.child(Name::fixed("<packages>"));

pub fn read_manifest(mut b: Builder<'_>, text: &str) -> Extraction {
    let unquoted = |word: &'_ str| Name::of(word.trim().trim_matches(['"', '\'']));
    let mut top_level = text.trim_start_matches('\u{feff}').lines().filter(|line| !line.starts_with([' ', '\t']));
    let name = top_level.find_map(|line| {
        let (key, value) = line.split('#').next()?.split_once(':')?;
        (unquoted(key) == Name::fixed("name") && !value.trim().is_empty()).then(|| unquoted(value))
    });
    match name {
        Some(name) => b.publish(PACKAGES, name, Space::ALL, ExprId::UNKNOWN),
        None => b.problem(0, "no line `name: ...` names the package, so its `package:` imports are not followed"),
    }
    b.finish_config()
}

pub fn locate(files: Files<'_>, from: &str, uri: &str) -> Located {
    let file = |folder: &str, relative: &str| files.file(&paths::join(folder, relative)?);
    let (package, path) = match uri.split_once(':') {
        None => return file(paths::parent(from), uri).map_or(Located::Missing, Located::File),
        Some(("package", rest)) => rest.split_once('/').unwrap_or((rest, "")),
        Some(_) => return Located::Library,
    };
    let in_package = format!("lib/{path}");
    let roots = files.publishers(PACKAGES, Name::of(package)).into_iter().map(|it| paths::parent(files.path(it)));
    let nearness = |root: &&str| graphify_resolve::nearness(root, from);
    if let Some(root) = roots.rev().max_by_key(nearness) {
        return file(root, &in_package).map_or(Located::Missing, Located::File);
    }
    // Flutter comes with its SDK, and a package with a manifest has another name.
    if package == "flutter" || paths::ancestors(from).any(|folder| file(folder, MANIFEST).is_some()) {
        return Located::External;
    }
    let beside = format!("{package}/{in_package}");
    let layouts = [&beside, &in_package].into_iter();
    let mut found = layouts.flat_map(|path| paths::ancestors(from).filter_map(move |folder| file(folder, path)));
    found.find(|&found| files.path(found) != from).map_or(Located::External, Located::File)
}
