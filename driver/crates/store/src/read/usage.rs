//! The reads behind the question whether a definition is used.

use graphify_facts::{EntryPoint, Relation};
use graphify_resolve::FileId;
use rusqlite::OptionalExtension;
use rustc_hash::FxHashMap;

use super::overview::BELOW;
use crate::rows::{self, SOURCE_ORDER};
use crate::{Node, NodeId, Result, Site, Store};

/// That one file imports another, or something from it.
#[derive(Clone, Debug)]
pub struct Import {
    pub importer: String,
    pub imported: String,
    pub line: u32,
}

impl Store {
    /// Why something outside the repo may call a definition, if it may.
    pub fn entry_point(&self, id: NodeId) -> Result<Option<EntryPoint>> {
        let mut query = self.db.prepare_cached("SELECT why FROM entry_points WHERE node = ?")?;
        Ok(query.query_row([id], |row| rows::variant(row, 0, EntryPoint::ALL)).optional()?)
    }

    /// The entry points that have this reason, in no fixed order.
    pub fn entry_points_for(&self, why: EntryPoint) -> Result<Vec<NodeId>> {
        self.select("SELECT node FROM entry_points WHERE why = ?", [why as u8], |row| row.get(0))
    }

    /// The entry points at or below `path`, which is empty for the repo, in source order.
    pub fn entry_points_below(&self, path: &str) -> Result<Vec<Node>> {
        self.nodes(
            &format!("JOIN entry_points e ON e.node = n.id WHERE (?1 = '' OR {BELOW}) ORDER BY {SOURCE_ORDER}"),
            [path],
        )
    }

    /// The definitions at or below `path` that no resolved edge from another file uses, in source order.
    pub fn unshared_nodes_below(&self, path: &str) -> Result<Vec<Node>> {
        let unshared = "n.parent IS NOT NULL AND coalesce(d.outside_uses, 0) = 0";
        self.nodes(&format!("WHERE (?1 = '' OR {BELOW}) AND {unshared} ORDER BY {SOURCE_ORDER}"), [path])
    }

    /// The first import between each two files, by their paths. Scans all edges.
    pub fn imports(&self) -> Result<Vec<Import>> {
        let files = self.source_files()?;
        let ranks: FxHashMap<FileId, usize> = files.iter().map(|file| file.id).zip(0..).collect();
        let mut imports = Vec::new();
        self.each_site(|Site { link, line, .. }| {
            if matches!(link.relation, Relation::Imports | Relation::ImportsFrom | Relation::ReExports)
                && link.source == link.source.file()
                && let [Some(&importer), Some(&imported)] =
                    [link.source, link.target].map(|end| ranks.get(&end.file_id()))
                && importer != imported
            {
                imports.push((importer, imported, line));
            }
        })?;
        imports.sort_unstable();
        imports.dedup_by_key(|&mut (importer, imported, _)| (importer, imported));
        let path = |rank: usize| files[rank].path.clone();
        Ok(imports
            .into_iter()
            .map(|(from, to, line)| Import { importer: path(from), imported: path(to), line })
            .collect())
    }
}
