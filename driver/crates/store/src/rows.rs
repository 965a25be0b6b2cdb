//! Running statements, and how nodes and enums are laid out in rows.

use graphify_facts::{Arity, Kind, Name, TestRole, Visibility};
use rusqlite::{Connection, Params, Row, params_from_iter};

use crate::ids::file_of;
use crate::{CommunityId, Node, Result, Store};

/// Orders the nodes `n` of the files `f` by path, then as in their file.
pub(crate) const SOURCE_ORDER: &str = "f.path, n.position";

/// A query whose rows [`node`] reads. In `tail`, `n` is the node, `f` its file and `d` its degrees.
pub(crate) fn nodes_query(tail: &str) -> String {
    format!(
        "SELECT n.id, n.parent, f.path, n.name, n.qualified, n.overload, n.kind, n.line, n.start_line, n.end_line,
         n.signature, n.doc, n.is_test, f.community, coalesce(d.degree, 0), coalesce(d.uses, 0),
         n.visibility, n.least_arguments, n.most_arguments, n.test_role
         FROM nodes n JOIN files f ON f.id = {} LEFT JOIN degrees d ON d.node = n.id {tail}",
        file_of("n.id")
    )
}

pub(crate) fn node(row: &Row) -> rusqlite::Result<Node> {
    Ok(Node {
        id: row.get(0)?,
        parent: row.get(1)?,
        path: row.get(2)?,
        name: row.get(3)?,
        qualified: row.get(4)?,
        overload: row.get(5)?,
        kind: variant(row, 6, Kind::ALL)?,
        line: row.get(7)?,
        start_line: row.get(8)?,
        end_line: row.get(9)?,
        signature: row.get(10)?,
        doc: row.get(11)?,
        is_test: row.get(12)?,
        test_role: row.get::<_, Option<u8>>(19)?.map(|_| variant(row, 19, TestRole::ALL)).transpose()?,
        community: row.get::<_, Option<u32>>(13)?.map(CommunityId),
        degree: row.get(14)?,
        uses: row.get(15)?,
        visibility: variant(row, 16, Visibility::ALL)?,
        arity: row.get::<_, Option<u8>>(17)?.zip(Some(row.get(18)?)).map(|(least, most)| Arity { least, most }),
    })
}

/// Enums are stored as their discriminants, which index the list of all their variants.
pub(crate) fn variant<T: Copy>(row: &Row, column: usize, all: &[T]) -> rusqlite::Result<T> {
    let code: u8 = row.get(column)?;
    let variant = all.get(usize::from(code)).copied();
    variant.ok_or(rusqlite::Error::IntegralValueOutOfRange(column, code.into()))
}

pub(crate) fn name(name: Name) -> i64 {
    name.0.cast_signed()
}

pub(crate) fn read_name(row: &Row, column: usize) -> rusqlite::Result<Name> {
    Ok(Name(row.get::<_, i64>(column)?.cast_unsigned()))
}

pub(crate) fn limit(limit: usize) -> i64 {
    i64::try_from(limit).unwrap_or(i64::MAX)
}

/// A sum of no rows is null.
pub(crate) fn count(row: &Row, column: usize) -> rusqlite::Result<u64> {
    Ok(row.get::<_, Option<i64>>(column)?.unwrap_or(0).unsigned_abs())
}

/// All the rows of a query.
pub(crate) fn select<T>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    Ok(db.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<_>>()?)
}

/// Inserts rows of integers, several in a statement, to share the cost of starting one. `insert` ends before `VALUES`.
pub(crate) fn insert_rows<const N: usize>(db: &Connection, insert: &str, mut rows: &[[i64; N]]) -> Result<()> {
    for at_once in [32, 4, 1] {
        if rows.len() >= at_once {
            let row = format!("({})", ["?"; N].join(","));
            let mut statement = db.prepare_cached(&format!("{insert} VALUES {}", vec![row; at_once].join(",")))?;
            let mut batches = rows.chunks_exact(at_once);
            for batch in &mut batches {
                statement.execute(params_from_iter(batch.as_flattened()))?;
            }
            rows = batches.remainder();
        }
    }
    Ok(())
}

impl Store {
    pub(crate) fn select<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        select(&self.db, sql, params, read)
    }

    /// The nodes of a [`nodes_query`].
    pub(crate) fn nodes(&self, tail: &str, params: impl Params) -> Result<Vec<Node>> {
        self.select(&nodes_query(tail), params, node)
    }

    pub(crate) fn run(&self, sql: &str, params: impl Params) -> Result<()> {
        self.db.prepare_cached(sql)?.execute(params)?;
        Ok(())
    }
}
