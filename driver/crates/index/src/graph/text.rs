//! Reading the text of many files at once, and saying whose each line is.

use std::cmp::Reverse;
use std::time::Instant;

use super::Graph;
use crate::database::select;
use crate::source::Tree;
use crate::workers::Workers;
use crate::{Kind, Node, Result};

impl Graph {
    /// Runs `scan` on all cores over the text of each source file that `admits` lets in. The files come back in path
    /// order, with `None` for those that could not be read, or not by the deadline.
    pub fn scan_sources<T: Send>(
        &self,
        admits: impl Fn(&str) -> bool,
        deadline: Option<Instant>,
        scan: impl Fn(&str) -> T + Sync,
    ) -> Result<Vec<(String, Option<T>)>> {
        let mut paths = self.paths_containing("")?;
        paths.retain(|path| admits(path));
        let tree = self.tree();
        let read = |path: &String| {
            let in_time = deadline.is_none_or(|deadline| Instant::now() < deadline);
            in_time.then(|| tree.text(path).ok()).flatten().map(|text| scan(&text))
        };
        let mut scanned = Vec::with_capacity(paths.len());
        Workers::new(None)?.pipe(&paths, read, |path, result, _| {
            scanned.push((path.clone(), result));
            Ok(())
        })?;
        scanned.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(scanned)
    }

    /// Whether the repo has a file or a folder at `path`, in the graph or not. No path leads out of the repo.
    pub fn has_path(&self, path: &str) -> bool {
        self.tree.has(path)
    }

    /// Each source file's path and the digest of its content, in path order.
    pub(crate) fn file_digests(&self) -> Result<Vec<(String, Vec<u8>)>> {
        select(&self.db, "SELECT path, digest FROM files WHERE nodes > 0 ORDER BY path", [], |row| row.try_into())
    }

    /// The node of a file that has `key` as the low half of its id, which no rebuild changes.
    pub(crate) fn node_with_key(&self, path: &str, key: u32) -> Result<Option<Node>> {
        Ok(self.nodes("WHERE n.id = (SELECT id << 32 | ? FROM files WHERE path = ?)", (key, path))?.pop())
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }
}

impl Node {
    /// For each of a file's first `lines` lines, the index in `nodes` of the innermost definition around it. `nodes`
    /// is what [`Graph::nodes_in_file`] gives, so 0 is the file. Of those that share their lines, the first has them.
    pub fn line_owners(nodes: &[Self], lines: usize) -> Vec<usize> {
        let mut outer_first: Vec<_> = nodes.iter().enumerate().filter(|(_, node)| node.kind != Kind::File).collect();
        outer_first.sort_by_key(|&(index, node)| Reverse((node.end_line.saturating_sub(node.start_line), index)));
        let mut owners = vec![0; lines];
        for (index, node) in outer_first {
            let span = node.start_line.saturating_sub(1) as usize..lines.min(node.end_line as usize);
            owners.get_mut(span).unwrap_or_default().fill(index);
        }
        owners
    }
}
