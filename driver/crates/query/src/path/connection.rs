//! Connections: paths along any link, followed either way.
//!
//! Nearly any two definitions use one hub or import one module, which says nothing of them. So a route does not pass
//! along a use of a hub, and follows all of its imports the same way.

use std::collections::hash_map::Entry;

use graphify_index::{Direction, Graph, Link, NodeId, Relation, Result};
use rustc_hash::FxHashMap;

use super::HORIZON;
use super::search::{Hop, Moves, Route, shortest};
use crate::{Query, terms};

/// A hub has more uses than the square root of the graph's size, kept within these bounds.
const HUB_USES: (u64, u64) = (8, 50);

impl Query<'_> {
    /// The shortest telling route over any links.
    pub(super) fn connection(&self, sources: &[NodeId], targets: &[NodeId]) -> Result<Option<Route>> {
        let graph = &self.graph;
        let mut hubs = FxHashMap::default();
        // A use of an end, or of the type that it belongs to, is to the point however many others there are.
        for &end in sources.iter().chain(targets) {
            hubs.insert(end, false);
            if let Some(parent) = graph.node(end)?.parent
                && graph.node(parent)?.kind.has_members()
            {
                hubs.insert(parent, false);
            }
        }
        let hub_uses = graph.summary().nodes.isqrt().clamp(HUB_USES.0, HUB_USES.1);
        let mut links = TellingLinks { graph, hub_uses, hubs, imports_reversed: false };
        let along = shortest(&mut links, sources.to_vec(), targets.to_vec(), HORIZON, self.deadline)?;
        links.imports_reversed = true;
        let shorter = along.as_ref().map_or(HORIZON, |route| route.hops.len() - 1);
        Ok(shortest(&mut links, sources.to_vec(), targets.to_vec(), shorter, self.deadline)?.or(along))
    }
}

struct TellingLinks<'a> {
    graph: &'a Graph,
    hub_uses: u64,
    hubs: FxHashMap<NodeId, bool>,
    /// Whether the route goes from what is imported to its importer.
    imports_reversed: bool,
}

impl TellingLinks<'_> {
    fn tells(&mut self, Hop { link: Link { target, relation, .. }, reversed }: Hop) -> Result<bool> {
        match relation {
            Relation::Contains | Relation::Method => return Ok(true),
            Relation::Imports | Relation::ImportsFrom if reversed != self.imports_reversed => return Ok(false),
            _ => {}
        }
        Ok(!match self.hubs.entry(target) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(unknown) => *unknown.insert(u64::from(self.graph.node(target)?.uses) > self.hub_uses),
        })
    }
}

impl Moves for TellingLinks<'_> {
    type State = NodeId;

    fn hops(&mut self, node: NodeId, direction: Direction) -> Result<Vec<(NodeId, Hop)>> {
        let mut hops = Vec::new();
        for side in [Direction::Out, Direction::In] {
            for link in self.graph.links(node, side)? {
                let hop = Hop { link, reversed: side != direction };
                if self.tells(hop)? {
                    hops.push((link.far_end(side), hop));
                }
            }
        }
        // Of two routes of one length, the one through a shared callee says more than the one through a shared file.
        hops.sort_by_key(|(_, hop)| terms::relation(hop.link.relation));
        Ok(hops)
    }
}
