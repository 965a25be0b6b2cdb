//! Which repos of a set use which, by what their manifests declare.
//!
//! `dependencies = ["ledger"]` in one repo and `name = "ledger"` in another join the two. Versions are not compared:
//! the sibling's source is what its users will get next.

use std::collections::BTreeMap;

use graphify_languages::{Declared, Ecosystem};
use graphify_resolve::{Repo, Repos, SiblingPackage};

use crate::scan::source::Tree;
use crate::scan::walk::Listing;

/// A manifest below one of these is a sample or a copy, and says nothing of its repo.
const ASIDE: &[&str] = &["testdata", "fixtures", "__fixtures__", "vendor", "node_modules", "third_party"];
/// Nor is a package below one of these published.
const UNPUBLISHED: &[&str] = &["test", "tests", "example", "examples", "samples", "docs"];

pub(crate) struct Links {
    pub repos: Repos,
    /// About the dependencies that several repos could be.
    pub notices: Vec<String>,
}

struct Manifest<'l> {
    repo: usize,
    folder: &'l str,
    ecosystem: &'static str,
    is_published: bool,
    declared: Declared,
}

/// The manifests that provide each name in each ecosystem, the shallowest first.
type Providers<'m> = BTreeMap<(&'static str, String), Vec<&'m Manifest<'m>>>;

/// `None` for the tree of one repo.
pub(crate) fn read(tree: &Tree, listing: &Listing) -> Option<Links> {
    let mut all: Vec<_> =
        tree.repos()?.iter().map(|folder| Repo { folder: folder.clone(), uses: Vec::new() }).collect();
    let unlinked = Repos::new(all.clone());
    let manifests = manifests(tree, listing, &unlinked);
    let providers = providers(&manifests);
    let mut notices = Vec::new();
    for manifest in &manifests {
        let package = |name: &str, folder: &str| SiblingPackage {
            ecosystem: manifest.ecosystem.to_owned(),
            name: name.to_owned(),
            folder: folder.to_owned(),
        };
        let is_sibling = |path: &&String| unlinked.of(path).is_some_and(|repo| repo != manifest.repo);
        all[manifest.repo].uses.extend(manifest.declared.paths.iter().filter(is_sibling).map(|path| package("", path)));
        for name in &manifest.declared.requires {
            let Some(found @ [first, ..]) = providers.get(&(manifest.ecosystem, name.clone())).map(Vec::as_slice)
            else {
                continue;
            };
            match found.iter().find(|other| other.repo != first.repo) {
                _ if found.iter().any(|own| own.repo == manifest.repo) => {}
                None => all[manifest.repo].uses.push(package(name, first.folder)),
                Some(other) => notices.push(format!(
                    "{} and {} are both the package {name}, so what requires it by name is joined to neither.",
                    first.folder, other.folder
                )),
            }
        }
    }
    for repo in &mut all {
        repo.uses.sort_unstable();
        repo.uses.dedup();
    }
    notices.sort_unstable();
    notices.dedup();
    Some(Links { repos: Repos::new(all), notices })
}

/// The shallowest first.
fn manifests<'l>(tree: &Tree, listing: &'l Listing, repos: &Repos) -> Vec<Manifest<'l>> {
    let paths = listing.entries.iter().map(|entry| &entry.path).chain(&listing.unread.paths);
    let mut paths: Vec<_> = paths.filter_map(|path| Some((path.as_str(), Ecosystem::of(path)?))).collect();
    paths.sort_unstable_by_key(|&(path, _)| (path.matches('/').count(), path));
    let manifest = |(path, ecosystem): (&'l str, Ecosystem)| {
        let (repo, folder) = (repos.of(path)?, path.rsplit_once('/').map_or("", |(folder, _)| folder));
        let inner = &folder[repos.all()[repo].folder.len()..];
        let is_below = |names: &[&str]| inner.split('/').any(|part| names.contains(&part));
        let text = (!is_below(ASIDE)).then(|| tree.text(path))?.ok()?;
        let declared = ecosystem.declared(path, &text);
        Some(Manifest { repo, folder, ecosystem: ecosystem.name, is_published: !is_below(UNPUBLISHED), declared })
    };
    paths.into_iter().filter_map(manifest).collect()
}

fn providers<'m>(manifests: &'m [Manifest<'m>]) -> Providers<'m> {
    let mut groups = BTreeMap::new();
    for manifest in manifests {
        groups.extend(manifest.declared.group.as_ref().map(|group| ((manifest.repo, manifest.folder), group)));
    }
    let mut providers = Providers::new();
    for manifest in manifests.iter().filter(|manifest| manifest.is_published) {
        let mut folders = std::iter::successors(Some(manifest.folder), |folder| {
            (!folder.is_empty()).then(|| folder.rsplit_once('/').map_or("", |(above, _)| above))
        });
        let group = folders.find_map(|folder| groups.get(&(manifest.repo, folder)));
        for name in &manifest.declared.provides {
            let name =
                group.filter(|_| name.starts_with(':')).map_or_else(|| name.clone(), |group| format!("{group}{name}"));
            providers.entry((manifest.ecosystem, name)).or_default().push(manifest);
        }
    }
    providers
}
