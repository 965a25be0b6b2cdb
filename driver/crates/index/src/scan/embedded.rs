//! Another project's code that was copied into a repo, together with its licence.
//!
//! `resources/js/editor/ORIGINAL-LICENSE` marks `resources/js/editor/` as vendored. A package of the repo's own has a
//! manifest beside its licence, or lies at the top.

use super::walk::Entry;

/// A product's paid edition has another licence too.
const EDITIONS: &[&str] = &["commercial", "ee", "enterprise", "premium", "pro"];
const MANIFESTS: &[&str] = &[
    ".cabal",
    ".csproj",
    ".fsproj",
    ".gemspec",
    ".podspec",
    ".rockspec",
    "Cargo.toml",
    "DESCRIPTION",
    "Package.swift",
    "build.gradle",
    "build.gradle.kts",
    "build.sbt",
    "composer.json",
    "go.mod",
    "package.json",
    "pom.xml",
    "pubspec.yaml",
    "pyproject.toml",
    "setup.cfg",
    "setup.py",
];

/// Marks the `entries`, which are in path order, unless `.gitattributes` has. `unread` are the repo's other files.
pub(super) fn mark(entries: &mut [Entry], unread: &[String]) {
    for folder in unread.iter().filter_map(|path| licensed_folder(path)) {
        let start = entries.partition_point(|entry| entry.path.as_str() < folder);
        let length = entries[start..].partition_point(|entry| entry.path.starts_with(folder));
        let (is_minor, inside) = (2 * length < entries.len(), &mut entries[start..start + length]);
        let is_manifest = |path: &String| {
            let name = path.strip_prefix(folder).filter(|name| !name.contains('/'));
            name.is_some_and(|name| MANIFESTS.iter().any(|manifest| name.ends_with(manifest)))
        };
        if is_minor && length > 0 && !inside.iter().map(|entry| &entry.path).chain(unread).any(is_manifest) {
            inside.iter_mut().for_each(|entry| entry.marks.vendored = entry.marks.vendored.or(Some(true)));
        }
    }
}

/// The folder, with its `/`, of a licence that lies at least two folders deep. `ICON_LICENSE` is not the code's.
fn licensed_folder(path: &str) -> Option<&str> {
    let (folder, name) = path.rsplit_once('/')?;
    let (_, last) = folder.rsplit_once('/')?;
    let stem = name.strip_suffix(".txt").or_else(|| name.strip_suffix(".md")).unwrap_or(name);
    let is_licence =
        ["LICENSE", "LICENCE", "COPYING"].iter().any(|word| stem.ends_with(word) || stem.starts_with(word));
    let is_for_assets = ["FONT", "ICON", "IMAGE"].iter().any(|word| stem.contains(word));
    (is_licence && !is_for_assets && !EDITIONS.contains(&last)).then(|| &path[..=folder.len()])
}
