//! Edges as the page's rows, each with the line where it is written.

use graphify_api::page::Related;
use graphify_api::{self as api, Confidence, Relation};
use graphify_index::{Direction, Edge, Node, NodeId, Result};
use rustc_hash::FxHashMap;

use super::placed;
use crate::sources::Sources;
use crate::{Query, terms};

/// The edges between one node and the `far` one.
pub(super) struct Neighbor {
    pub(super) far: Node,
    pub(super) first: Edge,
    direction: Direction,
    other_lines: Vec<u32>,
}

impl Neighbor {
    pub(super) fn new(far: Node, first: Edge, direction: Direction) -> Self {
        Self { far, first, direction, other_lines: Vec::new() }
    }

    pub(super) fn row(&self, sources: &mut Sources) -> Related {
        let Edge { relation, confidence, through, path, line, .. } = &self.first;
        Related {
            node: placed(&self.far),
            relation: terms::relation(*relation),
            confidence: terms::confidence(*confidence),
            direction: terms::direction(self.direction),
            site: Some(format!("{path}:{line}")),
            code: sources.line(path, *line),
            other_lines: self.other_lines.clone(),
            through: through.map(terms::through),
        }
    }
}

impl Query<'_> {
    /// The edges of `node` that are `wanted`, by their far ends, in the order in which those are first met.
    pub(super) fn neighbors_by(
        &self,
        node: NodeId,
        direction: Direction,
        wanted: impl Fn(&Edge) -> bool,
    ) -> Result<Vec<Neighbor>> {
        let (mut places, mut neighbors) = (FxHashMap::<NodeId, usize>::default(), Vec::<Neighbor>::new());
        for edge in self.graph.edges(node, direction)?.into_iter().filter(wanted) {
            let far = if direction == Direction::In { edge.source } else { edge.target };
            let Some(&place) = places.get(&far) else {
                places.insert(far, neighbors.len());
                neighbors.push(Neighbor::new(self.graph.node(far)?, edge, direction));
                continue;
            };
            let Neighbor { first, other_lines, .. } = &mut neighbors[place];
            if edge.path == first.path && edge.line != *other_lines.last().unwrap_or(&first.line) {
                other_lines.push(edge.line);
            }
        }
        Ok(neighbors)
    }
}

/// The row of a line of `node` that has no edge of its own to show: a possible call, or one of a cycle's imports.
pub(super) fn line_row(
    node: &Node,
    line: u32,
    relation: Relation,
    confidence: Confidence,
    sources: &mut Sources,
) -> Related {
    Related {
        node: placed(node),
        relation,
        confidence,
        direction: api::Direction::In,
        site: Some(format!("{}:{line}", node.path)),
        code: sources.line(&node.path, line),
        other_lines: Vec::new(),
        through: None,
    }
}
