//! An explanation's neighbours: one row for each node and relation.

use graphify_api::{self as api, List, Neighbor, Relation};
use graphify_index::{Edge, Kind, NodeId, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Explainer;
use crate::cuts::tests_last;
use crate::terms;

#[derive(Clone, Copy)]
struct Tie {
    relation: Relation,
    confidence: api::Confidence,
    direction: api::Direction,
}

impl Tie {
    /// Whether the reply has a list of its own for this relation.
    fn is_listed(self, explained: Kind) -> bool {
        let is_use = self.relation == Relation::References && self.direction == api::Direction::In;
        self.relation.is_call() || self.relation == Relation::Overrides || (is_use && explained == Kind::Field)
    }
}

impl Explainer<'_> {
    /// The first neighbours, and how many there are.
    pub(super) fn neighbors(&mut self, incoming: &[Edge], outgoing: &[Edge]) -> Result<(Vec<Neighbor>, usize)> {
        let mut ties = ties(outgoing, api::Direction::Out);
        ties.extend(self::ties(incoming, api::Direction::In));
        ties.sort_by_key(|(_, tie)| tie.relation);
        let total = ties.len();
        self.cuts.note(List::Neighbors, total);

        let (graph, limit, kind) = (&self.query.graph, self.cuts.limit, self.node.kind);
        let (listed, others) = ties.into_iter().partition(|(_, tie)| tie.is_listed(kind));
        let mut rows = tests_last(graph, in_turns(others), limit)?;
        rows.extend(tests_last(graph, listed, limit - rows.len())?);
        let neighbors = rows.into_iter().map(|(node, tie)| {
            let definition = (!tie.is_listed(kind)).then(|| self.query.viewpoint.definition(&node));
            let (symbol, at) = definition.map(|definition| (definition.symbol, definition.at)).unzip();
            let Tie { relation, confidence, direction } = tie;
            Neighbor { label: node.label(), relation, confidence, source_file: node.path, direction, symbol, at }
        });
        Ok((neighbors.collect(), total))
    }
}

/// Lets each relation and direction have a row in turn, so that a type's many methods do not hide its users from a
/// cut list.
fn in_turns(ties: Vec<(NodeId, Tie)>) -> Vec<(NodeId, Tie)> {
    let mut turns = FxHashMap::<_, usize>::default();
    let numbered = ties.into_iter().map(|(id, tie)| {
        let turn = turns.entry((tie.relation, tie.direction == api::Direction::In)).or_default();
        *turn += 1;
        (*turn, (id, tie))
    });
    let mut numbered: Vec<_> = numbered.collect();
    numbered.sort_by_key(|&(turn, _)| turn);
    numbered.into_iter().map(|(_, row)| row).collect()
}

/// One tie for each other end and relation, with the confidence of its surest edge.
fn ties(edges: &[Edge], direction: api::Direction) -> Vec<(NodeId, Tie)> {
    let mut surest_first: Vec<&Edge> = edges.iter().collect();
    surest_first.sort_by_key(|edge| edge.confidence);
    let mut seen = FxHashSet::default();
    let ties = surest_first.into_iter().filter_map(|edge| {
        let other = if direction == api::Direction::In { edge.source } else { edge.target };
        let (relation, confidence) = (terms::relation(edge.relation), terms::confidence(edge.confidence));
        seen.insert((other, relation)).then_some((other, Tie { relation, confidence, direction }))
    });
    ties.collect()
}
