//! An explanation's callers and callees, each with the line that calls.

use graphify_api::limits::MAX_ROWS;
use graphify_api::{Call, Definition, List, PossibleCall};
use graphify_index::{self as index, Confidence, Direction, Edge, Kind, Node, NodeId, Relation, Result};
use rustc_hash::FxHashMap;

use super::Explainer;
use crate::dispatch::{DirectCallers, calling};
use crate::terms;

/// How many calls on a library's value a reply without a `limit` shows.
const REMOTE_CALLS: usize = 2;

/// The calls between the explained definition and one other.
struct Sites {
    first: Edge,
    other_lines: Vec<u32>,
    surest: Confidence,
}

impl Explainer<'_> {
    /// The callers among the `incoming` edges, then those that call one of its `bases` and may arrive by dispatch.
    pub(super) fn callers(&mut self, incoming: &[Edge], bases: &[NodeId]) -> Result<Vec<Call>> {
        let (graph, id) = (&self.query.graph, self.node.id);
        let mut edges = incoming.to_vec();
        for &base in bases {
            let direct = DirectCallers::of(graph, base)?;
            let dispatched = graph.edges(base, Direction::In)?.into_iter();
            edges.extend(dispatched.filter(|edge| edge.source != id && !direct.include(edge.source)));
        }
        // A long list is cut, and must not lose the caller that the asker has just written.
        edges.sort_by_cached_key(|edge| {
            (self.query.just_edited.binary_search(&edge.path).is_err(), edge.path != self.node.path)
        });
        let rows =
            self.cuts.tests_last(List::Callers, graph, by_node(&edges, calling(self.node.kind), |edge| edge.source))?;
        let calls = rows.into_iter().map(|(caller, sites)| {
            let named = sites.first.target;
            let via = if named == id { None } else { Some(terms::symbol(&graph.node(named)?)) };
            Ok(Call { via, ..self.call(&caller, sites) })
        });
        calls.collect()
    }

    /// The callees among the `outgoing` edges, in the order of their first calls.
    pub(super) fn callees(&mut self, outgoing: &[Edge]) -> Result<Vec<Call>> {
        let rows = self.cuts.first(List::Callees, by_node(outgoing, calling(Kind::Function), |edge| edge.target));
        rows.into_iter().map(|(callee, sites)| Ok(self.call(&self.query.graph.node(callee)?, sites))).collect()
    }

    /// A brief reply only counts most of the calls on a library's value.
    pub(super) fn possible_callers(
        &mut self,
        mut calls: Vec<index::PossibleCall>,
        is_brief: bool,
    ) -> Result<Vec<PossibleCall>> {
        let (graph, viewpoint) = (&self.query.graph, self.query.viewpoint);
        let total = calls.len();
        let near = calls.iter().take_while(|call| !call.is_remote).count();
        calls.truncate(if is_brief { self.cuts.limit.min(near + REMOTE_CALLS) } else { self.cuts.limit });
        if calls.len() < total.min(self.cuts.limit) {
            let next_step = format!("calls on a library's value; set limit to {}", total.min(MAX_ROWS as usize));
            self.cuts.note_with(List::PossibleCallers, total - calls.len(), next_step);
        } else {
            self.cuts.note(List::PossibleCallers, total);
        }
        let calls = calls.into_iter().map(|call| {
            let Definition { symbol, at } = viewpoint.definition(&graph.node(call.caller)?);
            let site = viewpoint.site(&call.path, call.line);
            Ok(PossibleCall { symbol, at, site, code: self.sources.line(&call.path, call.line) })
        });
        calls.collect()
    }

    fn call(&mut self, other: &Node, Sites { first, other_lines, surest }: Sites) -> Call {
        let Definition { symbol, at } = self.query.viewpoint.definition(other);
        Call {
            symbol,
            at,
            confidence: terms::confidence(surest),
            site: self.query.viewpoint.site(&first.path, first.line),
            code: self.sources.line(&first.path, first.line),
            other_lines,
            via: None,
            through: first.through.map(terms::through),
        }
    }
}

/// Gathers the `edges` that are `calls` by their `other` end, in order of first appearance.
fn by_node(edges: &[Edge], calls: &[Relation], other: fn(&Edge) -> NodeId) -> Vec<(NodeId, Sites)> {
    let mut places = FxHashMap::default();
    let mut groups = Vec::new();
    for edge in edges.iter().filter(|edge| calls.contains(&edge.relation)) {
        let place = *places.entry(other(edge)).or_insert_with(|| {
            groups.push((other(edge), Sites { first: edge.clone(), other_lines: Vec::new(), surest: edge.confidence }));
            groups.len() - 1
        });
        let (_, sites) = &mut groups[place];
        sites.surest = sites.surest.min(edge.confidence);
        if edge.line != sites.first.line
            && edge.path == sites.first.path
            && sites.other_lines.last() != Some(&edge.line)
        {
            sites.other_lines.push(edge.line);
        }
    }
    groups
}
