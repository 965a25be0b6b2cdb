//! Works out the figures of a [`Summary`] that follow from the tables.

use graphify_facts::Kind;
use rusqlite::{Connection, Row};

use crate::database::select;
use crate::{CallSites, FileNote, Hub, LanguageShare, Node, Result, Summary, rows};

const HUBS: usize = 10;
const STORED_NOTES: usize = 50;

pub(crate) fn recompute(db: &Connection, summary: &mut Summary) -> Result<()> {
    let sql = "SELECT language, count(*) AS n, sum(nodes) FROM files WHERE nodes > 0 GROUP BY 1 ORDER BY n DESC, 1";
    summary.languages = select(db, sql, [], |row| {
        Ok(LanguageShare { name: row.get(0)?, files: count(row, 1)?, nodes: count(row, 2)? })
    })?;
    summary.files = summary.languages.iter().map(|language| language.files).sum();
    summary.nodes = summary.languages.iter().map(|language| language.nodes).sum();

    let sql = "SELECT sum(resolved), sum(external), sum(unknown) FROM resolutions";
    summary.call_sites = db.query_row(sql, [], |row| {
        Ok(CallSites { resolved: count(row, 0)?, external: count(row, 1)?, unknown: count(row, 2)? })
    })?;

    let hubs = rows::best_connected(db, HUBS, |node| node.kind != Kind::File && !node.is_test)?;
    summary.hubs = hubs.into_iter().map(hub).collect();

    let mut notes = file_notes(db)?;
    summary.skipped = notes.iter().filter(|note| note.skipped).count() as u64;
    summary.partly_read = notes.len() as u64 - summary.skipped;
    notes.truncate(STORED_NOTES);
    summary.notes = notes;
    Ok(())
}

pub(crate) fn file_notes(db: &Connection) -> Result<Vec<FileNote>> {
    let sql = "SELECT path, language IS NULL AS skipped, note FROM files WHERE note IS NOT NULL
        UNION ALL SELECT path, FALSE, 'its references could not be resolved, which is a bug in graphify'
        FROM resolutions JOIN files ON id = file WHERE reads IS NULL
        ORDER BY skipped DESC, path, note";
    select(db, sql, [], |row| Ok(FileNote { path: row.get(0)?, skipped: row.get(1)?, reason: row.get(2)? }))
}

fn hub(node: Node) -> Hub {
    let label = node.label();
    let Node { qualified, path, start_line, end_line, degree, .. } = node;
    Hub { label, qualified, path, start_line, end_line, degree }
}

/// A sum of no rows is null.
fn count(row: &Row, column: usize) -> rusqlite::Result<u64> {
    Ok(row.get::<_, Option<i64>>(column)?.unwrap_or(0).unsigned_abs())
}
