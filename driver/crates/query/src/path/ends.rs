//! The nodes at which a path may start or end.

use graphify_api::{Definition, Endpoint};
use graphify_index::{Direction, Graph, Kind, Node, NodeId, Relation, Result};
use rustc_hash::FxHashSet;

use crate::dispatch::reachable;
use crate::lookup::{Fit, Matches};
use crate::{Viewpoint, terms};

/// A few letters are part of thousands of names, and a path from the least likely of those answers nothing.
const PARTIAL_MATCHES: usize = 50;
const CANDIDATES: usize = 5;

/// One of a path's two names.
pub(super) struct End {
    pub(super) matches: Matches,
    /// The definitions that it matches.
    pub(super) named: Vec<NodeId>,
    /// Those, and what the files and types among them hold, since it is their functions that call and are called.
    pub(super) with_members: Vec<NodeId>,
}

impl End {
    pub(super) fn new(graph: &Graph, matches: Matches) -> Result<Self> {
        let most = if matches.fit == Fit::Partial { PARTIAL_MATCHES } else { usize::MAX };
        let (mut named, mut with_members) = (Vec::new(), Vec::new());
        for node in matches.all().take(most) {
            named.push(node.id);
            with_members.push(node.id);
            if node.kind.has_members() || matches!(node.kind, Kind::File | Kind::Module | Kind::Namespace) {
                with_members.extend(reachable(
                    graph,
                    node.id,
                    Direction::Out,
                    &[Relation::Contains, Relation::Method],
                )?);
            }
        }
        Ok(Self { matches, named, with_members })
    }

    pub(super) fn endpoint(&self, node: &Node, viewpoint: &Viewpoint) -> Endpoint {
        let Definition { symbol, at } = viewpoint.definition(node);
        let others = self.matches.all().filter(|other| other.id != node.id && self.matches.count() > 1);
        Endpoint {
            symbol,
            at,
            source_file: node.path.clone(),
            definitions: self.matches.count(),
            candidates: others.take(CANDIDATES).map(|other| viewpoint.definition(other)).collect(),
            partial: self.matches.fit == Fit::Partial,
        }
    }

    /// What the caller must be told about a path that has `node` at this end.
    pub(super) fn notices(&self, node: &Node) -> impl Iterator<Item = String> + use<> {
        if self.named.contains(&node.id) {
            return [self.matches.notice(node), None].into_iter().flatten();
        }
        let holds = |holder: &&Node| holder.path == node.path && holder.end_line >= node.end_line;
        let holder = self.matches.all().find(holds).unwrap_or(&self.matches.best);
        let stands_for = format!("{} stands for {}, which holds it.", terms::symbol(node), terms::symbol(holder));
        [self.matches.notice(holder), Some(stands_for)].into_iter().flatten()
    }
}

/// The two lists with no node in common. What they share stays with the shorter, which is the more exact name.
pub(super) fn apart(sources: &[NodeId], targets: &[NodeId]) -> (Vec<NodeId>, Vec<NodeId>) {
    let without = |nodes: &[NodeId], taken: &[NodeId]| {
        let taken: FxHashSet<&NodeId> = taken.iter().collect();
        nodes.iter().filter(|node| !taken.contains(node)).copied().collect()
    };
    if sources.len() <= targets.len() {
        (sources.to_vec(), without(targets, sources))
    } else {
        (without(sources, targets), targets.to_vec())
    }
}
