//! A graph view on the wire. Spelling out both ids of every edge would overflow a reply, and an id that the host has
//! masked no longer names one node, so edges travel as positions in the node list.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::wire::MASK;
use crate::{Confidence, GraphView, Relation, ViewEdge};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackedGraph {
    /// Without its edges.
    view: GraphView,
    edges: Vec<(usize, usize, Relation, Confidence)>,
}

impl PackedGraph {
    /// Packs the first `most_nodes` nodes of `view` and the edges among them.
    pub fn pack(view: &GraphView, most_nodes: usize) -> Self {
        let nodes: Vec<_> = view.nodes.iter().take(most_nodes).cloned().collect();
        let places: HashMap<_, _> = nodes.iter().enumerate().map(|(place, node)| (&node.id, place)).collect();
        let pack = |edge: &ViewEdge| {
            Some((*places.get(&edge.source)?, *places.get(&edge.target)?, edge.relation, edge.confidence))
        };
        let edges = view.edges.iter().filter_map(pack).collect();
        let truncated = view.truncated || nodes.len() < view.nodes.len();
        let communities = view.communities.clone();
        Self { view: GraphView { nodes, edges: Vec::new(), communities, stats: view.stats, truncated }, edges }
    }

    /// The view again. Masked ids are numbered, so that they stay distinct.
    pub fn unpack(self) -> GraphView {
        let mut view = self.view;
        for (place, node) in view.nodes.iter_mut().enumerate().filter(|(_, node)| node.id.contains(MASK)) {
            node.id = format!("{}~{place}", node.id);
        }
        let id = |place: usize| view.nodes.get(place).map(|node| node.id.clone());
        let unpack = |(source, target, relation, confidence)| {
            Some(ViewEdge { source: id(source)?, target: id(target)?, relation, confidence })
        };
        view.edges = self.edges.into_iter().filter_map(unpack).collect();
        view
    }
}
