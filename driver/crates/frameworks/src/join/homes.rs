//! Which repo each file with ports is in. Files are known by their places among them.

use super::FilePorts;
use graphify_resolve::{Port, Repos};
use rustc_hash::FxHashSet;

pub(super) struct Homes<'r> {
    repos: Option<&'r Repos>,
    of_file: Vec<usize>,
    /// The repos that have routes outside tests.
    serving: FxHashSet<usize>,
}

impl<'r> Homes<'r> {
    pub fn new(files: &[FilePorts<'_>], repos: Option<&'r Repos>) -> Self {
        let of_file: Vec<_> =
            files.iter().map(|file| repos.and_then(|repos| repos.of(file.path)).unwrap_or(0)).collect();
        let serves =
            |file: &FilePorts<'_>| file.ports.iter().any(|port| matches!(port, Port::Route(route) if !route.is_test));
        let serving = files.iter().zip(&of_file).filter(|(file, _)| serves(file)).map(|(_, &repo)| repo).collect();
        Self { repos, of_file, serving }
    }

    pub fn are_several(&self) -> bool {
        self.repos.is_some()
    }

    pub fn repo(&self, file: usize) -> usize {
        self.of_file[file]
    }

    /// Whether the repo of `viewer` is that of `file`, or has it for a dependency.
    pub fn sees(&self, viewer: usize, file: usize) -> bool {
        self.repos.is_none_or(|repos| repos.sees(self.repo(viewer), self.repo(file)))
    }

    /// Whether two files can run in one program.
    pub fn share_code(&self, one: usize, other: usize) -> bool {
        self.sees(one, other) || self.sees(other, one)
    }

    pub fn serves_routes(&self, file: usize) -> bool {
        self.serving.contains(&self.repo(file))
    }
}
