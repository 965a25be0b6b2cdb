//! Reads the graph for an export, one file at a time and in path order.

use graphify_resolve::{FileId, Why};
use rusqlite::{Connection, params};

use crate::database::select;
use crate::rows::{self, NODES};
use crate::{BuildOptions, Link, Node, Phase, Result};

pub(super) struct SourceFile {
    pub id: FileId,
    pub path: String,
    pub family: i64,
}

/// An edge, with the file and the line where it is written.
pub(super) type Site = (Link, u32, u32);

/// A call with an unknown target: caller, name, whether it has a receiver, and line.
pub(super) type UnknownSite = (i64, i64, bool, u32);

/// Every file's nodes come before any file's links.
pub(super) enum Batch<'a> {
    Nodes(&'a SourceFile, Vec<Node>),
    /// Those whose source is defined in the file.
    Links(&'a SourceFile, Vec<Site>, Vec<UnknownSite>),
}

pub(super) fn files(db: &Connection) -> Result<Vec<SourceFile>> {
    select(db, "SELECT id, path, family FROM files WHERE nodes > 0 ORDER BY path", [], |row| {
        Ok(SourceFile { id: FileId(row.get(0)?), path: row.get(1)?, family: row.get(2)? })
    })
}

pub(super) fn read<'a>(
    db: &Connection,
    files: &'a [SourceFile],
    options: &BuildOptions,
) -> impl Iterator<Item = Result<Batch<'a>>> {
    let sql = format!("{NODES} WHERE n.id BETWEEN ? AND ? ORDER BY n.position");
    let nodes =
        files.iter().map(move |file| Ok(Batch::Nodes(file, select(db, &sql, rows::range(file.id), rows::node)?)));
    let batches = nodes.chain(files.iter().map(move |file| links(db, file)));
    batches.zip(1_usize..).map(move |(batch, done)| {
        options.checkpoint(Phase::Exporting, done / 2, files.len())?;
        batch
    })
}

fn links<'a>(db: &Connection, file: &'a SourceFile) -> Result<Batch<'a>> {
    let [first, last] = rows::range(file.id);
    let sql = "SELECT source, target, relation, confidence, id >> 32, line FROM edges WHERE source BETWEEN ? AND ?";
    let sites = select(db, sql, [first, last], |row| Ok((rows::link(row)?, row.get(4)?, row.get(5)?)))?;
    let sql = "SELECT caller, name, through_receiver, line FROM unresolved WHERE id BETWEEN ? AND ? AND why != ?";
    let unknown = select(db, sql, params![first, last, Why::Unbound as u8], |row| row.try_into())?;
    Ok(Batch::Links(file, sites, unknown))
}
