//! The page's view: the most connected nodes and the edges among them.

use graphify_api::limits::VIEW_NODES;
use graphify_api::{Answer, GraphStats, GraphView, Reply, ViewCommunity, ViewEdge, ViewNode};
use graphify_index::{Node, NodeId, Result};
use rustc_hash::FxHashMap;

use crate::{Query, terms};

impl Query<'_> {
    /// The reply of the `GET graph` route.
    pub fn graph_view(self) -> Result<Reply> {
        let nodes = self.graph.top_nodes(VIEW_NODES)?;
        let edges = self.edges_among(&nodes)?;
        let summary = self.graph.summary();
        let communities = self.graph.communities()?.into_iter().map(|community| ViewCommunity {
            id: community.id.0,
            size: community.nodes as usize,
            label: community.label,
        });
        let view = GraphView {
            nodes: nodes.iter().map(view_node).collect(),
            edges,
            communities: communities.collect(),
            stats: GraphStats {
                nodes: summary.nodes as usize,
                edges: summary.links.total() as usize,
                communities: summary.communities as usize,
                confidence: terms::confidence_counts(summary.links),
            },
            truncated: (nodes.len() as u64) < summary.nodes,
        };
        Ok(self.reply(Answer::Graph(view), Vec::new()))
    }

    fn edges_among(&self, nodes: &[Node]) -> Result<Vec<ViewEdge>> {
        let ids: Vec<NodeId> = nodes.iter().map(|node| node.id).collect();
        let names: FxHashMap<NodeId, String> = nodes.iter().map(|node| (node.id, node.export_id())).collect();
        let edges = self.graph.links_among(&ids)?.into_iter().filter_map(|link| {
            Some(ViewEdge {
                source: names.get(&link.source)?.clone(),
                target: names.get(&link.target)?.clone(),
                relation: terms::relation(link.relation),
                confidence: terms::confidence(link.confidence),
            })
        });
        Ok(edges.collect())
    }
}

fn view_node(node: &Node) -> ViewNode {
    ViewNode {
        id: node.export_id(),
        label: node.label(),
        community: node.community.map(|id| id.0),
        source_file: node.path.clone(),
        source_location: terms::source_location(node),
        degree: node.degree as usize,
    }
}
