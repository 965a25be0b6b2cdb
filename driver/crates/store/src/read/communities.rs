//! The communities of the last build.

use rusqlite::{OptionalExtension, Row, params};

use crate::{Community, CommunityId, Node, Result, Store, rows};

impl Store {
    /// All communities, largest first.
    pub fn communities(&self) -> Result<Vec<Community>> {
        self.select("SELECT id, label, files, nodes FROM communities ORDER BY id", [], community)
    }

    /// All communities: the product's, then the tests', and last what is kept aside, each largest first.
    pub fn communities_by_role(&self) -> Result<Vec<Community>> {
        let sql = "SELECT id, label, files, nodes FROM communities
            LEFT JOIN (SELECT community, min(role) AS role FROM files GROUP BY 1) ON community = id ORDER BY role, id";
        self.select(sql, [], community)
    }

    pub fn community(&self, id: CommunityId) -> Result<Option<Community>> {
        let sql = "SELECT id, label, files, nodes FROM communities WHERE id = ?";
        Ok(self.db.query_row(sql, [id.0], community).optional()?)
    }

    /// A community's best-connected definitions as of the last build: `limit` of them, and never more than 100.
    pub fn community_members(&self, id: CommunityId, limit: usize) -> Result<Vec<Node>> {
        let tail = "JOIN members m ON m.node = n.id WHERE m.community = ? ORDER BY m.position LIMIT ?";
        self.nodes(tail, params![id.0, rows::limit(limit)])
    }
}

fn community(row: &Row) -> rusqlite::Result<Community> {
    Ok(Community { id: CommunityId(row.get(0)?), label: row.get(1)?, files: row.get(2)?, nodes: row.get(3)? })
}
