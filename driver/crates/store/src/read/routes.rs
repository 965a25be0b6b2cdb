//! Routes, and what runs for them.

use graphify_facts::Kind;

use crate::rows::SOURCE_ORDER;
use crate::{Direction, Node, NodeId, Result, Store};

impl Store {
    /// Every route, in source order. Only the files with ports are looked at.
    pub fn routes(&self) -> Result<Vec<Node>> {
        let ids = format!("SELECT id FROM nodes INDEXED BY routes WHERE kind = {}", Kind::Route as u8);
        self.nodes(&format!("WHERE n.id IN ({ids}) ORDER BY {SOURCE_ORDER}"), [])
    }

    /// What a route calls: its handler, and then its guards.
    pub fn run_by_route(&self, route: NodeId) -> Result<Vec<NodeId>> {
        let mut calls = self.sites_of(route, Direction::Out)?;
        // Only the file's own list has them in the order in which they were given.
        if calls.len() > 1 {
            calls = self.edges_written_in(route.file_id())?;
        }
        Ok(calls.iter().filter(|call| call.link.source == route).map(|call| call.link.target).collect())
    }
}
