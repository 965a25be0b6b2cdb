//! Paths as the caller writes and reads them, which may differ from the graph's repo-relative ones.

use std::path::{Path, PathBuf};

use graphify_api::Definition;
use graphify_index::Node;

/// Where the caller stands in relation to a repo.
pub struct Viewpoint {
    repo: String,
    /// The repo that keeps the summaries.
    summarized: PathBuf,
    /// What comes before a repo-relative path: nothing, or a directory and a slash.
    prefix: String,
    absolute_prefix: String,
}

impl Viewpoint {
    /// `repo` leads from the caller's working directory to the repo, whose absolute path is `root`.
    pub fn new(repo: &str, root: &Path) -> Self {
        let directory = |path: &str| format!("{}/", path.trim_end_matches('/'));
        let prefix = if repo == "." { String::new() } else { directory(repo) };
        Self {
            repo: repo.to_owned(),
            summarized: root.to_owned(),
            prefix,
            absolute_prefix: directory(&root.to_string_lossy()),
        }
    }

    /// A worktree shows the summaries of the repo at `root`, wherever their text is the same.
    pub fn with_summaries_of(self, root: &Path) -> Self {
        Self { summarized: root.to_owned(), ..self }
    }

    pub(crate) fn repo(&self) -> &str {
        &self.repo
    }

    pub(crate) fn summarized(&self) -> &Path {
        &self.summarized
    }

    pub(crate) fn path(&self, path: &str) -> String {
        format!("{}{path}", self.prefix)
    }

    pub(crate) fn site(&self, path: &str, line: u32) -> String {
        format!("{}{path}:{line}", self.prefix)
    }

    pub(crate) fn span(&self, path: &str, start: u32, end: u32) -> String {
        format!("{}{path}:{start}-{end}", self.prefix)
    }

    pub(crate) fn definition(&self, node: &Node) -> Definition {
        Definition { symbol: crate::terms::symbol(node), at: self.span(&node.path, node.start_line, node.end_line) }
    }

    /// The repo-relative paths that a path from the caller may mean, likeliest first.
    pub(crate) fn readings<'a>(&self, path: &'a str) -> impl Iterator<Item = &'a str> {
        let prefixes = [&self.absolute_prefix, &self.prefix].into_iter().filter(|prefix| !prefix.is_empty());
        prefixes.filter_map(move |prefix| path.strip_prefix(prefix.as_str())).chain([path])
    }
}
