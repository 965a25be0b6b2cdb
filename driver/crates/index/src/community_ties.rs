//! Sums the edges between communities at build time, so that an overview of any graph reads a few rows.

use rusqlite::{Connection, params};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Result;
use crate::database::select;

/// Replaces the stored ties with those of the stored communities.
pub(crate) fn store(db: &Connection) -> Result<()> {
    let sql = "SELECT id, community FROM files WHERE nodes > 0";
    let communities: FxHashMap<i64, u32> = select(db, sql, [], |row| row.try_into())?.into_iter().collect();
    let sql = "SELECT id FROM nodes WHERE is_test";
    let tests: FxHashSet<i64> = select(db, sql, [], |row| row.get(0))?.into_iter().collect();

    let mut weights = FxHashMap::<_, u32>::default();
    let sql = "SELECT source, target, relation, confidence FROM edges WHERE source >> 32 != target >> 32";
    for edge in db.prepare(sql)?.query_map([], |row| <(i64, i64, u8, u8)>::try_from(row))? {
        let (source, target, relation, confidence) = edge?;
        if let (Some(from), Some(to)) = (communities.get(&(source >> 32)), communities.get(&(target >> 32)))
            && from != to
        {
            let is_test = tests.contains(&source) || tests.contains(&target);
            *weights.entry((from, to, relation, confidence, is_test)).or_default() += 1;
        }
    }

    db.execute_batch("DELETE FROM community_ties")?;
    let mut insert = db.prepare("INSERT INTO community_ties VALUES (?, ?, ?, ?, ?, ?)")?;
    for ((source, target, relation, confidence, is_test), weight) in weights {
        insert.execute(params![source, target, relation, confidence, is_test, weight])?;
    }
    Ok(())
}
