//! How nodes, links and enums are laid out in rows, for both the readers and the writers of the database.

use graphify_facts::{Confidence, Kind, Name, Relation};
use graphify_resolve::FileId;
use rusqlite::{Connection, Row};

use crate::database::select;
use crate::{Community, CommunityId, Link, Node, NodeId, Result};

/// The start of a query whose rows [`node`] reads. It binds `n` to nodes, `f` to their files and `d` to their degrees.
pub(crate) const NODES: &str = "SELECT n.id, n.parent, f.path, n.name, n.qualified, n.overload, n.kind, n.line,
    n.start_line, n.end_line, n.signature, n.doc, n.is_test, f.community, coalesce(d.degree, 0), coalesce(d.uses, 0)
    FROM nodes n JOIN files f ON f.id = n.id >> 32 LEFT JOIN degrees d ON d.node = n.id";

/// Orders the nodes `n` of the files `f` by path, then as in their file.
pub(crate) const SOURCE_ORDER: &str = "f.path, n.position";

pub(crate) fn node(row: &Row) -> rusqlite::Result<Node> {
    Ok(Node {
        id: NodeId(row.get(0)?),
        parent: row.get::<_, Option<i64>>(1)?.map(NodeId),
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
        community: row.get::<_, Option<u32>>(13)?.map(CommunityId),
        degree: row.get(14)?,
        uses: row.get(15)?,
    })
}

/// Reads a row that starts with source, target, relation and confidence.
pub(crate) fn link(row: &Row) -> rusqlite::Result<Link> {
    Ok(Link {
        source: NodeId(row.get(0)?),
        target: NodeId(row.get(1)?),
        relation: variant(row, 2, Relation::ALL)?,
        confidence: variant(row, 3, Confidence::ALL)?,
    })
}

pub(crate) fn community(row: &Row) -> rusqlite::Result<Community> {
    Ok(Community { id: CommunityId(row.get(0)?), label: row.get(1)?, files: row.get(2)?, nodes: row.get(3)? })
}

pub(crate) fn communities(db: &Connection) -> Result<Vec<Community>> {
    select(db, "SELECT id, label, files, nodes FROM communities ORDER BY id", [], community)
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

pub(crate) fn limit(limit: usize) -> i64 {
    i64::try_from(limit).unwrap_or(i64::MAX)
}

/// The first and the last id that a row of this file can have.
pub(crate) fn range(file: FileId) -> [i64; 2] {
    let first = i64::from(file.0) << 32;
    [first, first | i64::from(u32::MAX)]
}

/// Whether a call with an unknown target could mean a definition of this kind that has its name.
pub(crate) fn could_be_called(kind: Kind, through_receiver: bool) -> bool {
    match kind {
        Kind::File => false,
        Kind::Function => true,
        Kind::Method | Kind::Constructor | Kind::Property => through_receiver,
        _ => !through_receiver,
    }
}

/// The first `limit` linked nodes that are `wanted`, by falling degree and then in source order.
pub(crate) fn best_connected(db: &Connection, limit: usize, wanted: impl Fn(&Node) -> bool) -> Result<Vec<Node>> {
    let mut query = db.prepare_cached(&format!("{NODES} WHERE d.degree > 0 ORDER BY d.degree DESC, {SOURCE_ORDER}"))?;
    let nodes = query.query_map([], node)?.filter(|node| node.as_ref().map_or(true, &wanted));
    Ok(nodes.take(limit).collect::<rusqlite::Result<_>>()?)
}
