//! The part of the repo that a map covers, and which of its code is worth a row.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use graphify_api::{MapFolder, NotFound};
use graphify_index::{Graph, Kind, Measure, Node, Parts, Result, Role};

use crate::{Query, Viewpoint};

pub(crate) struct Scope {
    /// A directory or a file, relative to the repo. Empty for the repo itself.
    pub(super) path: String,
    /// Its files, sorted, each with its number of definitions.
    pub(super) files: Vec<(String, u32)>,
    pub(super) parts: Parts,
    /// The role of the code that is shown: the product's, unless the scope has none.
    role: Role,
}

impl Query<'_> {
    /// The directory or file that `written` means: the one with that path, or else the first whose path ends with it.
    pub(crate) fn map_scope(
        &self,
        written: &str,
        notices: &mut Vec<String>,
    ) -> Result<std::result::Result<Scope, NotFound>> {
        let tidy = |path: &str| path.split('/').filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/");
        let slashed = format!("{}/", written.trim().replace('\\', "/").trim_start_matches("./"));
        for path in self.viewpoint.readings(&slashed).map(tidy) {
            let files = self.graph.files_below(&path)?;
            if path.is_empty() || !files.is_empty() {
                return Scope::new(&self.graph, path, files).map(Ok);
            }
        }
        let ending = format!("/{}/", tidy(&slashed));
        let paths = self.graph.paths_containing(&tidy(&slashed))?.into_iter().map(|path| format!("{path}/"));
        let mut places: Vec<String> =
            paths.filter_map(|path| Some(path[..path.find(&ending)? + ending.len() - 1].to_owned())).collect();
        places.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        places.dedup();
        let Some(path) = places.first().cloned() else {
            let message = format!(
                "The graph has no directory or source file `{written}`. Give a symbol as focus, or leave out path."
            );
            return Ok(Err(NotFound { message, suggestions: Vec::new() }));
        };
        if places.len() > 1 {
            notices.push(format!("`{written}` names {} places; this is {path}.", places.len()));
        }
        let files = self.graph.files_below(&path)?;
        Scope::new(&self.graph, path, files).map(Ok)
    }
}

impl Scope {
    fn new(graph: &Graph, path: String, files: Vec<(String, u32)>) -> Result<Self> {
        let parts = Parts::of(graph)?;
        let roles = files.iter().filter(|(_, definitions)| *definitions > 0).map(|(path, _)| parts.role(path));
        let role = roles.filter(|&role| role != Role::Test).min().unwrap_or(Role::Product);
        Ok(Self { path, files, parts, role })
    }

    pub(super) fn is_file(&self) -> bool {
        matches!(self.files.as_slice(), [(only, _)] if *only == self.path)
    }

    pub(super) fn holds(&self, node: &Node) -> bool {
        self.has_file(&node.path)
    }

    pub(super) fn has_file(&self, path: &str) -> bool {
        self.files.binary_search_by(|(own, _)| own.as_str().cmp(path)).is_ok()
    }

    /// Whether code is worth a row. A scope inside `vendor/` was asked for, and so shows what is there.
    pub(super) fn is_product(&self, path: &str, is_test: bool) -> bool {
        !is_test && self.parts.role(path) == self.role
    }

    /// The greatest definitions of the product, or of any code where the scope has no other.
    pub(super) fn leading(&self, graph: &Graph, measure: Measure, limit: usize) -> Result<Vec<Node>> {
        let wanted = |path: &str, kind, is_test| stands_alone(kind) && self.is_product(path, is_test);
        let product = graph.leading_nodes(&self.path, measure, limit, wanted)?;
        if product.is_empty() {
            return graph.leading_nodes(&self.path, measure, limit, |_, kind, _| stands_alone(kind));
        }
        Ok(product)
    }

    /// The folders below the scope, largest first. One that holds most of the files gives way to those inside it.
    pub(super) fn folders(&self, viewpoint: &Viewpoint) -> Vec<MapFolder> {
        let mut sizes = self.subfolders(&self.path);
        while let Some((&most, _)) = sizes.iter().find(|&(_, files)| 2 * files > self.files.len()) {
            let inner = self.subfolders(most);
            let is_flat = 2 * inner.values().sum::<usize>() < sizes[most];
            if is_flat && sizes[most] < self.files.len() {
                break;
            }
            sizes.remove(most);
            sizes.extend(inner);
        }
        let mut folders: Vec<MapFolder> =
            sizes.into_iter().map(|(path, files)| MapFolder { path: viewpoint.path(path), files }).collect();
        folders.sort_by_key(|folder| Reverse(folder.files));
        folders
    }

    /// The folders directly inside `folder`, each with the number of files below it.
    fn subfolders(&self, folder: &str) -> BTreeMap<&str, usize> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut sizes = BTreeMap::new();
        for (path, _) in &self.files {
            if let Some(slash) = path.strip_prefix(&prefix).and_then(|below| below.find('/')) {
                *sizes.entry(&path[..prefix.len() + slash]).or_default() += 1;
            }
        }
        sizes
    }
}

/// Whether a definition means something apart from the one around it, and is more than a wrapper of others.
pub(super) fn stands_alone(kind: Kind) -> bool {
    use Kind::{Extension, Field, File, Module, Namespace, Route, TypeParam, Variant};
    !matches!(kind, File | Module | Namespace | Extension | TypeParam | Field | Variant | Route)
}
