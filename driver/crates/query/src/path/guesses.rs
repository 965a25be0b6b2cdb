//! Possible call chains: resolved calls, joined by as few guesses as will do.
//!
//! A guess is a possible call, or a function that is named without being called, as in `retry(send)`. The search runs
//! back from the targets in rounds. Each round follows resolved calls as far as they go, shortest chains first, and the
//! next starts with the guesses that lead to anything it reached.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use graphify_index::{Confidence, Direction, Kind, Link, Node, NodeId, Relation, Result};
use graphify_search::split_words;
use rustc_hash::{FxHashMap, FxHashSet};

use super::HORIZON;
use super::control::{Arrival, Control};
use super::search::{Hop, Moves, Route};
use crate::Query;

/// With more guesses than this, almost anything may call anything.
const MOST_GUESSES: usize = 3;
/// A name with more possible calls than this is followed only to the likeliest of them.
const CALLS_OF_A_NAME: usize = 500;

/// The best chains of one length from a state to a target.
#[derive(Clone, Copy)]
struct Chain {
    start: Arrival,
    length: usize,
    /// The first hop, and the chain that goes on from there.
    next: Option<(Hop, usize)>,
    /// How many definitions its guesses could mean instead. Of equal chains, the least doubtful is shown.
    doubt: usize,
    count: usize,
}

struct Search<'a> {
    query: &'a Query<'a>,
    control: Control<'a>,
    longest: usize,
    /// Whether an end is a test. If neither is, a guess that leads through one is about a test's double.
    enters_tests: bool,
    chains: Vec<Chain>,
    /// The chains of this round that have yet to be extended, by length.
    waiting: BTreeMap<usize, Vec<usize>>,
    /// This round's chain for each state and length.
    known: FxHashMap<(Arrival, usize), usize>,
    /// A chain with more guesses is of use only if it is shorter than those before it.
    shortest: FxHashMap<Arrival, usize>,
    /// Whether `longest` held a chain back.
    was_cut: bool,
}

impl Query<'_> {
    /// The chain with the fewest guesses from one of `sources` to one of `targets`, and of those the shortest. It has
    /// more than `limit` hops only if no chain has fewer.
    pub(super) fn possible_chain(&self, sources: &[NodeId], targets: &[NodeId], limit: usize) -> Result<Option<Route>> {
        let mut enters_tests = false;
        for &end in sources.iter().chain(targets) {
            enters_tests |= self.graph.node(end)?.is_test;
        }
        let sources = sources.iter().copied().collect();
        let mut search = Search::new(self, limit, enters_tests);
        match search.run(&sources, targets)? {
            None if search.was_cut && limit < HORIZON => {
                Search::new(self, HORIZON, enters_tests).run(&sources, targets)
            }
            route => Ok(route),
        }
    }
}

impl<'a> Search<'a> {
    fn new(query: &'a Query<'a>, longest: usize, enters_tests: bool) -> Self {
        Self {
            query,
            control: Control::new(&query.graph),
            longest,
            enters_tests,
            chains: Vec::new(),
            waiting: BTreeMap::new(),
            known: FxHashMap::default(),
            shortest: FxHashMap::default(),
            was_cut: false,
        }
    }

    fn run(&mut self, sources: &FxHashSet<NodeId>, targets: &[NodeId]) -> Result<Option<Route>> {
        let deadline = self.query.deadline;
        for start in targets.iter().flat_map(|&target| Arrival::both(target)) {
            self.offer(Chain { start, length: 0, next: None, doubt: 0, count: 1 });
        }
        for guesses in 0..=MOST_GUESSES {
            let mut reached = Vec::new();
            while let Some((length, mut chains)) = self.waiting.pop_first() {
                chains.retain(|&chain| self.improves(self.chains[chain].start, length));
                if let Some(route) = self.route_from(sources, &chains) {
                    return Ok(Some(route));
                }
                self.shortest.extend(chains.iter().map(|&chain| (self.chains[chain].start, length)));
                for &chain in chains.iter().take_while(|_| !deadline.has_passed()) {
                    let callers = self.control.hops(self.chains[chain].start, Direction::In)?;
                    self.extend(chain, callers.into_iter().map(|(start, hop)| (start, hop, 0)));
                }
                reached.extend(chains);
            }
            self.known.clear();
            for chain in reached.into_iter().take_while(|_| guesses < MOST_GUESSES && !deadline.has_passed()) {
                self.guess(chain)?;
            }
        }
        Ok(None)
    }

