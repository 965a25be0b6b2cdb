//! The way through one route: back from it to what sets its clients going, and on from its handlers to the models.

use std::collections::VecDeque;

use graphify_api::page::{Leg, Way, WayCut};
use graphify_api::{self as api, Confidence};
use graphify_index::{Direction, Edge, Node, NodeId, Relation, Result};
use rustc_hash::FxHashSet;

use super::links::{Neighbor, line_row};
use super::models::Models;
use super::routes::RouteTests;
use super::{node_id, page_of, placed};
use crate::Query;
use crate::dispatch::DirectCallers;
use crate::sources::Sources;
use crate::test_runs::TestSearch;

const ROWS: usize = 100;
/// How far back from the clients the way goes, as in form -> hook -> SDK, and how many callers it takes at each step.
const TRIGGER_STEPS: usize = 2;
const TRIGGERS_EACH_STEP: usize = 12;
/// How many calls from a handler a model is looked for, and in how many functions.
const MODEL_STEPS: usize = 5;
const MOST_VISITS: usize = 300;

/// A link, and its end that is nearer to the route.
type Found = (NodeId, Neighbor);

#[derive(Default)]
struct Onward {
    calls: Vec<Found>,
    models: Vec<Found>,
    is_cut: bool,
}

impl Query<'_> {
    pub(super) fn way(&self, route: &Node, skip: usize) -> Result<Way> {
        let (mut clients, handlers) = (self.clients(route)?, self.handlers(route)?);
        let (triggers, onward) = (self.triggers(&clients)?, self.onward(&handlers)?);
        let RouteTests { mut sure, mut possible, tested } = self.tests_of_route(route, &mut TestSearch::new(self))?;
        let mut guesses = Vec::new();
        for request in self.graph.possible_callers(route, usize::MAX)?.rows {
            guesses.push((self.graph.node(request.caller)?, request.line));
        }
        guesses.retain(|(sender, _)| !sender.is_test);
        let cut = WayCut {
            clients: page_of(&mut clients, skip, ROWS),
            possible_clients: page_of(&mut guesses, skip, ROWS),
            tests: page_of(&mut sure, skip, ROWS),
            possible_tests: page_of(&mut possible, skip, ROWS),
        };

        let sources = &mut Sources::new(&self.graph);
        let guess = |(sender, line): &(Node, u32)| {
            line_row(sender, *line, api::Relation::Calls, Confidence::Ambiguous, sources)
        };
        Ok(Way {
            node: placed(route),
            possible_clients: guesses.iter().map(guess).collect(),
            clients: clients.iter().map(|client| client.row(sources)).collect(),
            triggers: legs(&triggers, sources),
            handlers: handlers.iter().map(|handler| handler.row(sources)).collect(),
            calls: legs(&onward.calls, sources),
            models: legs(&onward.models, sources),
            may_have_more_models: onward.is_cut,
            tests: sure.iter().map(placed).collect(),
            possible_tests: possible.iter().map(placed).collect(),
            tested,
            cut,
        })
    }

    fn triggers(&self, clients: &[Neighbor]) -> Result<Vec<Found>> {
        let mut seen: FxHashSet<NodeId> = clients.iter().map(|client| client.far.id).collect();
        let mut level: Vec<Node> = clients.iter().take(TRIGGERS_EACH_STEP).map(|client| client.far.clone()).collect();
        let mut found = Vec::new();
        for _ in 0..TRIGGER_STEPS {
            let mut next: Vec<Found> = Vec::new();
            for node in &level {
                let callers = self.neighbors_by(node.id, Direction::In, is_use)?.into_iter();
                // A file's top level that only names a function is exporting it.
                let is_export = |it: &Neighbor| it.far.parent.is_none() && it.first.relation == Relation::References;
                let callers = callers.filter(|it| !it.far.is_test && !is_export(it) && seen.insert(it.far.id));
                next.extend(callers.map(|caller| (node.id, caller)));
            }
            next.truncate(TRIGGERS_EACH_STEP);
            level = next.iter().map(|(_, caller)| caller.far.clone()).collect();
            found.append(&mut next);
        }
        Ok(found)
    }

    /// A search by breadth, so each function and each model is found by a shortest way.
    fn onward(&self, handlers: &[Neighbor]) -> Result<Onward> {
        let (mut onward, mut models) = (Onward::default(), Models::new(&self.graph));
        let mut seen: FxHashSet<NodeId> = handlers.iter().map(|handler| handler.far.id).collect();
        let mut waiting: VecDeque<_> = handlers.iter().map(|handler| (handler.far.id, 0)).collect();
        while let Some((near, steps)) = waiting.pop_front() {
            if steps == MODEL_STEPS || onward.calls.len() >= MOST_VISITS || self.deadline.has_passed() {
                onward.is_cut = true;
                break;
            }
            for used in self.uses_with_overrides(near)? {
                if let Some(model) = models.of(&used.far)?.filter(|model| seen.insert(model.id)) {
                    onward.models.push((near, Neighbor::new(model, used.first.clone(), Direction::Out)));
                }
                if used.far.kind.is_callable() && seen.insert(used.far.id) {
                    waiting.push_back((used.far.id, steps + 1));
                    onward.calls.push((near, used));
                }
            }
        }
        onward.prune(handlers);
        Ok(onward)
    }

    /// What `node` uses outside tests. A call of an interface's method also leads to its implementations.
    fn uses_with_overrides(&self, node: NodeId) -> Result<Vec<Neighbor>> {
        let mut uses = self.neighbors_by(node, Direction::Out, is_use)?;
        let mut dispatched = Vec::new();
        for call in uses.iter().filter(|used| used.first.relation == Relation::Calls) {
            let overrides = self.graph.links_of(call.far.id, Direction::In, &[Relation::Overrides])?;
            if overrides.is_empty() || DirectCallers::of(&self.graph, call.far.id)?.include(node) {
                continue;
            }
            let edge = Edge { confidence: graphify_index::Confidence::Inferred, ..call.first.clone() };
            for link in overrides {
                dispatched.push(Neighbor::new(self.graph.node(link.source)?, edge.clone(), Direction::Out));
            }
        }
        uses.append(&mut dispatched);
        uses.retain(|used| !used.far.is_test);
        Ok(uses)
    }
}

impl Onward {
    /// Keeps the handlers' own calls, and those on the way to a model.
    fn prune(&mut self, handlers: &[Neighbor]) {
        let mut needed: FxHashSet<NodeId> = self.models.iter().map(|(near, _)| *near).collect();
        for (near, call) in self.calls.iter().rev() {
            if needed.contains(&call.far.id) {
                needed.insert(*near);
            }
        }
        let is_handler = |node: NodeId| handlers.iter().any(|handler| handler.far.id == node);
        self.calls.retain(|(near, call)| needed.contains(&call.far.id) || is_handler(*near));
    }
}

fn is_use(edge: &Edge) -> bool {
    matches!(edge.relation, Relation::Calls | Relation::Instantiates | Relation::References)
}

fn legs(found: &[Found], sources: &mut Sources) -> Vec<Leg> {
    found.iter().map(|(near, neighbor)| Leg { near: node_id(*near), link: neighbor.row(sources) }).collect()
}
