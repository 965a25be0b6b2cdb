//! The answers for the operator's page. `slice` gives the drawing; the rest put the tools' answers in their place in it.

mod blast;
mod details;
mod folder;
mod links;
mod lists;
mod models;
mod routes;
mod search;
mod slice;
mod ties;
mod way;

use graphify_api::page::{Id, Placed, Question, View};
use graphify_api::{Answer, Reply};
use graphify_index::{CommunityId, Index, Kind, Node, NodeId, Result};

use crate::{Query, terms};

impl Query<'_> {
    /// The reply of one of the page's routes, from the `index` that this query opened.
    pub fn page(mut self, index: &Index, question: &Question) -> Result<Reply> {
        let mut notices = Vec::new();
        let view = match question {
            Question::Slice { of, filters, skip } => self.slice(*of, filters, *skip, &mut notices)?.map(View::Slice),
            Question::Search { text, limit } => Some(View::Search(self.search(index, text, *limit)?)),
            Question::Details { id, skip } => {
                let details = self.node(*id)?.map(|node| self.details(node, *skip)).transpose()?;
                details.map(|details| View::Details(Box::new(details)))
            }
            Question::Chain { from, to } => {
                let ends = self.node(*from)?.zip(self.node(*to)?);
                ends.map(|(from, to)| self.chain(from, to)).transpose()?.map(View::Chain)
            }
            Question::Blast { base, depth, skip } => {
                Some(View::Blast(self.blast(index.root(), base.as_deref(), *depth, *skip, &mut notices)?))
            }
            Question::Routes { skip } => Some(View::Routes(self.route_list(*skip, &mut notices)?)),
            Question::Way { id, skip } => {
                let route = self.node(*id)?.filter(|node| node.kind == Kind::Route);
                route.map(|route| self.way(&route, *skip)).transpose()?.map(View::Way)
            }
            Question::Unused { folder, skip } => Some(View::Unused(self.unused_list(folder, *skip, &mut notices)?)),
            Question::Cycles { skip } => Some(View::Cycles(self.cycle_list(*skip, &mut notices)?)),
            Question::Folder => Some(View::Folder(self.folder_map()?)),
            Question::Between { from, to, skip } => self.crossings(from, to, *skip)?.map(View::Between),
        };
        Ok(self.reply(Answer::Page(Box::new(view.unwrap_or(View::Gone))), notices))
    }

    fn node(&self, id: Id) -> Result<Option<Node>> {
        match id {
            Id::Node(handle) => self.graph.node_with_handle(handle),
            Id::Community(_) => Ok(None),
        }
    }

    /// The node that a tool's answer from this same query gave as `symbol` and `at`.
    fn node_behind(&self, symbol: &str, at: &str) -> Result<Option<Node>> {
        let path = at.rsplit_once(':').map_or(at, |(path, _)| path);
        for path in self.viewpoint.readings(path) {
            let is_it = |node: &Node| terms::symbol(node) == symbol && self.viewpoint.definition(node).at == at;
            let found = match self.graph.nodes_in_file(path)?.into_iter().find(is_it) {
                // A route is not among the nodes of its file.
                None => self.graph.nodes_named(symbol)?.into_iter().find(is_it),
                found => found,
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }
}

fn node_id(id: NodeId) -> Id {
    Id::Node(id.handle())
}

fn community_id(id: Option<CommunityId>) -> Id {
    Id::Community(id.map(|id| id.0))
}

fn placed(node: &Node) -> Placed {
    Placed {
        id: node_id(node.id),
        kind: node.kind.as_str().to_owned(),
        name: node.name.clone(),
        symbol: terms::symbol(node),
        path: node.path.clone(),
        start_line: node.start_line,
        end_line: node.end_line,
        file: node_id(node.id.file()),
        community: community_id(node.community),
        degree: node.degree,
        is_test: node.is_test,
    }
}

/// Keeps the first `most` rows, and says how many there were besides.
fn keep<T>(rows: &mut Vec<T>, most: usize) -> usize {
    rows.drain(most.min(rows.len())..).count()
}

/// Keeps the `most` rows that follow the first `skip`, and says how many follow those.
fn page_of<T>(rows: &mut Vec<T>, skip: usize, most: usize) -> usize {
    rows.drain(..skip.min(rows.len()));
    keep(rows, most)
}
