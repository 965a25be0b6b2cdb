//! Writes and deletes what resolving one file gave.

use graphify_resolve::{FileId, Port, ReadKey, ReadSet, Resolution, Tally};
use rusqlite::params;

use crate::lists::{Part, edges, unresolved};
use crate::rows::{self, insert_rows};
use crate::{NodeId, Result, Store, ids};

/// A file's resolution as it is stored, encoded beforehand to keep that work off the storing thread.
pub struct Resolved {
    /// One node of each file in which an edge starts.
    pub sources: Vec<NodeId>,
    edges: Vec<u8>,
    unresolved: Vec<u8>,
    entries: Vec<[i64; 2]>,
    ports: Vec<Port>,
    tally: Tally,
    reads: Vec<u8>,
}

impl Resolved {
    pub fn new(file: FileId, mut resolution: Resolution) -> Self {
        // Readers want them in this order, and then find them sorted.
        resolution.edges.sort_by_key(|edge| (edge.target, edge.source, edge.relation, edge.confidence));
        let mut sources: Vec<NodeId> = resolution.edges.iter().map(|edge| NodeId::from(edge.source).file()).collect();
        sources.dedup();
        Self {
            sources,
            edges: edges::encode(&resolution.edges),
            unresolved: unresolved::encode(&resolution.unresolved, &resolution.unresolved_uses),
            entries: resolution.entries.iter().map(|&(key, why)| [NodeId::new(file, key).0, why as i64]).collect(),
            reads: encode(&resolution.reads),
            ports: resolution.ports,
            tally: resolution.tally,
        }
    }

    pub fn has_ports(&self) -> bool {
        !self.ports.is_empty()
    }
}

fn encode(reads: &[ReadKey]) -> Vec<u8> {
    reads.iter().flat_map(|key| key.0.to_le_bytes()).collect()
}

impl Store {
    pub fn add_read_sets(&self, sets: &[ReadSet]) -> Result<()> {
        let add = "INSERT OR REPLACE INTO read_sets VALUES (?, ?)";
        sets.iter().try_for_each(|set| self.run(add, params![rows::name(set.name), encode(&set.reads)]))
    }

    /// [`Store::readers`] for an update, which must resolve them all again, since their stale read sets are deleted.
    pub fn expire_reads(&self, is_stale: impl Fn(ReadKey) -> bool) -> Result<Vec<FileId>> {
        let (files, tables) = self.readers_and_tables(is_stale)?;
        tables.into_iter().try_for_each(|name| self.run("DELETE FROM read_sets WHERE name = ?", [name]))?;
        Ok(files)
    }

    /// Stores a file's edges and unresolved sites. `None` records that the resolver failed on it.
    pub fn add_resolution(&self, file: FileId, resolved: Option<&Resolved>) -> Result<()> {
        let Some(resolved) = resolved else {
            return self.run("INSERT INTO resolutions VALUES (?, 0, 0, 0, NULL)", [file.0]);
        };
        let tally = resolved.tally;
        let row = params![file.0, tally.resolved, tally.external, tally.unknown, resolved.reads];
        self.run("INSERT INTO resolutions VALUES (?, ?, ?, ?, ?)", row)?;
        self.add_ports(file, &resolved.ports)?;
        insert_rows(&self.db, "INSERT OR IGNORE INTO entry_points", &resolved.entries)?;
        self.set_list(edges::TABLE, file, Part::Own, &resolved.edges)?;
        self.set_list(unresolved::TABLE, file, Part::Own, &resolved.unresolved)
    }

    pub fn delete_resolution(&self, file: FileId) -> Result<()> {
        self.delete_ports(file)?;
        self.run("DELETE FROM resolutions WHERE file = ?", [file.0])?;
        self.run("DELETE FROM entry_points WHERE node BETWEEN ? AND ?", ids::range(file))?;
        self.set_list(edges::TABLE, file, Part::Own, &[])?;
        self.set_list(unresolved::TABLE, file, Part::Own, &[])
    }
}
