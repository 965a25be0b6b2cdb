//! The edges that are written in one file. An edge's source need not be defined there, as with Rust's `impl`.

use std::sync::{Arc, OnceLock};

use bitcode::{Decode, Encode};
use graphify_facts::{Confidence, Relation, SymbolKey, Through};
use graphify_resolve::{Edge, FileId};

use super::run_of;
use crate::{Direction, Link, NodeId, Result, Site, Store};

pub(crate) const TABLE: &str = "edge_lists";

/// Its ends are a file and a key.
#[derive(Encode, Decode)]
struct StoredEdge {
    target: (u32, u32),
    source: (u32, u32),
    relation: Relation,
    confidence: u8,
    line: u32,
    through: Option<Through>,
}

pub(crate) fn encode(edges: &[Edge]) -> Vec<u8> {
    let stored = edges.iter().map(|&Edge { source, target, relation, confidence, through, line }| StoredEdge {
        target: (target.file.0, target.key.0),
        source: (source.file.0, source.key.0),
        relation,
        confidence: confidence as u8,
        line,
        through,
    });
    super::encode(&Vec::from_iter(stored))
}

/// The sources of those `sites` that mean a use, each once.
pub(crate) fn users(sites: &[Site]) -> Vec<NodeId> {
    let uses = sites.iter().filter(|site| !matches!(site.link.relation, Relation::Contains | Relation::Method));
    let mut users: Vec<NodeId> = uses.map(|site| site.link.source).collect();
    users.sort_unstable_by_key(|user| user.0);
    users.dedup();
    users
}

/// One file's edges, to be found by either end.
pub(crate) struct EdgeList {
    by_target: Vec<Site>,
    by_source: OnceLock<Vec<Site>>,
}

impl EdgeList {
    /// Those that lead to or from a node.
    pub(crate) fn of_node(&self, node: NodeId, direction: Direction) -> &[Site] {
        run_of(self.sorted(direction), node.0, |site| site.link.far_end(direction.opposite()).0)
    }

    /// Those that lead to or from any node of a file.
    pub(crate) fn of_file(&self, file: FileId, direction: Direction) -> &[Site] {
        run_of(self.sorted(direction), file, |site| site.link.far_end(direction.opposite()).file_id())
    }

    fn sorted(&self, direction: Direction) -> &[Site] {
        match direction {
            Direction::In => &self.by_target,
            Direction::Out => self.by_source.get_or_init(|| {
                let mut sites = self.by_target.clone();
                sites.sort_by_key(|site| site.link.source.0);
                sites
            }),
        }
    }
}

impl Store {
    /// For a reader that passes each file once. What a join added comes last, in the order in which it was made.
    pub(crate) fn edges_written_in(&self, file: FileId) -> Result<Vec<Site>> {
        let node = |(file, key)| NodeId::new(FileId(file), SymbolKey(key));
        self.list("SELECT bytes FROM edge_lists WHERE id BETWEEN ? AND ?", file, |edge: StoredEdge| {
            let confidence = *Confidence::ALL.get(usize::from(edge.confidence))?;
            let link =
                Link { source: node(edge.source), target: node(edge.target), relation: edge.relation, confidence };
            Some(Site { link, file, line: edge.line, through: edge.through })
        })
    }

    pub(crate) fn edge_list(&self, file: FileId) -> Result<Arc<EdgeList>> {
        self.recent_edges.get(file, || {
            let mut by_target = self.edges_written_in(file)?;
            by_target.sort_by_key(|site| site.link.target.0);
            let length = by_target.len();
            Ok((EdgeList { by_target, by_source: OnceLock::new() }, length))
        })
    }
}
