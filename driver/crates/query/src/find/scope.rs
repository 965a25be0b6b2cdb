//! The files that `in` lets a search see.

use globset::{GlobBuilder, GlobMatcher};
use graphify_index::Result;

use crate::Query;

pub(super) enum Scope {
    Repo,
    /// A file or a folder, from the repo's root.
    Path(String),
    /// A file or a folder at any depth, between slashes.
    Part(String),
    Glob(GlobMatcher),
}

impl Scope {
    pub(super) fn admits(&self, path: &str) -> bool {
        match self {
            Self::Repo => true,
            Self::Path(start) => path.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
            Self::Part(part) => format!("/{path}/").contains(part),
            Self::Glob(glob) => glob.is_match(path),
        }
    }
}

impl Query<'_> {
    /// The most exact reading of `within` that has a source file, or else what to tell the caller.
    pub(super) fn scope(&self, within: Option<&str>) -> Result<std::result::Result<Scope, String>> {
        let written = within.unwrap_or_default().trim();
        let folder = format!("{}/", written.trim_start_matches("./").trim_end_matches('/'));
        let readings: Vec<&str> = self.viewpoint.readings(&folder).map(|path| path.trim_end_matches('/')).collect();
        if written != "/" && matches!(readings.first(), Some(&("" | "."))) {
            return Ok(Ok(Scope::Repo));
        }
        let glob = |path: &&str| GlobBuilder::new(&format!("**/{path}")).literal_separator(true).build().ok();
        let mut scopes = (readings.iter().map(|&path| Scope::Path(path.to_owned())))
            .chain(readings.iter().map(|path| Scope::Part(format!("/{path}/"))))
            .chain(
                readings
                    .iter()
                    .filter(|_| written != "/")
                    .filter_map(glob)
                    .map(|glob| Scope::Glob(glob.compile_matcher())),
            );
        let paths = self.graph.paths_containing("")?;
        let scope = scopes.find(|scope| paths.iter().any(|path| scope.admits(path)));
        Ok(scope
            .ok_or_else(|| format!("No source file in the graph is in `{written}`; give `in` a folder, file or glob.")))
    }
}
