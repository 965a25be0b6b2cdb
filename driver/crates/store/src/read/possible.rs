//! Sites whose target is unknown.

use graphify_facts::Name;
use graphify_resolve::{FileId, Why};
use rusqlite::{Row, params};

use crate::ids::{self, file_of};
use crate::{NodeId, Result, Store, rows};

const COLUMNS: &str = "u.caller, u.name, u.through_receiver, u.line, u.why, u.is_call, nullif(u.arguments, -1)";

/// A call, or another use of a name, that may mean a definition of the repo.
#[derive(Clone, Copy, Debug)]
pub struct UnknownSite {
    pub caller: NodeId,
    pub name: Name,
    pub through_receiver: bool,
    pub line: u32,
    pub why: Why,
    pub is_call: bool,
    /// How many a call gives, if that is known.
    pub arguments: Option<u8>,
}

impl Store {
    /// The sites that use `name` in the family of languages of `file`, each with its path, by path and line.
    pub fn unknown_sites_named(&self, name: &str, file: FileId) -> Result<Vec<(UnknownSite, String)>> {
        let sql = format!(
            "SELECT {COLUMNS}, f.path FROM unresolved u CROSS JOIN files f ON f.id = {}
             WHERE u.name = ? AND u.why != ? AND f.family = (SELECT family FROM files WHERE id = ?)
             ORDER BY f.path, u.line, u.id",
            file_of("u.id")
        );
        let filter = params![rows::name(Name::of(name)), Why::Unbound as u8, file.0];
        self.select(&sql, filter, |row| Ok((site(row)?, row.get(7)?)))
    }

    /// The lines on which a node makes a call whose target is unknown, in order.
    pub fn unresolved_lines(&self, id: NodeId) -> Result<Vec<u32>> {
        let [first, last] = ids::range(id.file_id());
        let sql = "SELECT DISTINCT line FROM unresolved
            WHERE id BETWEEN ? AND ? AND caller = ? AND is_call AND why != ? ORDER BY line";
        self.select(sql, params![first, last, id, Why::LibraryValue as u8], |row| row.get(0))
    }

    /// The unknown calls that are written in a file.
    pub fn unknown_calls(&self, file: FileId) -> Result<Vec<UnknownSite>> {
        let [first, last] = ids::range(file);
        let sql = format!("SELECT {COLUMNS} FROM unresolved u WHERE id BETWEEN ? AND ? AND is_call AND why != ?");
        self.select(&sql, params![first, last, Why::Unbound as u8], site)
    }

    /// The files with a use of an import that leads nowhere. Scans all sites.
    pub fn files_with_unplaced_imports(&self) -> Result<Vec<FileId>> {
        let sql = format!("SELECT DISTINCT {} FROM unresolved WHERE why = ?", file_of("id"));
        self.select(&sql, [Why::Unplaced as u8], |row| row.get(0).map(FileId))
    }

    /// The path and the family of languages of each manifest or other configuration that a front end has read.
    pub fn manifests(&self) -> Result<Vec<(String, Name)>> {
        let sql = "SELECT path, family FROM files WHERE nodes = 0 AND language IS NOT NULL ORDER BY path";
        self.select(sql, [], |row| Ok((row.get(0)?, rows::read_name(row, 1)?)))
    }
}

fn site(row: &Row) -> rusqlite::Result<UnknownSite> {
    Ok(UnknownSite {
        caller: row.get(0)?,
        name: rows::read_name(row, 1)?,
        through_receiver: row.get(2)?,
        line: row.get(3)?,
        why: rows::variant(row, 4, Why::ALL)?,
        is_call: row.get(5)?,
        arguments: row.get(6)?,
    })
}
