//! The layout of ids, in Rust and in SQL.
//!
//! A row that belongs to a file has the file's id in the high half of its own. So a file's rows are one range, are
//! appended together, and need no column or index to be found. The low half of a node's id is its symbol's key.

use std::fmt::Display;

use graphify_facts::SymbolKey;
use graphify_resolve::{FileId, SymbolId};
use rusqlite::types::{Assign, FromSql, FromSqlResult, ToSql, ValueRef};

const FILE_SHIFT: u32 = u32::BITS;

/// A node's handle in one database. Its value depends on the index's history, so it is never exported or sorted by;
/// [`Node::export_id`](crate::Node::export_id) is the name to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub(crate) i64);

impl NodeId {
    pub fn new(file: FileId, key: SymbolKey) -> Self {
        Self(row_id(file, key.0))
    }

    /// The id as a number, which names the same node until the next build.
    pub fn handle(self) -> i64 {
        self.0
    }

    /// The node of the file that holds this one.
    pub fn file(self) -> Self {
        Self::new(self.file_id(), SymbolKey::FILE)
    }

    pub fn file_id(self) -> FileId {
        owner(self.0)
    }

    /// What names the node within its file. No rebuild changes it.
    pub fn key(self) -> SymbolKey {
        SymbolKey(self.0 as u32)
    }
}

impl From<SymbolId> for NodeId {
    fn from(symbol: SymbolId) -> Self {
        Self::new(symbol.file, symbol.key)
    }
}

impl ToSql for NodeId {
    fn to_sql(&self, parameter: Assign) -> rusqlite::Result<()> {
        self.0.to_sql(parameter)
    }
}

impl FromSql for NodeId {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        value.as_i64().map(Self)
    }
}

pub(crate) fn row_id(file: FileId, number: u32) -> i64 {
    i64::from(file.0) << FILE_SHIFT | i64::from(number)
}

/// The file that a row belongs to.
pub(crate) fn owner(row: i64) -> FileId {
    FileId((row >> FILE_SHIFT) as u32)
}

/// The first and the last id that a row of this file can have.
pub(crate) fn range(file: FileId) -> [i64; 2] {
    [row_id(file, 0), row_id(file, u32::MAX)]
}

/// SQL for the file that a row belongs to: `file_of("e.source")`.
pub(crate) fn file_of(row: impl Display) -> String {
    format!("({row} >> {FILE_SHIFT})")
}

/// SQL for the id of a file's own node: `file_node("f.id")`.
pub(crate) fn file_node(file: impl Display) -> String {
    format!("({file} << {FILE_SHIFT})")
}

/// SQL for whether a row belongs to a file, as a range that an index can serve: `in_file("n.id", "f.id")`.
pub(crate) fn in_file(row: impl Display, file: impl Display) -> String {
    format!("{row} BETWEEN {first} AND {first} + {}", u32::MAX, first = file_node(file))
}
