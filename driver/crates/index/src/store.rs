//! Writes and deletes the rows that belong to one file.

use graphify_facts::Facts;
use graphify_resolve::{FileId, ReadKey, Resolution};
use rusqlite::{Connection, Params, params};

use crate::database::insert_rows;
use crate::parse::{Parsed, Reading};
use crate::walk::Stamp;
use crate::{NodeId, Result, rows};

/// Stores what was read from a file. A file that was stored before keeps its community.
pub(crate) fn reading(db: &Connection, file: FileId, path: &str, reading: &Reading) -> Result<()> {
    let parsed = reading.parsed.as_ref();
    let note = parsed.map_or_else(|skip| Some(skip.to_string()), |parsed| parsed.note.clone());
    let language = parsed.ok().map(|parsed| parsed.language);
    let family = parsed.ok().map(|parsed| rows::name(parsed.facts.family));
    let nodes = parsed.map_or(0, |parsed| rows::limit(parsed.symbols.len()));
    run(
        db,
        "INSERT OR REPLACE INTO files VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, (SELECT community FROM files WHERE id = ?1))",
        params![file.0, path, reading.stamp.map(|stamp| stamp.0), reading.digest, language, family, nodes, note],
    )?;
    parsed.map_or(Ok(()), |parsed| contents(db, file, parsed))
}

fn contents(db: &Connection, file: FileId, parsed: &Parsed) -> Result<()> {
    run(db, "INSERT INTO facts VALUES (?, ?)", params![file.0, parsed.encoded])?;
    run(db, "INSERT INTO digests VALUES (?, ?)", params![file.0, parsed.digests])?;
    let keys = parsed.facts.published().map(|key| [rows::name(key), file.0.into()]);
    insert_rows(db, "INSERT OR IGNORE INTO published", &Vec::from_iter(keys))?;
    // Rows that arrive in id order are appended, which fills pages and saves splitting them.
    let mut symbols: Vec<_> = parsed.symbols.iter().zip(0_u32..).collect();
    symbols.sort_unstable_by_key(|(symbol, _)| symbol.key);
    let mut insert = db.prepare_cached("INSERT INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    for (symbol, position) in symbols {
        insert.execute(params![
            NodeId::new(file, symbol.key).0,
            position,
            symbol.parent.map(|parent| NodeId::new(file, parent).0),
            symbol.name,
            symbol.name.to_lowercase(),
            symbol.qualified,
            symbol.overload,
            symbol.kind as u8,
            symbol.line,
            symbol.start_line,
            symbol.end_line,
            symbol.is_test,
            symbol.signature,
            symbol.doc,
        ])?;
    }
    Ok(())
}

/// Stores a file's edges and unresolved sites. `None` records that the resolver failed on it.
pub(crate) fn resolution(db: &Connection, file: FileId, resolution: Option<&Resolution>) -> Result<()> {
    let Some(Resolution { edges, unresolved, tally, reads }) = resolution else {
        return run(db, "INSERT INTO resolutions VALUES (?, 0, 0, 0, NULL)", [file.0]);
    };
    let reads: Vec<u8> = reads.iter().flat_map(|key| key.0.to_le_bytes()).collect();
    let row = params![file.0, tally.resolved, tally.external, tally.unknown, reads];
    run(db, "INSERT INTO resolutions VALUES (?, ?, ?, ?, ?)", row)?;

    let [first_id, _] = rows::range(file);
    let edges = edges.iter().zip(first_id..).map(|(edge, id)| {
        let (source, target) = (NodeId::from(edge.source).0, NodeId::from(edge.target).0);
        [id, source, target, edge.relation as i64, edge.confidence as i64, edge.line.into()]
    });
    // The whole update is abandoned on a conflict, so `OR FAIL` spares each statement the means to undo itself.
    insert_rows(db, "INSERT OR FAIL INTO edges", &Vec::from_iter(edges))?;
    let sites = unresolved.iter().zip(first_id..).map(|(site, id)| {
        let (caller, name) = (NodeId::new(file, site.caller).0, rows::name(site.name));
        [id, caller, name, site.line.into(), site.through_receiver.into(), site.why as i64]
    });
    insert_rows(db, "INSERT OR FAIL INTO unresolved", &Vec::from_iter(sites))
}

/// The files whose last resolution read something that `is_stale`, or failed.
pub(crate) fn readers(db: &Connection, is_stale: impl Fn(ReadKey) -> bool) -> Result<Vec<FileId>> {
    let mut query = db.prepare("SELECT file, reads FROM resolutions")?;
    let mut resolutions = query.query([])?;
    let mut files = Vec::new();
    while let Some(row) = resolutions.next()? {
        let reads = row.get_ref(1)?.as_blob().ok().map(|reads| reads.as_chunks().0);
        if reads.is_none_or(|keys| keys.iter().any(|&key| is_stale(ReadKey(u32::from_le_bytes(key))))) {
            files.push(FileId(row.get(0)?));
        }
    }
    Ok(files)
}

pub(crate) fn stamps(db: &Connection, stamps: &[(FileId, Stamp)]) -> Result<()> {
    stamps
        .iter()
        .try_for_each(|(file, stamp)| run(db, "UPDATE files SET stamp = ? WHERE id = ?", params![stamp.0, file.0]))
}

/// Deletes the nodes and facts of a file, given the facts that were stored for it.
pub(crate) fn delete_contents(db: &Connection, file: FileId, facts: &Facts) -> Result<()> {
    for key in facts.published() {
        run(db, "DELETE FROM published WHERE key = ? AND file = ?", params![rows::name(key), file.0])?;
    }
    run(db, "DELETE FROM digests WHERE file = ?", [file.0])?;
    run(db, "DELETE FROM facts WHERE file = ?", [file.0])?;
    run(db, "DELETE FROM nodes WHERE id BETWEEN ? AND ?", rows::range(file))
}

pub(crate) fn delete_resolution(db: &Connection, file: FileId) -> Result<()> {
    run(db, "DELETE FROM resolutions WHERE file = ?", [file.0])?;
    run(db, "DELETE FROM edges WHERE id BETWEEN ? AND ?", rows::range(file))?;
    run(db, "DELETE FROM unresolved WHERE id BETWEEN ? AND ?", rows::range(file))
}

pub(crate) fn delete_record(db: &Connection, file: FileId) -> Result<()> {
    run(db, "DELETE FROM files WHERE id = ?", [file.0])
}

fn run(db: &Connection, sql: &str, params: impl Params) -> Result<()> {
    db.prepare_cached(sql)?.execute(params)?;
    Ok(())
}
