//! The reads behind the question whether a definition is used.

use graphify_facts::{EntryPoint, Relation};
use rusqlite::OptionalExtension;

use super::overview::BELOW;
use crate::ids::{file_node, file_of, in_file};
use crate::rows::{self, SOURCE_ORDER};
use crate::{Node, NodeId, Result, Store};

/// That one file imports another, or something from it.
#[derive(Clone, Debug)]
pub struct Import {
    pub importer: String,
    pub imported: String,
    pub line: u32,
}

impl Store {
    /// Why something outside the repo may call a definition, if it may.
    pub fn entry_point(&self, id: NodeId) -> Result<Option<EntryPoint>> {
        let mut query = self.db.prepare_cached("SELECT why FROM entry_points WHERE node = ?")?;
        Ok(query.query_row([id], |row| rows::variant(row, 0, EntryPoint::ALL)).optional()?)
    }

    /// The entry points that have this reason, in no fixed order.
    pub fn entry_points_for(&self, why: EntryPoint) -> Result<Vec<NodeId>> {
        self.select("SELECT node FROM entry_points WHERE why = ?", [why as u8], |row| row.get(0))
    }

    /// The entry points at or below `path`, which is empty for the repo, in source order.
    pub fn entry_points_below(&self, path: &str) -> Result<Vec<Node>> {
        self.nodes(
            &format!("JOIN entry_points e ON e.node = n.id WHERE (?1 = '' OR {BELOW}) ORDER BY {SOURCE_ORDER}"),
            [path],
        )
    }

    /// The definitions at or below `path` that no resolved edge from another file uses, in source order.
    pub fn unshared_nodes_below(&self, path: &str) -> Result<Vec<Node>> {
        let (method, contains) = (Relation::Method as u8, Relation::Contains as u8);
        let tail = format!(
            "WHERE (?1 = '' OR {BELOW}) AND n.parent IS NOT NULL AND NOT EXISTS (
                SELECT 1 FROM edges e WHERE e.target = n.id AND e.relation NOT IN ({method}, {contains})
                AND NOT {}
             ) ORDER BY {SOURCE_ORDER}",
            in_file("e.source", "f.id")
        );
        self.nodes(&tail, [path])
    }

    /// The first import between each two files, by their paths. Scans the edges that start at files.
    pub fn imports(&self) -> Result<Vec<Import>> {
        let relations = [Relation::Imports, Relation::ImportsFrom, Relation::ReExports]
            .map(|relation| (relation as u8).to_string());
        let sql = format!(
            "SELECT f.path, imported.path, min(e.line) FROM files f CROSS JOIN edges e ON e.source = {}
             CROSS JOIN files imported ON imported.id = {}
             WHERE e.relation IN ({}) AND imported.id != f.id GROUP BY 1, 2 ORDER BY 1, 2",
            file_node("f.id"),
            file_of("e.target"),
            relations.join(", ")
        );
        self.select(&sql, [], |row| Ok(Import { importer: row.get(0)?, imported: row.get(1)?, line: row.get(2)? }))
    }
}
