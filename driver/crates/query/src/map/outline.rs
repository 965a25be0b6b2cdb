//! A file's definitions, in the order in which they deserve room.

use std::cmp::Reverse;

use graphify_api::MapRow;
use graphify_index::{Kind, Node, NodeId, Result};
use rustc_hash::FxHashMap;

use super::focus::Focus;
use super::scope::Scope;
use crate::Query;

/// Signatures are cut only after the host has seen them whole, and longer ones could add up to more than its cap.
const SIGNATURE_BYTES: usize = 400;

impl Query<'_> {
    pub(super) fn outline(&self, scope: &Scope, focus: &Focus, room: usize) -> Result<Vec<MapRow>> {
        let mut nodes = self.graph.nodes_in_file(&scope.path)?;
        nodes.retain(|node| node.kind != Kind::File);
        nodes.sort_by_key(|node| (node.start_line, Reverse(node.end_line)));
        let positions: FxHashMap<NodeId, usize> = nodes.iter().map(|node| node.id).zip(0..).collect();
        let mut ranked: Vec<(usize, &Node)> = nodes.iter().enumerate().collect();
        ranked.sort_by_cached_key(|(_, node)| {
            let is_among = |nodes: &[Node]| nodes.iter().any(|other| other.id == node.id);
            let is_detail = node.kind.holds_value() || node.kind == Kind::Variant;
            let lifted = Reverse((is_among(&focus.named), is_among(&focus.neighbors)));
            (lifted, node.is_test, is_detail, node.kind.is_callable(), Reverse(node.degree))
        });
        let rows = ranked.into_iter().take(room).map(|(position, node)| MapRow {
            signature: (1..=SIGNATURE_BYTES).contains(&node.signature.len()).then(|| node.signature.clone()),
            position,
            parent: node.parent.and_then(|parent| positions.get(&parent).copied()),
            ..self.map_row(node)
        });
        Ok(rows.collect())
    }
}
