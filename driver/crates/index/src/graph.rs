//! Reading a stored graph. Every list comes in an order that follows from the source, never from ids.

pub(crate) mod diff;
pub(crate) mod edits;
pub(crate) mod overview;
mod project;
pub(crate) mod slices;
mod text;
mod traversal;

use graphify_facts::Name;
use graphify_resolve::Why;
use rusqlite::{Connection, OptionalExtension, Params, params};
use rustc_hash::FxHashSet;

use crate::database::{self, select};
use crate::rows::{self, NODES, SOURCE_ORDER};
use crate::source::Tree;
use crate::{
    Community, CommunityId, Direction, Edge, Error, FileNote, Link, Node, NodeId, Page, PossibleCall, Result, Summary,
    summary,
};

/// An unchanging view of the last whole graph. A refresh cannot commit while one is open, so drop it soon.
pub struct Graph {
    db: Connection,
    tree: Tree,
    summary: Summary,
}

impl Graph {
    pub(crate) fn new(db: Connection, tree: Tree) -> Result<Self> {
        db.execute_batch("PRAGMA query_only = ON; BEGIN")?;
        let summary = database::state(&db)?.summary;
        Ok(Self { db, tree, summary })
    }

    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The summary as the last build left it, which no refresh changes.
    pub fn built_summary(&self) -> Result<Summary> {
        database::built_summary(&self.db)
    }

    /// Every skipped or partly read file: skipped ones first, then by path.
    pub fn file_notes(&self) -> Result<Vec<FileNote>> {
        summary::file_notes(&self.db)
    }

    /// The node behind an id that this graph gave out.
    pub fn node(&self, id: NodeId) -> Result<Node> {
        Ok(self.db.prepare_cached(&format!("{NODES} WHERE n.id = ?"))?.query_row([id.0], rows::node)?)
    }

    /// The nodes whose own name (`wsgi_app`, `app.py`) is `name` in any letter case, in source order.
    pub fn nodes_named(&self, name: &str) -> Result<Vec<Node>> {
        self.nodes(&format!("WHERE n.folded = ? ORDER BY {SOURCE_ORDER}"), [name.to_lowercase()])
    }

    /// The best-connected nodes whose name or qualified name contains `text` in any letter case. Scans all nodes.
    pub fn nodes_containing(&self, text: &str, limit: usize) -> Result<Vec<Node>> {
        let filter = "instr(n.folded, ?1) OR (n.parent IS NOT NULL AND instr(lower(n.qualified), ?1))";
        let tail = format!("WHERE {filter} ORDER BY d.degree DESC, {SOURCE_ORDER} LIMIT ?2");
        self.nodes(&tail, params![text.to_lowercase(), rows::limit(limit)])
    }

    /// Every distinct name in lower case, sorted, for suggesting spellings. Scans an index of all nodes.
    pub fn names(&self) -> Result<Vec<String>> {
        select(&self.db, "SELECT DISTINCT folded FROM nodes ORDER BY folded", [], |row| row.get(0))
    }

    /// The paths of the source files whose path contains `text`, ignoring ASCII case, sorted. Scans all files.
    pub fn paths_containing(&self, text: &str) -> Result<Vec<String>> {
        let sql = "SELECT path FROM files WHERE nodes > 0 AND instr(lower(path), lower(?)) ORDER BY path";
        select(&self.db, sql, [text], |row| row.get(0))
    }

    /// A file's own node and then its definitions; nothing if the file is not in the graph.
    pub fn nodes_in_file(&self, path: &str) -> Result<Vec<Node>> {
        let file = "(SELECT id << 32 FROM files WHERE path = ?1)";
        self.nodes(&format!("WHERE n.id BETWEEN {file} AND {file} + 0xFFFFFFFF ORDER BY n.position"), [path])
    }

    /// The `limit` best-connected nodes, files and tests among them, best first.
    pub fn top_nodes(&self, limit: usize) -> Result<Vec<Node>> {
        let mut top = rows::best_connected(&self.db, limit, |_| true)?;
        if top.len() < limit {
            let tail = format!("WHERE d.degree IS NULL ORDER BY {SOURCE_ORDER} LIMIT ?");
            top.extend(self.nodes(&tail, [rows::limit(limit - top.len())])?);
        }
        Ok(top)
    }

    /// 1 for the best-connected node. Nodes of equal degree share a rank.
    pub fn degree_rank(&self, node: &Node) -> Result<u32> {
        let sql = "SELECT 1 + coalesce(sum(nodes), 0) FROM degree_counts WHERE degree > ?";
        Ok(self.db.query_row(sql, [node.degree], |row| row.get(0))?)
    }

