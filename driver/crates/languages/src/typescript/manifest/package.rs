//! package.json, deno.json and import maps.

use super::{Export, path, paths};
use bitcode::{Decode, Encode};
use serde_json::Value;

/// A package, or a file that only lists the members of a workspace.
#[derive(Default, Encode, Decode)]
pub(in crate::typescript) struct Package {
    pub name: Option<String>,
    pub major: Option<u32>,
    /// `"type": "module"`.
    pub is_module: bool,
    /// `main` and its like, the most telling first.
    pub entry_points: Vec<String>,
    pub exports: Vec<Export>,
    /// The patterns of a workspace's folders. One that starts with `!` leaves folders out.
    pub members: Vec<String>,
    pub dependencies: Vec<(String, Dependency)>,
    pub import_map: ImportMap,
    /// Deno's `importMap`, which names a file.
    pub import_map_file: Option<String>,
}

/// Where a dependency comes from.
#[derive(Clone, Encode, Decode)]
pub(in crate::typescript) enum Dependency {
    /// `^2.1.0`: from a registry, unless a member of the workspace has that name and fits.
    Range { major: Option<u32> },
    /// `workspace:*`, or `workspace:other@*` for the member called `other`.
    Member(String),
    /// `file:../brushes`.
    Folder(String),
    /// `npm:other@1`, a URL or a repository.
    Elsewhere,
}

#[derive(Default, Encode, Decode)]
pub(in crate::typescript) struct ImportMap {
    /// Each scope with its specifiers and their targets. The map's own `imports` have the empty scope.
    pub scopes: Vec<(String, Vec<(String, String)>)>,
}

impl Package {
    pub(super) fn npm(root: &Value, exports: Vec<Export>) -> Self {
        let lists = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
        let declared = lists.into_iter().filter_map(|list| root[list].as_object()).flatten();
        let workspaces = &root["workspaces"];
        Self {
            name: root["name"].as_str().map(str::to_owned),
            major: root["version"].as_str().and_then(major),
            is_module: root["type"] == "module",
            entry_points: ["source", "main", "module", "types", "typings"]
                .iter()
                .filter_map(|&it| path(&root[it]))
                .collect(),
            exports,
            members: paths(workspaces.get("packages").unwrap_or(workspaces)),
            dependencies: declared.map(|(name, spec)| (name.clone(), Dependency::of(name, spec))).collect(),
            ..Self::default()
        }
    }

    pub(super) fn deno(root: &Value, exports: Vec<Export>) -> Self {
        let workspace = &root["workspace"];
        Self {
            name: root["name"].as_str().map(str::to_owned),
            is_module: true,
            exports,
            members: paths(workspace.get("members").unwrap_or(workspace)),
            import_map: ImportMap::of(root),
            import_map_file: path(&root["importMap"]),
            ..Self::default()
        }
    }

    pub fn dependency(&self, name: &str) -> Option<&Dependency> {
        self.dependencies.iter().find(|(declared, _)| declared == name).map(|(_, dependency)| dependency)
    }
}

impl Dependency {
    fn of(name: &str, spec: &Value) -> Self {
        let spec = path(spec).unwrap_or_default();
        match spec.split_once(':').unwrap_or(("", &spec)) {
            ("file" | "link" | "portal", archive) if archive.ends_with("gz") => Self::Elsewhere,
            ("file" | "link" | "portal", folder) => Self::Folder(folder.to_owned()),
            ("workspace" | "", folder) if folder.starts_with('.') => Self::Folder(folder.to_owned()),
            ("workspace", range) => {
                let aliased = range.rsplit_once('@').map(|(member, _)| member).filter(|member| !member.is_empty());
                Self::Member(aliased.unwrap_or(name).to_owned())
            }
            ("catalog", _) => Self::Range { major: None },
            ("" | "npm", range) if !range.contains(['/', '@']) => {
                let is_one_major = !range.contains(['|', '>', '<', ' ']);
                Self::Range { major: major(range.trim_start_matches(['^', '~', '='])).filter(|_| is_one_major) }
            }
            _ => Self::Elsewhere,
        }
    }
}

/// A package that is versioned only when it is released says `0.0.0`, which rules nothing out.
fn major(version: &str) -> Option<u32> {
    version.split('.').next()?.parse().ok().filter(|_| !version.starts_with("0.0.0"))
}

impl ImportMap {
    pub(super) fn of(root: &Value) -> Self {
        let pairs = |map: &Value| {
            let pairs = map.as_object().into_iter().flatten();
            pairs.filter_map(|(specifier, target)| Some((specifier.clone(), path(target)?))).collect()
        };
        let scopes = root["scopes"].as_object().into_iter().flatten().map(|(scope, map)| (scope.clone(), pairs(map)));
        Self { scopes: scopes.chain([(String::new(), pairs(&root["imports"]))]).collect() }
    }
}
