//! Nodes by their kind.

use graphify_facts::Kind;

use crate::rows::SOURCE_ORDER;
use crate::{Node, Result, Store};

impl Store {
    /// All the nodes of one kind, in source order. Scans all nodes.
    pub fn nodes_of_kind(&self, kind: Kind) -> Result<Vec<Node>> {
        self.nodes(&format!("WHERE n.kind = ? ORDER BY {SOURCE_ORDER}"), [kind as u8])
    }
}
