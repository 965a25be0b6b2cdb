//! The walk from some nodes to all that depends on them, nearest first.

use graphify_index::{Direction, Edge, Graph, Kind, Node, NodeId, Relation, Result};
use rustc_hash::FxHashSet;

use crate::dispatch::{DirectCallers, reachable};

/// A walk stops once it has found this many dependants.
pub(crate) const MAX_DEPENDANTS: usize = 5000;

pub(crate) struct Rings {
    /// None is empty. In each, code comes before tests, and uses before imports.
    pub(crate) rings: Vec<Vec<Reached>>,
    /// The walk stopped at [`MAX_DEPENDANTS`].
    pub(crate) is_cut: bool,
}

/// A dependant, and the edge by which it was first found.
pub(crate) struct Reached {
    pub(crate) node: Node,
    /// A start, or a node of the ring before.
    pub(crate) on: NodeId,
    /// Its target is `on`, or else a method that `on` overrides.
    pub(crate) edge: Edge,
}

/// What depends on `starts`, up to `depth` steps away. Each node is in the nearest ring that it belongs to.
///
/// An import or an override has to follow a change of name or signature, but it does not run the changed code. So those
/// count only in the first ring, and the walk does not go on from them. Nor does it from a file's top-level code.
pub(crate) fn rings(graph: &Graph, starts: &[NodeId], depth: usize) -> Result<Rings> {
    let mut listed: FxHashSet<NodeId> = starts.iter().copied().collect();
    let mut followed = listed.clone();
    let mut frontier = starts.to_vec();
    let mut found = Rings { rings: Vec::new(), is_cut: false };
    let mut room = MAX_DEPENDANTS;
    for distance in 0..depth {
        let mut edges = Vec::new();
        for on in std::mem::take(&mut frontier) {
            let wanted = |edge: &Edge| is_use(edge.relation) || distance == 0;
            edges.extend(incoming(graph, on)?.into_iter().filter(wanted).map(|edge| (on, edge)));
        }
        edges.sort_by_key(|(_, edge)| strength(edge.relation));

        let mut ring: Vec<Reached> = Vec::new();
        let mut paths = FxHashSet::default();
        for (on, edge) in edges {
            let goes_on = is_use(edge.relation) && followed.insert(edge.source);
            // An import says nothing new of a file whose code is listed already.
            let is_new = !(is_import(edge.relation) && paths.contains(&edge.path)) && listed.insert(edge.source);
            if !goes_on && !is_new {
                continue;
            }
            if room == 0 {
                found.is_cut = true;
                frontier.clear();
                break;
            }
            let node = graph.node(edge.source)?;
            if goes_on && node.kind != Kind::File {
                frontier.push(node.id);
            }
            if is_new {
                room -= 1;
                paths.insert(node.path.clone());
                ring.push(Reached { node, on, edge });
            }
        }
        ring.sort_by_key(|reached| reached.node.is_test);
        found.rings.extend(Some(ring).filter(|ring| !ring.is_empty()));
    }
    Ok(found)
}

/// The first edge of each kind from each dependant of `id`, and from those that reach it by dispatch.
fn incoming(graph: &Graph, id: NodeId) -> Result<Vec<Edge>> {
    let mut edges = graph.edges(id, Direction::In)?;
    for base in reachable(graph, id, Direction::Out, &[Relation::Overrides])? {
        let direct = DirectCallers::of(graph, base)?;
        let dispatched = graph.edges(base, Direction::In)?.into_iter();
        edges.extend(dispatched.filter(|edge| is_use(edge.relation) && !direct.include(edge.source)));
    }
    let mut seen = FxHashSet::default();
    edges.retain(|edge| {
        !matches!(edge.relation, Relation::Contains | Relation::Method)
            && seen.insert((edge.source, strength(edge.relation)))
    });
    Ok(edges)
}

fn is_import(relation: Relation) -> bool {
    matches!(relation, Relation::Imports | Relation::ImportsFrom | Relation::ReExports)
}

fn is_use(relation: Relation) -> bool {
    !is_import(relation) && !matches!(relation, Relation::Overrides | Relation::Contains | Relation::Method)
}

/// Lower is a closer tie.
fn strength(relation: Relation) -> u8 {
    match relation {
        Relation::Calls | Relation::Instantiates => 0,
        Relation::Inherits | Relation::Implements | Relation::Overrides => 1,
        Relation::References => 2,
        _ => 3,
    }
}
