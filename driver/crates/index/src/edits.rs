//! The log of which definitions each update changed or removed.
//!
//! Old source is not kept, so every definition has a digest of its own lines: those that belong to no definition
//! inside it. Moving a definition, or editing its neighbour or its member, leaves that digest as it was.

use std::hash::{BuildHasher, Hasher};

use graphify_facts::{Kind, Symbol, SymbolKey};
use graphify_resolve::FileId;
use rusqlite::{Connection, OptionalExtension, params};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};

use crate::database::select;
use crate::{NodeId, Result, age};

/// How many rows of earlier updates the log keeps.
const KEPT_EDITS: u32 = 2_000;

/// A place in the log. It is a time, so that it keeps its meaning when the database is replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision(pub i64);

impl Revision {
    pub(crate) fn latest(db: &Connection) -> Result<Self> {
        let latest = db.query_row("SELECT revision FROM edits ORDER BY id DESC LIMIT 1", [], |row| row.get(0));
        Ok(Self(latest.optional()?.unwrap_or_default()))
    }
}

/// Each definition's key and digest, four bytes each.
pub(crate) fn digests(text: &str, symbols: &[Symbol]) -> Vec<u8> {
    let lines: Vec<u64> = text
        .lines()
        .map(str::trim_end)
        .map(|line| if line.is_empty() { 0 } else { FxBuildHasher.hash_one(line) })
        .collect();
    let index = |line: u32| (line as usize).saturating_sub(1).min(lines.len());
    let mut definitions: Vec<_> = symbols.iter().filter(|symbol| symbol.kind != Kind::File).collect();
    definitions.sort_by_key(|symbol| (symbol.start_line, !symbol.end_line));

    let mut owners = vec![None; lines.len()];
    let mut hashers = Vec::with_capacity(definitions.len());
    for (position, symbol) in definitions.iter().enumerate() {
        let span = index(symbol.start_line)..index(symbol.end_line.saturating_add(1));
        owners.get_mut(span).unwrap_or_default().fill(Some(position));
        // A line that several definitions share has only one owner.
        let mut hasher = FxHasher::default();
        hasher.write_u64(lines.get(index(symbol.line)).copied().unwrap_or_default());
        hashers.push(hasher);
    }
    for (&line, owner) in lines.iter().zip(owners) {
        if let Some(owner) = owner.filter(|_| line != 0) {
            hashers[owner].write_u64(line);
        }
    }
    let pairs = definitions.iter().zip(hashers).flat_map(|(symbol, hasher)| [symbol.key.0, hasher.finish() as u32]);
    pairs.flat_map(u32::to_le_bytes).collect()
}

fn decode(digests: &[u8]) -> impl Iterator<Item = (u32, u32)> {
    let pairs = digests.as_chunks::<4>().0.as_chunks().0;
    pairs.iter().map(|&[key, digest]| (u32::from_le_bytes(key), u32::from_le_bytes(digest)))
}

/// Makes room in the log for one more update, and gives it its revision.
pub(crate) fn begin(db: &Connection) -> Result<Revision> {
    db.execute("DELETE FROM edits WHERE id <= (SELECT max(id) FROM edits) - ?", [KEPT_EDITS])?;
    let now = i64::try_from(age::now()).unwrap_or_default();
    Ok(Revision(now.max(Revision::latest(db)?.0.saturating_add(1))))
}

/// Logs how a file's new digests differ from its stored ones. Its old nodes, and the edges to them, must still be there.
pub(crate) fn record(db: &Connection, revision: Revision, file: FileId, after: &[u8]) -> Result<()> {
    let before: Vec<Vec<u8>> = select(db, "SELECT bytes FROM digests WHERE file = ?", [file.0], |row| row.get(0))?;
    let after: FxHashMap<u32, u32> = decode(after).collect();
    for (key, digest) in before.iter().flat_map(|bytes| decode(bytes)) {
        let node = NodeId::new(file, SymbolKey(key)).0;
        let users: Option<Vec<u8>> = match after.get(&key) {
            Some(&now) if now == digest => continue,
            Some(_) => None,
            None => {
                let sql = "SELECT DISTINCT source FROM edges WHERE target = ?";
                Some(select(db, sql, [node], |row| row.get(0).map(i64::to_le_bytes))?.concat())
            }
        };
        db.prepare_cached(
            "INSERT INTO edits SELECT NULL, ?, n.id, f.path, n.name, n.qualified, n.line, coalesce(d.uses, 0), n.parent, ?
             FROM nodes n JOIN files f ON f.id = n.id >> 32 LEFT JOIN degrees d ON d.node = n.id WHERE n.id = ?",
        )?
        .execute(params![revision.0, users, node])?;
    }
    Ok(())
}
