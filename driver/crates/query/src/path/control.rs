//! Chains of resolved calls: a path that moves as control does.

use std::collections::hash_map::Entry;

use graphify_index::{Direction, Graph, NodeId, Relation, Result};
use rustc_hash::FxHashMap;

use super::HORIZON;
use super::search::{Hop, Moves, Route, shortest};
use crate::Query;
use crate::dispatch::{DirectCallers, call_links};

impl Query<'_> {
    /// The shortest chain of calls from one of `sources` to one of `targets`.
    pub(super) fn call_chain(&self, sources: &[NodeId], targets: &[NodeId]) -> Result<Option<Route>> {
        let starts = sources.iter().map(|&node| Arrival { node, dispatches: true }).collect();
        let ends = targets.iter().flat_map(|&node| Arrival::both(node)).collect();
        shortest(&mut Control::new(&self.graph), starts, ends, HORIZON, self.deadline)
    }
}

/// Control on reaching a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Arrival {
    pub(super) node: NodeId,
    /// It may go on to an override of the node. After a call up to a base class, it may not.
    pub(super) dispatches: bool,
}

impl Arrival {
    pub(super) fn both(node: NodeId) -> [Self; 2] {
        [true, false].map(|dispatches| Self { node, dispatches })
    }
}

pub(super) struct Control<'a> {
    graph: &'a Graph,
    direct_callers: FxHashMap<NodeId, DirectCallers>,
}

impl<'a> Control<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        Self { graph, direct_callers: FxHashMap::default() }
    }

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
