//! Nodes by id, name, file and degree.

use graphify_facts::{Kind, SymbolKey};
use graphify_resolve::FileId;
use rusqlite::params;
use rustc_hash::FxHashSet;

use crate::ids::{self, file_node, in_file};
use crate::rows::{self, SOURCE_ORDER, nodes_query};
use crate::{Node, NodeId, Result, Store};

/// What ranks a definition among others.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    pub node: NodeId,
    pub parent: NodeId,
    pub kind: Kind,
    pub is_test: bool,
    pub degree: u32,
}

impl Store {
    /// The node behind an id that this graph gave out.
    pub fn node(&self, id: NodeId) -> Result<Node> {
        Ok(self.db.prepare_cached(&nodes_query("WHERE n.id = ?"))?.query_row([id], rows::node)?)
    }

    /// The node with this [`NodeId::handle`], if there is one.
    pub fn node_with_handle(&self, handle: i64) -> Result<Option<Node>> {
        Ok(self.nodes("WHERE n.id = ?", [handle])?.pop())
    }

    /// The node of a file that has this [`NodeId::key`].
    pub fn node_with_key(&self, path: &str, key: SymbolKey) -> Result<Option<Node>> {
        let tail = format!("WHERE n.id = (SELECT {} | ? FROM files WHERE path = ?)", file_node("id"));
        Ok(self.nodes(&tail, (key.0, path))?.pop())
    }

    /// The nodes whose own name (`wsgi_app`, `app.py`) is `name` in any letter case, in source order.
    pub fn nodes_named(&self, name: &str) -> Result<Vec<Node>> {
        self.nodes(&format!("WHERE n.folded = ? ORDER BY {SOURCE_ORDER}"), [name.to_lowercase()])
    }

    /// The best-connected nodes whose name or qualified name contains `text` in any letter case. Scans all nodes.
    pub fn nodes_containing(&self, text: &str, limit: usize) -> Result<Vec<Node>> {
        let filter = "instr(n.folded, ?1) OR (n.parent IS NOT NULL AND instr(lower(n.qualified), ?1))";
        let tail = format!("WHERE {filter} ORDER BY d.degree DESC, {SOURCE_ORDER} LIMIT ?2");
        self.nodes(&tail, params![text.to_lowercase(), rows::limit(limit)])
    }

    /// Every distinct name in lower case, sorted, for suggesting spellings. Scans an index of all nodes.
    pub fn names(&self) -> Result<Vec<String>> {
        self.select("SELECT DISTINCT folded FROM nodes ORDER BY folded", [], |row| row.get(0))
    }

    /// The best-connected nodes whose own name starts with `text` in any letter case, tests last.
    pub fn nodes_starting(&self, text: &str, limit: usize) -> Result<Vec<Node>> {
        let filter = "n.folded >= ?1 AND n.folded < ?1 || char(0x10FFFF)";
        let tail = format!("WHERE {filter} ORDER BY n.is_test, d.degree DESC, {SOURCE_ORDER} LIMIT ?2");
        self.nodes(&tail, params![text.to_lowercase(), rows::limit(limit)])
    }

    /// A file's own node and then its definitions; nothing if the file is not in the graph. Routes are not among them,
    /// since they own no lines.
    pub fn nodes_in_file(&self, path: &str) -> Result<Vec<Node>> {
        let filter = in_file("n.id", "(SELECT id FROM files WHERE path = ?1)");
        self.nodes(&format!("WHERE {filter} AND n.kind != ?2 ORDER BY n.position"), (path, Kind::Route as u8))
    }

    /// All the nodes of a file, its routes last.
    pub fn nodes_of(&self, file: FileId) -> Result<Vec<Node>> {
        self.nodes("WHERE n.id BETWEEN ? AND ? ORDER BY n.position", ids::range(file))
    }

    /// The nodes of a file that are tests.
    pub(crate) fn tests_in(&self, file: FileId) -> Result<FxHashSet<NodeId>> {
        let sql = "SELECT id FROM nodes INDEXED BY test_nodes WHERE id BETWEEN ? AND ? AND is_test";
        Ok(self.select(sql, ids::range(file), |row| row.get(0))?.into_iter().collect())
    }

    /// The standing of each of a file's definitions, in source order.
    pub fn standings(&self, file: FileId) -> Result<Vec<Standing>> {
        let sql =
            "SELECT n.id, n.is_test, coalesce(d.degree, 0), n.kind, n.parent FROM nodes n LEFT JOIN degrees d ON d.node = n.id
            WHERE n.id BETWEEN ? AND ? AND n.position > 0 ORDER BY n.position";
        self.select(sql, ids::range(file), |row| {
            let kind = rows::variant(row, 3, Kind::ALL)?;
            Ok(Standing { node: row.get(0)?, parent: row.get(4)?, kind, is_test: row.get(1)?, degree: row.get(2)? })
        })
    }

    /// How many fields and enum members a type has.
    pub fn count_fields(&self, id: NodeId) -> Result<u32> {
        let sql = format!(
            "SELECT count(*) FROM nodes WHERE {} AND parent = ?1 AND kind IN (?2, ?3)",
            in_file("id", ids::file_of("?1"))
        );
        Ok(self
            .db
            .prepare_cached(&sql)?
            .query_row(params![id, Kind::Field as u8, Kind::Variant as u8], |row| row.get(0))?)
    }

    /// The first `limit` linked nodes that are `wanted`, by falling degree and then in source order.
    pub fn best_connected(&self, limit: usize, wanted: impl Fn(&Node) -> bool) -> Result<Vec<Node>> {
        let sql = nodes_query(&format!("WHERE d.degree > 0 ORDER BY d.degree DESC, {SOURCE_ORDER}"));
        let mut query = self.db.prepare_cached(&sql)?;
        let nodes = query.query_map([], rows::node)?.filter(|node| node.as_ref().map_or(true, &wanted));
        Ok(nodes.take(limit).collect::<rusqlite::Result<_>>()?)
    }

    /// The `limit` best-connected nodes, files and tests among them, best first.
    pub fn top_nodes(&self, limit: usize) -> Result<Vec<Node>> {
        let mut top = self.best_connected(limit, |_| true)?;
        if top.len() < limit {
            let tail = format!("WHERE d.degree IS NULL ORDER BY {SOURCE_ORDER} LIMIT ?");
            top.extend(self.nodes(&tail, [rows::limit(limit - top.len())])?);
        }
        Ok(top)
    }

    /// 1 for the best-connected node. Nodes of equal degree share a rank.
    pub fn degree_rank(&self, node: &Node) -> Result<u32> {
        let sql = "SELECT 1 + coalesce(sum(nodes), 0) FROM degree_counts WHERE degree > ?";
        Ok(self.db.query_row(sql, [node.degree], |row| row.get(0))?)
    }
}
