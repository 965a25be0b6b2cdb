//! Reading the log of edits.

use rusqlite::{OptionalExtension, params};

use crate::rows::SOURCE_ORDER;
use crate::{Direction, Node, NodeId, Page, Result, Store};

/// A place in the log. It is a time, so that it keeps its meaning when the database is replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision(pub i64);

/// What became of a definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    Changed(Node),
    /// Deleted or renamed. `users` are those that used it, are still there, and use nothing of its name now.
    Removed {
        qualified: String,
        path: String,
        users: Vec<Node>,
    },
}

impl Store {
    /// The place in the log of the last edit.
    pub fn revision(&self) -> Result<Revision> {
        let latest = self.db.query_row("SELECT revision FROM edits ORDER BY id DESC LIMIT 1", [], |row| row.get(0));
        Ok(Revision(latest.optional()?.unwrap_or_default()))
    }

    /// The definitions that were changed or removed after `since`, most used first. New ones are not edits.
    pub fn edits_since(&self, since: Revision, limit: usize) -> Result<Page<Edit>> {
        // With `max`, the other columns are those of each definition's last row.
        let sql = "SELECT node, name, qualified, path, users, parent, max(id) FROM edits WHERE revision > ?
             GROUP BY node ORDER BY uses DESC, path, line";
        let logged = self.select(sql, [since.0], |row| {
            let users: Option<Vec<u8>> = row.get(4)?;
            Ok((
                row.get::<_, i64>(0)?,
                row.get::<_, String>(1)?,
                row.get(2)?,
                row.get(3)?,
                users,
                row.get::<_, Option<i64>>(5)?,
            ))
        })?;
        let total = logged.len();
        let mut edits = Vec::new();
        for (node, name, qualified, path, users, parent) in logged.into_iter().take(limit) {
            edits.push(match self.nodes("WHERE n.id = ?", [node])?.pop() {
                Some(node) if node.path == path => Edit::Changed(node),
                _ => {
                    let users = users.unwrap_or_default();
                    let users = users.as_chunks().0.iter().map(|&id| i64::from_le_bytes(id));
                    let users = self.left_without(&name, users.filter(|&user| Some(user) != parent))?;
                    Edit::Removed { qualified, path, users }
                }
            });
        }
        Ok(Page { rows: edits, total })
    }

    /// A user that now reaches something else of the same name has followed a move.
    fn left_without(&self, name: &str, users: impl Iterator<Item = i64>) -> Result<Vec<Node>> {
        let mut left = Vec::new();
        for user in users {
            if !self.reaches_name(NodeId(user), name)? {
                left.push(user);
            }
        }
        let tail = format!("WHERE n.id IN (SELECT value FROM json_each(?)) ORDER BY {SOURCE_ORDER}");
        self.nodes(&tail, [serde_json::Value::from(left).to_string()])
    }

    fn reaches_name(&self, source: NodeId, name: &str) -> Result<bool> {
        let mut is_named = self.db.prepare_cached("SELECT 1 FROM nodes WHERE id = ? AND name = ?")?;
        for site in self.sites_of(source, Direction::Out)? {
            if is_named.exists(params![site.link.target, name])? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
