//! The walk from some nodes to all that depends on them, nearest first.

use graphify_index::{Confidence, Direction, Edge, Graph, Node, NodeId, Relation, Result};
use rustc_hash::FxHashSet;

use super::subject::Subject;
use crate::deadline::Deadline;
use crate::dispatch::{DirectCallers, reachable};

/// A walk stops once it has found this many dependants.
pub(crate) const MAX_DEPENDANTS: usize = 5000;

pub(crate) struct Rings {
    /// None is empty. In each, code comes before tests, what is broken before what is not, and uses before imports.
    pub(crate) rings: Vec<Vec<Reached>>,
    /// How many more dependants lie past the last ring, up to [`MAX_DEPENDANTS`].
    pub(crate) beyond: usize,
    /// Why the rings or `beyond` are not whole, as a sentence.
    pub(crate) cut: Option<String>,
}

/// A dependant, and the edge by which it was first found.
pub(crate) struct Reached {
    pub(crate) node: Node,
    /// A start, or a node of the ring before. For a broken dependant it may be gone: see [`Subject::node`].
    pub(crate) on: NodeId,
    /// Its target is `on`, or else a method that `on` overrides.
    pub(crate) edge: Edge,
    /// The change broke this edge.
    pub(crate) is_broken: bool,
}

/// What depends on `starts`, up to `depth` steps away. Each node is in the nearest ring that it belongs to.
///
/// An import or an override has to follow a change of name or signature, but it does not run the changed code. So those
/// count only in the first ring, and the walk does not go on from them. Nor does it from a file's top-level code.
pub(crate) fn rings(graph: &Graph, starts: &[NodeId], depth: usize, deadline: Deadline) -> Result<Rings> {
    Walk::new(graph, starts, deadline).rings(Vec::new(), depth)
}

/// The same, with what holds a broken line in the first ring, and a count of what lies past the last.
pub(super) fn of_subject(graph: &Graph, subject: &Subject, depth: usize, deadline: Deadline) -> Result<Rings> {
    let mut walk = Walk::new(graph, &subject.starts, deadline);
    let mut found = walk.rings(broken_edges(subject), depth)?;
    if found.cut.is_none() {
        found.beyond = walk.count_rest()?;
        let stop =
            || format!("The count of dependants past ring {depth} stopped at {}; there may be more.", found.beyond);
        found.cut = (!walk.frontier.is_empty()).then(stop);
    }
    Ok(found)
}

/// An edge with what it makes its source depend on, and whether it is broken.
type Tie = (NodeId, Edge, bool);

fn broken_edges(subject: &Subject) -> Vec<Tie> {
    let ties = subject.broken.iter().flatten().map(|broken| {
        let (source, target, relation) = (broken.source, subject.successor(&broken.target), broken.relation);
        let (path, line) = (broken.path.clone(), broken.line);
        (target, Edge { source, target, relation, confidence: Confidence::Extracted, through: None, path, line }, true)
    });
    ties.collect()
}

struct Walk<'g> {
    graph: &'g Graph,
    deadline: Deadline,
    listed: FxHashSet<NodeId>,
    followed: FxHashSet<NodeId>,
    /// The overridden methods whose callers have been taken. A thousand overrides share theirs.
    bases: FxHashSet<NodeId>,
    frontier: Vec<NodeId>,
}

impl<'g> Walk<'g> {
    fn new(graph: &'g Graph, starts: &[NodeId], deadline: Deadline) -> Self {
        let listed: FxHashSet<NodeId> = starts.iter().copied().collect();
        Self {
            graph,
            deadline,
            followed: listed.clone(),
            listed,
            bases: FxHashSet::default(),
            frontier: starts.to_vec(),
        }
    }

