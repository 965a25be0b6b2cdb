//! The shortest route between two sets of states, searched from both ends.
//!
//! Each round widens the side with the smaller frontier, so the search ends as soon as either side runs out: asking
//! for a path to a function that nothing calls costs one look-up, whatever the source reaches.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use graphify_index::{Direction, Link, Result};
use rustc_hash::FxHashMap;

/// A link, and which way a route follows it.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub(super) link: Link,
    /// The route goes from the link's target to its source.
    pub(super) reversed: bool,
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
}

struct Side<S> {
    direction: Direction,
    visits: FxHashMap<S, Visit<S>>,
    frontier: Vec<S>,
}

impl<S: Copy + Eq + Hash> Side<S> {
    fn new(starts: Vec<S>, direction: Direction) -> Self {
        let mut side = Self { direction, visits: FxHashMap::default(), frontier: Vec::new() };
        starts.into_iter().enumerate().for_each(|(origin, start)| side.visit(start, Visit { origin, from: None }));
        side
    }

    fn visit(&mut self, state: S, visit: Visit<S>) {
        if let Entry::Vacant(unseen) = self.visits.entry(state) {
            unseen.insert(visit);
            self.frontier.push(state);
        }
    }

    fn widen(&mut self, moves: &mut impl Moves<State = S>) -> Result<()> {
        for state in std::mem::take(&mut self.frontier) {
            let origin = self.visits[&state].origin;
            for (next, hop) in moves.hops(state, self.direction)? {
                self.visit(next, Visit { origin, from: Some((state, hop)) });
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
/// Among equals it favours the ends that come first.
pub(super) fn shortest<M: Moves>(
    moves: &mut M,
    sources: Vec<M::State>,
    targets: Vec<M::State>,
    most: usize,
) -> Result<Option<Vec<Hop>>> {
    let (mut forward, mut backward) = (Side::new(sources, Direction::Out), Side::new(targets, Direction::In));
    for _ in 0..most {
        let (near, far) = if forward.frontier.len() <= backward.frontier.len() {
            (&mut forward, &backward)
        } else {
            (&mut backward, &forward)
        };
        near.widen(moves)?;
        if near.frontier.is_empty() {
            break;
        }
        let meetings = near.frontier.iter().filter_map(|state| Some((*state, far.visits.get(state)?.origin)));
        if let Some((meeting, _)) = meetings.min_by_key(|(state, origin)| origin + near.visits[state].origin) {
            return Ok(Some(forward.trail(meeting).into_iter().rev().chain(backward.trail(meeting)).collect()));
        }
    }
    Ok(None)
}