    fn improves(&self, start: Arrival, length: usize) -> bool {
        self.shortest.get(&start).is_none_or(|&before| length < before)
    }

    /// Extends a chain by each guess that leads to its start.
    fn guess(&mut self, chain: usize) -> Result<()> {
        let (graph, Arrival { node: target, dispatches }) = (&self.query.graph, self.chains[chain].start);
        if !dispatches {
            return Ok(());
        }
        let callee = graph.node(target)?;
        if callee.is_test && !self.enters_tests {
            return Ok(());
        }
        let guessed = |source, relation| Link { source, target, relation, confidence: Confidence::Ambiguous };
        let calls = graph.possible_callers(&callee, CALLS_OF_A_NAME)?.rows;
        let relation = if callee.kind.is_type() { Relation::Instantiates } else { Relation::Calls };
        let namesakes = if calls.is_empty() { 0 } else { graph.nodes_named(&callee.name)?.len() };
        let mut links = Vec::new();
        for call in calls {
            let is_akin = namesakes > 1 && names_owner(&graph.node(call.caller)?, &callee);
            links.push((guessed(call.caller, relation), if is_akin { 1 } else { namesakes }));
        }
        if matches!(callee.kind, Kind::Function | Kind::Method | Kind::Property) {
            let handed_on = graph.links_of(target, Direction::In, &[Relation::References])?;
            links.extend(handed_on.iter().map(|link| (guessed(link.source, Relation::References), 1)));
        }
        let hops = links.into_iter().flat_map(|(link, doubt)| {
            Arrival::both(link.source).map(|from| (from, Hop { link, reversed: false }, doubt))
        });
        self.extend(chain, hops);
        Ok(())
    }

    /// Offers the chains that start with one of `hops`, each with its doubt, and go on as `chain`.
    fn extend(&mut self, chain: usize, hops: impl Iterator<Item = (Arrival, Hop, usize)>) {
        let rest = self.chains[chain];
        let mut seen = FxHashSet::default();
        for (start, hop, doubt) in hops.filter(|(start, ..)| seen.insert(*start)) {
            let (length, doubt) = (rest.length + 1, rest.doubt + doubt);
            self.offer(Chain { start, length, next: Some((hop, chain)), doubt, count: rest.count });
        }
    }

    fn offer(&mut self, chain: Chain) {
        if !self.improves(chain.start, chain.length) {
            return;
        }
        if chain.length > self.longest {
            self.was_cut = true;
            return;
        }
        match self.known.entry((chain.start, chain.length)) {
            Entry::Occupied(known) => {
                let known = &mut self.chains[*known.get()];
                let count = known.count.saturating_add(chain.count);
                *known = Chain { count, ..if chain.doubt < known.doubt { chain } else { *known } };
            }
            Entry::Vacant(unknown) => {
                self.waiting.entry(chain.length).or_default().push(*unknown.insert(self.chains.len()));
                self.chains.push(chain);
            }
        }
    }

    /// The least doubtful of the `chains` that start at a source.
    fn route_from(&self, sources: &FxHashSet<NodeId>, chains: &[usize]) -> Option<Route> {
        let chains = chains.iter().map(|&chain| &self.chains[chain]);
        let whole = chains.filter(|chain| chain.start.dispatches && sources.contains(&chain.start.node));
        let best = whole.clone().min_by_key(|chain| chain.doubt)?;
        let hops = std::iter::successors(best.next, |&(_, rest)| self.chains[rest].next).map(|(hop, _)| hop);
        let count = whole.map(|chain| chain.count).fold(0, usize::saturating_add);
        Some(Route { hops: hops.collect(), others: count - 1 })
    }
}

/// Whether a caller's name points to one of several namesakes: `_insert` to `InsertCompiler.execute`.
fn names_owner(caller: &Node, callee: &Node) -> bool {
    let owner = callee.qualified.strip_suffix(&callee.name).unwrap_or_default();
    split_words(&caller.name).any(|word| split_words(owner).any(|own| own.eq_ignore_ascii_case(word)))
}
