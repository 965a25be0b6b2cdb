//! A changed file's two versions: the definitions of each, and which of their lines differ.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use graphify_facts::{Facts, Symbol};
use graphify_languages::Dialect;
use graphify_resolve::FileId;
use imara_diff::{Algorithm, Diff, Hunk, InternedInput};

use super::files::Differing;
use crate::scan::source::Decoded;
use crate::{Node, NodeId};

pub(super) struct Versions {
    pub file: Differing,
    /// A deleted file has one that the graph does not use.
    pub id: FileId,
    pub old_facts: Option<Arc<Facts>>,
    pub new_facts: Option<Arc<Facts>>,
    /// A definition that both versions have has one id in both.
    pub old_nodes: Vec<Node>,
    pub new_nodes: Vec<Node>,
    /// Their lines count from 0.
    pub hunks: Vec<Hunk>,
}

impl Versions {
    /// Parses the old version, which needs a worker's stack.
    pub(super) fn new(file: Differing, id: FileId, new_nodes: Vec<Node>, new_facts: Option<Arc<Facts>>) -> Self {
        let extraction = file.before.as_ref().and_then(|text| {
            let (dialect, source) = (Dialect::of(&file.path)?, Decoded::from(text.as_bytes()).into_source().ok()?);
            catch_unwind(AssertUnwindSafe(|| dialect.extract(&file.path, &source.text))).ok()
        });
        let (old_facts, symbols) = extraction.map(|old| (Arc::new(old.facts), old.symbols)).unzip();
        let old_nodes = symbols.into_iter().flatten().map(|symbol| node(symbol, id, &file.path)).collect();
        let mut versions = Self { file, id, old_facts, new_facts, old_nodes, new_nodes, hunks: Vec::new() };
        let input = InternedInput::new(versions.old_text(), versions.new_text());
        let mut diff = Diff::compute(Algorithm::Histogram, &input);
        diff.postprocess_lines(&input);
        versions.hunks = diff.hunks().collect();
        versions
    }

    pub(super) fn old_text(&self) -> &str {
        self.file.before.as_deref().unwrap_or_default()
    }

    pub(super) fn new_text(&self) -> &str {
        self.file.after.as_ref().map_or("", |(_, text)| text)
    }

    /// Where a line of the new version was in the old one, unless it was edited. Both count from 1.
    pub(super) fn old_line(&self, line: u32) -> Option<u32> {
        let started = self.hunks.partition_point(|hunk| hunk.after.start < line);
        match self.hunks[..started].last() {
            None => Some(line),
            Some(hunk) => (line > hunk.after.end).then(|| line - hunk.after.end + hunk.before.end),
        }
    }

    /// Where a line of the old version is in the new one, unless it was edited.
    pub(super) fn new_line(&self, line: u32) -> Option<u32> {
        let started = self.hunks.partition_point(|hunk| hunk.before.start < line);
        match self.hunks[..started].last() {
            None => Some(line),
            Some(hunk) => (line > hunk.before.end).then(|| line - hunk.before.end + hunk.after.end),
        }
    }
}

pub(super) fn node(symbol: Symbol, file: FileId, path: &str) -> Node {
    Node {
        id: NodeId::new(file, symbol.key),
        parent: symbol.parent.map(|parent| NodeId::new(file, parent)),
        path: path.to_owned(),
        name: symbol.name,
        qualified: symbol.qualified,
        overload: symbol.overload,
        kind: symbol.kind,
        line: symbol.line,
        start_line: symbol.start_line,
        end_line: symbol.end_line,
        signature: symbol.signature,
        doc: symbol.doc,
        visibility: symbol.visibility,
        arity: symbol.arity,
        is_test: symbol.is_test,
        test_role: symbol.test_role,
        community: None,
        degree: 0,
        uses: 0,
    }
}