    /// Every reference to or from a node, ordered by the file and line where it is written.
    pub fn edges(&self, id: NodeId, direction: Direction) -> Result<Vec<Edge>> {
        let (near, far) = ends(direction);
        let sql = format!(
            "SELECT e.source, e.target, e.relation, e.confidence, site.path, e.line FROM edges e
             CROSS JOIN files site ON site.id = e.id >> 32
             CROSS JOIN nodes n ON n.id = e.{far} CROSS JOIN files f ON f.id = n.id >> 32
             WHERE e.{near} = ? ORDER BY site.path, e.line, {SOURCE_ORDER}, e.relation, e.confidence"
        );
        select(&self.db, &sql, [id.0], |row| {
            let Link { source, target, relation, confidence } = rows::link(row)?;
            Ok(Edge { source, target, relation, confidence, path: row.get(4)?, line: row.get(5)? })
        })
    }

    /// The links to or from a node, in the source order of their other ends. Cheaper than [`Graph::edges`] for a search.
    pub fn links(&self, id: NodeId, direction: Direction) -> Result<Vec<Link>> {
        let (near, far) = ends(direction);
        let sql = format!(
            "SELECT e.source, e.target, e.relation, min(e.confidence) FROM edges e
             CROSS JOIN nodes n ON n.id = e.{far} CROSS JOIN files f ON f.id = n.id >> 32
             WHERE e.{near} = ? GROUP BY e.{far}, e.relation ORDER BY {SOURCE_ORDER}, e.relation"
        );
        select(&self.db, &sql, [id.0], rows::link)
    }

    /// The links that have both ends among `ids`, in the order of their sources there.
    pub fn links_among(&self, ids: &[NodeId]) -> Result<Vec<Link>> {
        let wanted: FxHashSet<NodeId> = ids.iter().copied().collect();
        let mut links = Vec::new();
        for &id in ids {
            links.extend(self.links(id, Direction::Out)?.into_iter().filter(|link| wanted.contains(&link.target)));
        }
        Ok(links)
    }

    /// The calls with an unknown target that could mean `node`, by path and line.
    pub fn possible_callers(&self, node: &Node, limit: usize) -> Result<Page<PossibleCall>> {
        let sites = "FROM unresolved u CROSS JOIN files f ON f.id = u.id >> 32
             WHERE u.name = ?1 AND u.why != ?2 AND iif(u.through_receiver, ?3, ?4)
             AND f.family = (SELECT family FROM files WHERE id = ?5 >> 32)";
        let name = rows::name(Name::of(&node.name));
        let [with_receiver, bare] =
            [true, false].map(|through_receiver| rows::could_be_called(node.kind, through_receiver));
        let unbound = Why::Unbound as u8;
        let filter = params![name, unbound, with_receiver, bare, node.id.0];
        let total: u32 = self.db.query_row(&format!("SELECT count(*) {sites}"), filter, |row| row.get(0))?;
        let sql = format!(
            "SELECT u.caller, f.path, u.line {sites} ORDER BY f.path, u.line, u.id LIMIT {}",
            rows::limit(limit)
        );
        let rows = select(&self.db, &sql, filter, |row| {
            Ok(PossibleCall { caller: NodeId(row.get(0)?), path: row.get(1)?, line: row.get(2)? })
        })?;
        Ok(Page { rows, total: total as usize })
    }

    /// All communities, largest first.
    pub fn communities(&self) -> Result<Vec<Community>> {
        rows::communities(&self.db)
    }

    pub fn community(&self, id: CommunityId) -> Result<Option<Community>> {
        let sql = "SELECT id, label, files, nodes FROM communities WHERE id = ?";
        Ok(self.db.query_row(sql, [id.0], rows::community).optional()?)
    }

    /// A community's best-connected definitions as of the last build: `limit` of them, and never more than 100.
    pub fn community_members(&self, id: CommunityId, limit: usize) -> Result<Vec<Node>> {
        let tail = "JOIN members m ON m.node = n.id WHERE m.community = ? ORDER BY m.position LIMIT ?";
        self.nodes(tail, params![id.0, rows::limit(limit)])
    }

    /// The text of an indexed file as it is on disk now, decoded as it was for parsing, so that `lines()` counts as
    /// the graph does. Fails with [`Error::Source`] for any other path, and follows no link out of the repo.
    pub fn source(&self, path: &str) -> Result<String> {
        let refuse = |reason: String| Error::Source { path: path.to_owned(), reason };
        if !self.db.prepare_cached("SELECT 1 FROM files WHERE path = ? AND nodes > 0")?.exists([path])? {
            return Err(refuse("it is not in the graph".into()));
        }
        self.tree.text(path).map_err(|skip| refuse(skip.to_string()))
    }

    fn nodes(&self, tail: &str, params: impl Params) -> Result<Vec<Node>> {
        select(&self.db, &format!("{NODES} {tail}"), params, rows::node)
    }
}

/// The edge columns that hold the node asked about and its neighbour.
fn ends(direction: Direction) -> (&'static str, &'static str) {
    match direction {
        Direction::In => ("target", "source"),
        Direction::Out => ("source", "target"),
    }
}
