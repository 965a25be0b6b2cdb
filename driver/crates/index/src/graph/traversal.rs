//! The narrow reads that searches and explanations make at every node.

use graphify_facts::Relation;
use rusqlite::params;

use super::{Graph, ends};
use crate::database::select;
use crate::rows::{self, SOURCE_ORDER};
use crate::{Direction, Link, NodeId, Result};

impl Graph {
    /// Those of [`Graph::links`] that have one of `relations`.
    pub fn links_of(&self, id: NodeId, direction: Direction, relations: &[Relation]) -> Result<Vec<Link>> {
        let (near, far) = ends(direction);
        let wanted = relations.iter().fold(0_u32, |bits, &relation| bits | 1 << relation as u8);
        let sql = format!(
            "SELECT e.source, e.target, e.relation, min(e.confidence) FROM edges e
             CROSS JOIN nodes n ON n.id = e.{far} CROSS JOIN files f ON f.id = n.id >> 32
             WHERE e.{near} = ? AND ? >> e.relation & 1
             GROUP BY e.{far}, e.relation ORDER BY {SOURCE_ORDER}, e.relation"
        );
        select(&self.db, &sql, params![id.0, wanted], rows::link)
    }

    /// The lines on which a node makes a call whose target is unknown, in order.
    pub fn unresolved_lines(&self, id: NodeId) -> Result<Vec<u32>> {
        let sql = "SELECT DISTINCT line FROM unresolved
             WHERE id BETWEEN ?1 >> 32 << 32 AND ?1 | 0xFFFFFFFF AND caller = ?1 ORDER BY line";
        select(&self.db, sql, [id.0], |row| row.get(0))
    }
}

impl Direction {
    pub fn opposite(self) -> Self {
        match self {
            Self::In => Self::Out,
            Self::Out => Self::In,
        }
    }
}

impl Link {
    /// The node reached by following this link in `direction`.
    pub fn far_end(self, direction: Direction) -> NodeId {
        match direction {
            Direction::In => self.source,
            Direction::Out => self.target,
        }
    }
}
