//! The list of routes, each with its handlers, its clients and its tests.

use graphify_api::page::{RouteRow, Routes, RoutesCut, Tested};
use graphify_index::{Direction, Edge, Node, Relation, Result};

use super::links::Neighbor;
use super::{page_of, placed};
use crate::test_runs::TestSearch;
use crate::{Query, terms};

const ROWS: usize = 1000;

pub(super) struct RouteTests {
    pub(super) sure: Vec<Node>,
    pub(super) possible: Vec<Node>,
    pub(super) tested: Tested,
}

impl Query<'_> {
    /// A route that a test declares is left out.
    pub(super) fn route_list(&self, skip: usize, notices: &mut Vec<String>) -> Result<Routes> {
        let mut nodes = self.graph.routes()?;
        nodes.retain(|route| !route.is_test);
        nodes.sort_by(|a, b| path_then_method(a).cmp(&path_then_method(b)));
        let cut = RoutesCut { routes: page_of(&mut nodes, skip, ROWS) };
        let mut search = TestSearch::new(self);
        let routes = nodes.iter().map(|route| self.route_row(route, &mut search)).collect::<Result<Vec<_>>>()?;
        let unchecked = routes.iter().filter(|row| row.tested == Tested::Unchecked).count();
        if unchecked > 0 {
            notices
                .push(format!("The search for tests was cut short for {unchecked} routes. Open one to search again."));
        }
        Ok(Routes { routes, cut })
    }

    fn route_row(&self, route: &Node, search: &mut TestSearch) -> Result<RouteRow> {
        let RouteTests { sure, tested, .. } = self.tests_of_route(route, search)?;
        Ok(RouteRow {
            node: placed(route),
            handler: self.graph.handler(route)?.as_ref().map(terms::symbol),
            clients: self.clients(route)?.len(),
            tests: sure.len(),
            tested,
        })
    }

    /// Its handler, and then its guards.
    pub(super) fn handlers(&self, route: &Node) -> Result<Vec<Neighbor>> {
        let mut handlers = self.neighbors_by(route.id, Direction::Out, is_call)?;
        let order = self.graph.run_by_route(route.id)?;
        handlers.sort_by_key(|handler| order.iter().position(|&id| id == handler.far.id).unwrap_or(usize::MAX));
        Ok(handlers)
    }

    /// What calls `node` outside tests.
    pub(super) fn clients(&self, node: &Node) -> Result<Vec<Neighbor>> {
        let mut clients = self.neighbors_by(node.id, Direction::In, is_call)?;
        clients.retain(|client| !client.far.is_test);
        Ok(clients)
    }

    pub(super) fn tests_of_route(&self, route: &Node, search: &mut TestSearch) -> Result<RouteTests> {
        let (sure, is_whole) = search.reaching(vec![route.clone()])?;
        let requests = self.graph.possible_callers(route, usize::MAX)?.rows;
        let senders = requests.iter().map(|request| self.graph.node(request.caller)).collect::<Result<_>>()?;
        let (mut possible, is_also_whole) = search.reaching(senders)?;
        possible.retain(|test| sure.iter().all(|known| known.id != test.id));
        let tested = match (sure.is_empty(), possible.is_empty()) {
            (false, _) => Tested::Yes,
            _ if !is_whole || !is_also_whole => Tested::Unchecked,
            (true, false) => Tested::Possibly,
            (true, true) => Tested::No,
        };
        Ok(RouteTests { sure, possible, tested })
    }
}

fn is_call(edge: &Edge) -> bool {
    matches!(edge.relation, Relation::Calls | Relation::Instantiates)
}

/// `GET /items` sorts as `("/items", "GET")`.
fn path_then_method(route: &Node) -> (&str, &str) {
    route.name.split_once(' ').map_or((route.name.as_str(), ""), |(method, path)| (path, method))
}