    /// `ties` lead into the first ring, beside the graph's own edges.
    fn rings(&mut self, mut ties: Vec<Tie>, depth: usize) -> Result<Rings> {
        let (mut found, mut room) = (Rings { rings: Vec::new(), beyond: 0, cut: None }, MAX_DEPENDANTS);
        for distance in 0..depth {
            for on in std::mem::take(&mut self.frontier) {
                if self.deadline.has_passed() {
                    found.cut = Some(format!("Time ran out in ring {}; there may be more dependants.", distance + 1));
                    break;
                }
                let wanted = |edge: &Edge| is_use(edge.relation) || distance == 0;
                ties.extend(self.incoming(on)?.into_iter().filter(wanted).map(|edge| (on, edge, false)));
            }
            let mut ring = self.ring(std::mem::take(&mut ties), room + 1)?;
            if ring.len() > room {
                ring.pop();
                found.cut = Some(format!("The search stopped at {MAX_DEPENDANTS} dependants; there are more."));
            }
            room -= ring.len();
            ring.sort_by_key(|reached| (reached.node.is_test, !reached.is_broken));
            found.rings.extend(Some(ring).filter(|ring| !ring.is_empty()));
            if found.cut.is_some() {
                break;
            }
        }
        Ok(found)
    }

    /// The first `most` new dependants that `ties` lead from.
    fn ring(&mut self, mut ties: Vec<Tie>, most: usize) -> Result<Vec<Reached>> {
        ties.sort_by_key(|(_, edge, is_broken)| (is_import(edge.relation), !is_broken, strength(edge.relation)));
        let (mut ring, mut paths) = (Vec::new(), FxHashSet::default());
        for (on, edge, is_broken) in ties {
            let goes_on = is_use(edge.relation) && self.followed.insert(edge.source);
            // An import says nothing new of a file whose code is listed already.
            let is_new = !(is_import(edge.relation) && paths.contains(&edge.path)) && self.listed.insert(edge.source);
            if goes_on && edge.source != edge.source.file() {
                self.frontier.push(edge.source);
            }
            if is_new {
                let node = self.graph.node(edge.source)?;
                paths.insert(node.path.clone());
                ring.push(Reached { node, on, edge, is_broken });
            }
            if ring.len() == most {
                break;
            }
        }
        Ok(ring)
    }

    /// Goes on by ids alone. What it has no room or time for stays in the frontier.
    fn count_rest(&mut self) -> Result<usize> {
        let mut count = 0;
        while count < MAX_DEPENDANTS
            && !self.deadline.has_passed()
            && let Some(on) = self.frontier.pop()
        {
            let mut links = self.graph.sources(on)?;
            for (base, direct) in self.new_bases(on)? {
                links.extend(self.graph.sources(base)?.into_iter().filter(|&(source, _)| !direct.include(source)));
            }
            for (source, _) in links.into_iter().filter(|&(_, relation)| is_use(relation)) {
                self.frontier.extend((self.followed.insert(source) && source != source.file()).then_some(source));
                count += usize::from(self.listed.insert(source));
            }
        }
        Ok(count.min(MAX_DEPENDANTS))
    }

    /// The first edge of each kind from each dependant of `id`, and from those that reach it by dispatch.
    fn incoming(&mut self, id: NodeId) -> Result<Vec<Edge>> {
        let mut edges = self.graph.edges(id, Direction::In)?;
        for (base, direct) in self.new_bases(id)? {
            let dispatched = self.graph.edges(base, Direction::In)?.into_iter();
            edges.extend(dispatched.filter(|edge| is_use(edge.relation) && !direct.include(edge.source)));
        }
        let mut seen = FxHashSet::default();
        edges.retain(|edge| {
            !matches!(edge.relation, Relation::Contains | Relation::Method)
                && seen.insert((edge.source, strength(edge.relation)))
        });
        Ok(edges)
    }

    fn new_bases(&mut self, id: NodeId) -> Result<Vec<(NodeId, DirectCallers)>> {
        let mut bases = reachable(self.graph, id, Direction::Out, &[Relation::Overrides])?;
        bases.retain(|&base| self.bases.insert(base));
        bases.into_iter().map(|base| Ok((base, DirectCallers::of(self.graph, base)?))).collect()
    }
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
