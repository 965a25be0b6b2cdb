//! The two ways in which a path moves: as control does, and along any link.

use std::collections::hash_map::Entry;

use graphify_index::{Direction, Graph, NodeId, Relation, Result};
use rustc_hash::FxHashMap;

use super::search::{Hop, Moves, shortest};
use crate::dispatch::{DirectCallers, call_links};
use crate::terms;

/// The shortest chain of calls from one of `sources` to one of `targets`.
pub(super) fn call_chain(
    graph: &Graph,
    sources: &[NodeId],
    targets: &[NodeId],
    most: usize,
) -> Result<Option<Vec<Hop>>> {
    let arrivals = |nodes: &[NodeId]| nodes.iter().flat_map(|&node| Arrival::both(node)).collect();
    let mut control = Control { graph, direct_callers: FxHashMap::default() };
    shortest(&mut control, arrivals(sources), arrivals(targets), most)
}

/// The shortest route over any links, followed either way.
pub(super) fn connection(
    graph: &Graph,
    sources: &[NodeId],
    targets: &[NodeId],
    most: usize,
) -> Result<Option<Vec<Hop>>> {
    shortest(&mut AnyLink(graph), sources.to_vec(), targets.to_vec(), most)
}

/// Control on reaching a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Arrival {
    node: NodeId,
    /// It may go on to an override of the node. After a call up to a base class, it may not.
    dispatches: bool,
}

impl Arrival {
    fn both(node: NodeId) -> [Self; 2] {
        [true, false].map(|dispatches| Self { node, dispatches })
    }
}

struct Control<'a> {
    graph: &'a Graph,
    direct_callers: FxHashMap<NodeId, DirectCallers>,
}

impl Control<'_> {
    fn dispatches(&mut self, caller: NodeId, callee: NodeId) -> Result<bool> {
        let direct = match self.direct_callers.entry(callee) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(DirectCallers::of(self.graph, callee)?),
        };
        Ok(!direct.include(caller))
    }
}

impl Moves for Control<'_> {
    type State = Arrival;

    fn hops(&mut self, arrival: Arrival, direction: Direction) -> Result<Vec<(Arrival, Hop)>> {
        let mut hops = Vec::new();
        for link in call_links(self.graph, arrival.node, direction)? {
            let (hop, dispatches) = (Hop { link, reversed: false }, self.dispatches(link.source, link.target)?);
            if direction == Direction::Out {
                hops.push((Arrival { node: link.target, dispatches }, hop));
            } else if dispatches == arrival.dispatches {
                hops.extend(Arrival::both(link.source).map(|caller| (caller, hop)));
            }
        }
        if arrival.dispatches {
            let against = direction.opposite();
            for link in self.graph.links_of(arrival.node, against, &[Relation::Overrides])? {
                hops.push((Arrival { node: link.far_end(against), dispatches: true }, Hop { link, reversed: true }));
            }
        }
        Ok(hops)
    }
}

struct AnyLink<'a>(&'a Graph);

impl Moves for AnyLink<'_> {
    type State = NodeId;

    fn hops(&mut self, node: NodeId, direction: Direction) -> Result<Vec<(NodeId, Hop)>> {
        let mut hops = Vec::new();
        for side in [Direction::Out, Direction::In] {
            let links = self.0.links(node, side)?.into_iter();
            hops.extend(links.map(|link| (link.far_end(side), Hop { link, reversed: side != direction })));
        }
        // Of two routes of one length, the one through a shared callee says more than the one through a shared file.
        hops.sort_by_key(|(_, hop)| terms::relation(hop.link.relation));
        Ok(hops)
    }
}
