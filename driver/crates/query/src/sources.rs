//! Lines of the repo's files, each file read at most once for an answer.
//!
//! A line is given whole or not at all, because a host can mask only the secrets that it sees whole.

use graphify_index::{Graph, Node};
use rustc_hash::FxHashMap;

/// A longer line is generated code, of no use as a quotation.
const LONGEST_LINE: usize = 2_000;
/// With the lists beside it, this much source stays under a host's cap on output.
const SOURCE_BYTES: usize = 64_000;

pub(crate) struct Sources<'a> {
    graph: &'a Graph,
    /// `None` for a file that has become unreadable since the refresh. A quotation is not worth failing an answer for.
    files: FxHashMap<String, Option<String>>,
}

impl<'a> Sources<'a> {
    pub(crate) fn new(graph: &'a Graph) -> Self {
        Self { graph, files: FxHashMap::default() }
    }

    /// One line, without its indentation.
    pub(crate) fn line(&mut self, path: &str, line: u32) -> Option<String> {
        let text = self.files.entry(path.to_owned()).or_insert_with(|| self.graph.project_file(path)).as_deref()?;
        let line = lines_from(text, line).next()?.trim();
        (line.len() <= LONGEST_LINE).then(|| line.to_owned())
    }
}

/// As many of a definition's first lines as fit in a reply, from the `text` of its file, and how many did not.
pub(crate) fn excerpt(text: &str, node: &Node) -> (String, usize) {
    let length = (node.end_line + 1).saturating_sub(node.start_line) as usize;
    let lines: Vec<&str> = lines_from(text, node.start_line).take(length).collect();
    let mut bytes = 0;
    let fitting = lines.iter().take_while(|line| {
        bytes += line.len() + 1;
        bytes <= SOURCE_BYTES
    });
    let kept = fitting.count();
    (lines[..kept].join("\n"), lines.len() - kept)
}

fn lines_from(text: &str, first: u32) -> impl Iterator<Item = &str> {
    text.lines().skip(first.saturating_sub(1) as usize)
}
