//! Resolved references, one by one and merged into links.

use graphify_facts::{Relation, Through};
use graphify_resolve::FileId;
use rusqlite::params;
use rustc_hash::FxHashSet;

use crate::ids::{self, file_of};
use crate::rows::{self, SOURCE_ORDER};
use crate::{Direction, Edge, Link, NodeId, Result, Store};

/// An edge, with the file and the line where it is written.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub link: Link,
    pub file: FileId,
    pub line: u32,
    pub through: Option<Through>,
}

impl Store {
    /// Every reference to or from a node, ordered by the file and line where it is written.
    pub fn edges(&self, id: NodeId, direction: Direction) -> Result<Vec<Edge>> {
        let (near, far) = ends(direction);
        let sql = format!(
            "SELECT e.source, e.target, e.relation, e.confidence, site.path, e.line, e.through FROM edges e
             CROSS JOIN files site ON site.id = {} CROSS JOIN nodes n ON n.id = e.{far} CROSS JOIN files f ON f.id = {}
             WHERE e.{near} = ? ORDER BY site.path, e.line, {SOURCE_ORDER}, e.relation, e.confidence",
            file_of("e.id"),
            file_of("n.id")
        );
        self.select(&sql, [id], |row| {
            let Link { source, target, relation, confidence } = rows::link(row)?;
            Ok(Edge {
                source,
                target,
                relation,
                confidence,
                through: rows::read_through(row, 6)?,
                path: row.get(4)?,
                line: row.get(5)?,
            })
        })
    }

    /// The links to or from a node, in the source order of their other ends. Cheaper than [`Store::edges`] for a search.
    pub fn links(&self, id: NodeId, direction: Direction) -> Result<Vec<Link>> {
        self.links_of(id, direction, Relation::ALL)
    }

    /// Those of [`Store::links`] that have one of `relations`.
    pub fn links_of(&self, id: NodeId, direction: Direction, relations: &[Relation]) -> Result<Vec<Link>> {
        let (near, far) = ends(direction);
        let wanted = relations.iter().fold(0_u32, |bits, &relation| bits | 1 << relation as u8);
        let sql = format!(
            "SELECT e.source, e.target, e.relation, min(e.confidence) FROM edges e
             CROSS JOIN nodes n ON n.id = e.{far} CROSS JOIN files f ON f.id = {}
             WHERE e.{near} = ? AND ? >> e.relation & 1
             GROUP BY e.{far}, e.relation ORDER BY {SOURCE_ORDER}, e.relation",
            file_of("n.id")
        );
        self.select(&sql, params![id, wanted], rows::link)
    }

    /// What leads to a node and how, in no fixed order and with repeats. The cheapest way back through the graph.
    pub fn sources(&self, id: NodeId) -> Result<Vec<(NodeId, Relation)>> {
        let sql = "SELECT source, target, relation, confidence FROM edges WHERE target = ?";
        self.select(sql, [id], |row| rows::link(row).map(|link| (link.source, link.relation)))
    }

    /// The links that have both ends among `ids`, in the order of their sources there.
    pub fn links_among(&self, ids: &[NodeId]) -> Result<Vec<Link>> {
        let wanted: FxHashSet<NodeId> = ids.iter().copied().collect();
        let mut links = Vec::new();
        for &id in ids {
            links.extend(self.links(id, Direction::Out)?.into_iter().filter(|link| wanted.contains(&link.target)));
        }
        Ok(links)
    }

    /// The edges whose source is defined in a file, in no fixed order.
    pub fn sites_from(&self, file: FileId) -> Result<Vec<Site>> {
        let sql =
            "SELECT source, target, relation, confidence, id, line, through FROM edges WHERE source BETWEEN ? AND ?";
        self.select(sql, ids::range(file), |row| {
            Ok(Site {
                link: rows::link(row)?,
                file: ids::owner(row.get(4)?),
                line: row.get(5)?,
                through: rows::read_through(row, 6)?,
            })
        })
    }

    /// Hands `each` every edge whose ends are in different files, in no fixed order.
    pub fn each_crossing(&self, mut each: impl FnMut(Link)) -> Result<()> {
        let (from, to) = (file_of("source"), file_of("target"));
        let sql = format!("SELECT source, target, relation, confidence FROM edges WHERE {from} != {to}");
        Ok(self.db.prepare(&sql)?.query_map([], rows::link)?.try_for_each(|link| link.map(&mut each))?)
    }
}

/// The edge columns that hold the node asked about and its neighbour.
pub(super) fn ends(direction: Direction) -> (&'static str, &'static str) {
    match direction {
        Direction::In => ("target", "source"),
        Direction::Out => ("source", "target"),
    }
}
