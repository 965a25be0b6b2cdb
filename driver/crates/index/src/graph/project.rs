//! The files that describe a project rather than hold its code.

use super::Graph;

impl Graph {
    /// The text of a manifest or a runner's configuration, or `None` if the repo has no such readable file. It follows
    /// no link out of the repo.
    pub fn project_file(&self, path: &str) -> Option<String> {
        self.tree.text(path).ok()
    }
}
