//! Where a call can arrive: at the method that it names, or at one that overrides it.

use graphify_index::{Direction, Graph, Kind, Link, NodeId, Relation, Result};
use rustc_hash::FxHashSet;

/// Everything that `relations` lead to from `start` in any number of steps, nearest first.
pub(crate) fn reachable(
    graph: &Graph,
    start: NodeId,
    direction: Direction,
    relations: &[Relation],
) -> Result<Vec<NodeId>> {
    let mut seen = FxHashSet::from_iter([start]);
    let mut found = vec![start];
    let mut next = 0;
    while let Some(&node) = found.get(next) {
        let ends = graph.links_of(node, direction, relations)?.into_iter().map(|link| link.far_end(direction));
        found.extend(ends.filter(|&end| seen.insert(end)));
        next += 1;
    }
    Ok(found.split_off(1))
}

/// The relations by which control reaches a definition of this kind. The graph has a constructor that a class only
/// inherits as a reference from where that class is instantiated.
pub(crate) fn calling(kind: Kind) -> &'static [Relation] {
    match kind {
        Kind::Constructor => &[Relation::Calls, Relation::Instantiates, Relation::References],
        _ => &[Relation::Calls, Relation::Instantiates],
    }
}

/// The links by which control leaves `node` (`Out`) or reaches it (`In`), dispatch aside.
pub(crate) fn call_links(graph: &Graph, node: NodeId, direction: Direction) -> Result<Vec<Link>> {
    if direction == Direction::In {
        return graph.links_of(node, direction, calling(graph.node(node)?.kind));
    }
    let mut calls = Vec::new();
    for link in graph.links_of(node, direction, calling(Kind::Constructor))? {
        if link.relation != Relation::References || graph.node(link.target)?.kind == Kind::Constructor {
            calls.push(link);
        }
    }
    Ok(calls)
}

/// The callers whose calls of one method run that very method, and none of its overrides.
pub(crate) enum DirectCallers {
    All,
    Only(FxHashSet<NodeId>),
}

impl DirectCallers {
    /// A constructor is always called directly. An override that calls its class's method is calling up to its base,
    /// while one that calls its interface's method is handing on to another implementation.
    pub(crate) fn of(graph: &Graph, method: NodeId) -> Result<Self> {
        let overrides = reachable(graph, method, Direction::In, &[Relation::Overrides])?;
        if overrides.is_empty() {
            return Ok(Self::All);
        }
        let node = graph.node(method)?;
        let owner = node.parent.map(|parent| graph.node(parent)).transpose()?;
        Ok(match (node.kind, owner.map(|owner| owner.kind)) {
            (Kind::Constructor, _) => Self::All,
            (_, Some(Kind::Interface | Kind::Trait)) => Self::Only(FxHashSet::default()),
            _ => Self::Only(overrides.into_iter().collect()),
        })
    }

    pub(crate) fn include(&self, caller: NodeId) -> bool {
        match self {
            Self::All => true,
            Self::Only(callers) => callers.contains(&caller),
        }
    }
}
