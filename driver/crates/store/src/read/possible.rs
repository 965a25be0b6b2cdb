//! Calls whose target is unknown, and the definitions that they could mean.

use graphify_facts::{Kind, Name};
use graphify_resolve::{FileId, Why};
use rusqlite::params;

use crate::ids::{self, file_of};
use crate::{Node, NodeId, Page, PossibleCall, Result, Store, rows};

/// A call that may mean a definition of the repo.
#[derive(Clone, Copy, Debug)]
pub struct UnknownCall {
    pub caller: NodeId,
    pub name: Name,
    pub through_receiver: bool,
    pub line: u32,
}

impl Store {
    /// The calls with an unknown target that could mean `node`, by path and line.
    pub fn possible_callers(&self, node: &Node, limit: usize) -> Result<Page<PossibleCall>> {
        let sites = format!(
            "FROM unresolved u CROSS JOIN files f ON f.id = {}
             WHERE u.name = ?1 AND u.why != ?2 AND iif(u.through_receiver, ?3, ?4)
             AND f.family = (SELECT family FROM files WHERE id = ?5)",
            file_of("u.id")
        );
        let name = rows::name(Name::of(&node.name));
        let [with_receiver, bare] = [true, false].map(|through_receiver| could_be_called(node.kind, through_receiver));
        let filter = params![name, Why::Unbound as u8, with_receiver, bare, node.id.file_id().0];
        let total: u32 = self.db.query_row(&format!("SELECT count(*) {sites}"), filter, |row| row.get(0))?;
        let limit = rows::limit(limit);
        let sql = format!("SELECT u.caller, f.path, u.line {sites} ORDER BY f.path, u.line, u.id LIMIT {limit}");
        let rows = self.select(&sql, filter, |row| {
            Ok(PossibleCall { caller: row.get(0)?, path: row.get(1)?, line: row.get(2)? })
        })?;
        Ok(Page { rows, total: total as usize })
    }

    /// The lines on which a node makes a call whose target is unknown, in order.
    pub fn unresolved_lines(&self, id: NodeId) -> Result<Vec<u32>> {
        let [first, last] = ids::range(id.file_id());
        let sql = "SELECT DISTINCT line FROM unresolved WHERE id BETWEEN ? AND ? AND caller = ? ORDER BY line";
        self.select(sql, params![first, last, id], |row| row.get(0))
    }

    /// The unknown calls that are written in a file.
    pub fn unknown_calls(&self, file: FileId) -> Result<Vec<UnknownCall>> {
        let [first, last] = ids::range(file);
        let sql = "SELECT caller, name, through_receiver, line FROM unresolved WHERE id BETWEEN ? AND ? AND why != ?";
        self.select(sql, params![first, last, Why::Unbound as u8], |row| {
            let name = rows::read_name(row, 1)?;
            Ok(UnknownCall { caller: row.get(0)?, name, through_receiver: row.get(2)?, line: row.get(3)? })
        })
    }
}

/// Whether a call with an unknown target could mean a definition of this kind that has its name.
pub fn could_be_called(kind: Kind, through_receiver: bool) -> bool {
    match kind {
        Kind::File => false,
        Kind::Function => true,
        Kind::Method | Kind::Constructor | Kind::Property => through_receiver,
        _ => !through_receiver,
    }
}
