//! The shortest route between two sets of states, searched from both ends.
//!
//! Each round widens the side with the smaller frontier, so the search ends as soon as either side runs out: asking
//! for a path to a function that nothing calls costs one look-up, whatever the source reaches.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use graphify_index::{Direction, Link, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::deadline::Deadline;

/// A link, and which way a route follows it.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub(super) link: Link,
    /// The route goes from the link's target to its source.
    pub(super) reversed: bool,
}

/// The hops from a source to a target.
#[derive(Default)]
pub(super) struct Route {
    pub(super) hops: Vec<Hop>,
    /// How many other routes are as good.
    pub(super) others: usize,
}

/// A way of moving through the graph.
pub(super) trait Moves {
    type State: Copy + Eq + Hash;

    /// The hops that leave `state` (`Out`) or that lead to it (`In`), each with the state at its other end.
    fn hops(&mut self, state: Self::State, direction: Direction) -> Result<Vec<(Self::State, Hop)>>;
}

struct Visit<S> {
    /// The place, among its side's starts, of the start that reached it.
    origin: usize,
    /// The way back towards that start.
    from: Option<(S, Hop)>,
    depth: usize,
    /// How many routes of that depth lead to it.
    routes: usize,
}

struct Side<S> {
    direction: Direction,
    visits: FxHashMap<S, Visit<S>>,
    frontier: Vec<S>,
}

impl<S: Copy + Eq + Hash> Side<S> {
    fn new(starts: Vec<S>, direction: Direction) -> Self {
        let mut side = Self { direction, visits: FxHashMap::default(), frontier: Vec::new() };
        for (origin, start) in starts.into_iter().enumerate() {
            if !side.visits.contains_key(&start) {
                side.visit(start, Visit { origin, from: None, depth: 0, routes: 1 });
            }
        }
        side
    }

    fn visit(&mut self, state: S, visit: Visit<S>) {
        match self.visits.entry(state) {
            Entry::Vacant(unseen) => {
                unseen.insert(visit);
                self.frontier.push(state);
            }
            Entry::Occupied(mut seen) if seen.get().depth == visit.depth => {
                seen.get_mut().routes = seen.get().routes.saturating_add(visit.routes);
            }
            Entry::Occupied(_) => {}
        }
    }

    fn widen(&mut self, moves: &mut impl Moves<State = S>, deadline: Deadline) -> Result<()> {
        for state in std::mem::take(&mut self.frontier).into_iter().take_while(|_| !deadline.has_passed()) {
            let Visit { origin, depth, routes, .. } = self.visits[&state];
            // Two links between the same two nodes are one step of a route.
            let mut reached = FxHashSet::default();
            for (next, hop) in moves.hops(state, self.direction)?.into_iter().filter(|(next, _)| reached.insert(*next))
            {
                self.visit(next, Visit { origin, from: Some((state, hop)), depth: depth + 1, routes });
            }
        }
        Ok(())
    }

    /// The hops between a visited `state` and its start, nearest to `state` first.
    fn trail(&self, state: S) -> Vec<Hop> {
        let back = |state: &S| self.visits[state].from;
        std::iter::successors(back(&state), |(earlier, _)| back(earlier)).map(|(_, hop)| hop).collect()
    }
}

/// A shortest route of at most `most` hops from one of `sources` to one of `targets`, which must not overlap.
/// Among equals it favours the ends that come first. Past the deadline it finds none.
pub(super) fn shortest<M: Moves>(
    moves: &mut M,
    sources: Vec<M::State>,
    targets: Vec<M::State>,
    most: usize,
    deadline: Deadline,
) -> Result<Option<Route>> {
    let (mut forward, mut backward) = (Side::new(sources, Direction::Out), Side::new(targets, Direction::In));
    for _ in 0..most {
        let (near, far) = if forward.frontier.len() <= backward.frontier.len() {
            (&mut forward, &backward)
        } else {
            (&mut backward, &forward)
        };
        near.widen(moves, deadline)?;
        if near.frontier.is_empty() {
            break;
        }
        let meetings =
            || near.frontier.iter().filter_map(|state| Some((*state, &near.visits[state], far.visits.get(state)?)));
        if let Some((meeting, ..)) = meetings().min_by_key(|(_, near, far)| near.origin + far.origin) {
            let routes = meetings().map(|(_, near, far)| near.routes.saturating_mul(far.routes));
            let others = routes.fold(0, usize::saturating_add) - 1;
            let hops = forward.trail(meeting).into_iter().rev().chain(backward.trail(meeting)).collect();
            return Ok(Some(Route { hops, others }));
        }
    }
    Ok(None)
}
