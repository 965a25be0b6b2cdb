//! The part of a graph that an export holds: all of it, or what lies near one definition.

use graphify_api::{Answer, Reply};
use graphify_index::{Direction, Graph, Link, Node, NodeId, Result};
use rustc_hash::FxHashSet;

use crate::Query;

/// Nodes and their resolved links, read from the graph as they are asked for.
pub struct Excerpt {
    graph: Graph,
    /// Nearest first; `None` stands for every node.
    chosen: Option<Vec<NodeId>>,
    notices: Vec<String>,
}

impl Query<'_> {
    /// Every node and link.
    pub fn whole_graph(self) -> Excerpt {
        self.excerpt(None, None)
    }

    /// What is at most `depth` links from `name` in either direction, or else the reply that says it is not there.
    pub fn neighbourhood(self, name: &str, depth: u32) -> Result<std::result::Result<Excerpt, Reply>> {
        let matches = match self.look_up(name)? {
            Ok(matches) => matches,
            Err(miss) => return Ok(Err(self.reply(Answer::NotFound(miss), Vec::new()))),
        };
        let chosen = within(&self.graph, matches.best.id, depth)?;
        Ok(Ok(self.excerpt(Some(chosen), matches.notice(&matches.best))))
    }

    fn excerpt(self, chosen: Option<Vec<NodeId>>, notice: Option<String>) -> Excerpt {
        let stale = self.staleness.iter().map(|reason| format!("This export may be stale: {reason}."));
        Excerpt { notices: stale.chain(notice).collect(), graph: self.graph, chosen }
    }
}

fn within(graph: &Graph, centre: NodeId, depth: u32) -> Result<Vec<NodeId>> {
    let mut reached = vec![centre];
    let mut seen = FxHashSet::from_iter([centre]);
    let mut ring = 0..1;
    for _ in 0..depth {
        for position in ring.clone() {
            for direction in [Direction::Out, Direction::In] {
                let links = graph.links(reached[position], direction)?;
                reached.extend(links.into_iter().map(|link| link.far_end(direction)).filter(|&id| seen.insert(id)));
            }
        }
        ring = ring.end..reached.len();
        if ring.is_empty() {
            break;
        }
    }
    Ok(reached)
}

impl Excerpt {
    /// What the reader should know: that the graph is stale, or which of several definitions was taken.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// Visits each node, holding no more than one file's nodes at a time.
    pub fn each_node<E: From<graphify_index::Error>>(
        &self,
        mut visit: impl FnMut(Node) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        if let Some(chosen) = &self.chosen {
            return chosen.iter().try_for_each(|&id| visit(self.graph.node(id)?));
        }
        let files = self.graph.files_below("")?;
        files.iter().try_for_each(|(path, _)| self.graph.nodes_in_file(path)?.into_iter().try_for_each(&mut visit))
    }

    /// The links that start at a node. Their targets may lie outside the excerpt.
    pub fn links_from(&self, id: NodeId) -> Result<Vec<Link>> {
        self.graph.links(id, Direction::Out)
    }
}
