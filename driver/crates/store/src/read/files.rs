//! What is recorded about files, one by one and in sum.

use graphify_facts::Name;
use graphify_resolve::FileId;
use rusqlite::OptionalExtension;
use rustc_hash::FxHashMap;

use crate::rows::{self, count};
use crate::{CallSites, FileNote, LanguageShare, Marks, Result, Role, Stamp, Store};

/// The hash of a file's bytes.
pub type Digest = [u8; 32];

/// What the database knows about one entry of the walk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Record {
    pub id: FileId,
    pub stamp: Option<Stamp>,
    pub digest: Digest,
    /// `false` if it was skipped.
    pub indexed: bool,
    pub marks: Marks,
}

/// The records by path.
pub type Records = FxHashMap<String, Record>;

/// A file that has nodes.
#[derive(Clone, Debug)]
pub struct SourceFile {
    pub id: FileId,
    pub path: String,
    /// The languages that can call each other share one.
    pub family: Name,
    /// Its own among them.
    pub nodes: u32,
    pub role: Role,
}

impl Store {
    pub fn records(&self) -> Result<Records> {
        let sql = "SELECT path, id, stamp, digest, language IS NOT NULL, marked_vendored, marked_generated FROM files";
        let rows = self.select(sql, [], |row| {
            let (id, stamp) = (FileId(row.get(1)?), row.get::<_, Option<i64>>(2)?.map(Stamp));
            let marks = Marks { vendored: row.get(5)?, generated: row.get(6)? };
            Ok((row.get(0)?, Record { id, stamp, digest: row.get(3)?, indexed: row.get(4)?, marks }))
        })?;
        Ok(rows.into_iter().collect())
    }

    /// The ids of the files that have facts, manifests among them, by path.
    pub fn indexed_files(&self) -> Result<FxHashMap<String, FileId>> {
        let sql = "SELECT path, id FROM files WHERE language IS NOT NULL";
        Ok(self.select(sql, [], |row| Ok((row.get(0)?, FileId(row.get(1)?))))?.into_iter().collect())
    }

    /// In path order.
    pub fn source_files(&self) -> Result<Vec<SourceFile>> {
        self.select("SELECT id, path, family, nodes, role FROM files WHERE nodes > 0 ORDER BY path", [], |row| {
            let (family, role) = (rows::read_name(row, 2)?, rows::variant(row, 4, Role::ALL)?);
            Ok(SourceFile { id: FileId(row.get(0)?), path: row.get(1)?, family, nodes: row.get(3)?, role })
        })
    }

    /// The manifests and other configuration that a front end reads, in path order. They have facts and no nodes.
    pub fn configuration_files(&self) -> Result<Vec<String>> {
        self.select("SELECT path FROM files WHERE nodes = 0 AND language IS NOT NULL ORDER BY path", [], |row| {
            row.get(0)
        })
    }

    pub fn path_of(&self, file: FileId) -> Result<Option<String>> {
        let mut read = self.db.prepare_cached("SELECT path FROM files WHERE id = ?")?;
        Ok(read.query_row([file.0], |row| row.get(0)).optional()?)
    }

    pub fn is_source(&self, path: &str) -> Result<bool> {
        Ok(self.db.prepare_cached("SELECT 1 FROM files WHERE path = ? AND nodes > 0")?.exists([path])?)
    }

    /// The paths of the source files whose path contains `text`, ignoring ASCII case, sorted. Scans all files.
    pub fn paths_containing(&self, text: &str) -> Result<Vec<String>> {
        let sql = "SELECT path FROM files WHERE nodes > 0 AND instr(lower(path), lower(?)) ORDER BY path";
        self.select(sql, [text], |row| row.get(0))
    }

    /// The digest of a source file's content.
    pub fn file_digest(&self, path: &str) -> Result<Option<Digest>> {
        let mut read = self.db.prepare_cached("SELECT digest FROM files WHERE path = ? AND nodes > 0")?;
        Ok(read.query_row([path], |row| row.get(0)).optional()?)
    }

    /// Each source file's path and the digest of its content, in path order.
    pub fn file_digests(&self) -> Result<Vec<(String, Vec<u8>)>> {
        self.select("SELECT path, digest FROM files WHERE nodes > 0 ORDER BY path", [], |row| row.try_into())
    }

    /// Every skipped or partly read file: skipped ones first, then by path.
    pub fn file_notes(&self) -> Result<Vec<FileNote>> {
        let sql = "SELECT path, language IS NULL AS skipped, note FROM files WHERE note IS NOT NULL
            UNION ALL SELECT path, FALSE, 'its references could not be resolved, which is a bug in graphify'
            FROM resolutions JOIN files ON id = file WHERE reads IS NULL
            ORDER BY skipped DESC, path, note";
        self.select(sql, [], |row| Ok(FileNote { path: row.get(0)?, skipped: row.get(1)?, reason: row.get(2)? }))
    }

    /// Largest first.
    pub fn language_shares(&self) -> Result<Vec<LanguageShare>> {
        let sql = "SELECT language, count(*) AS n, sum(nodes) FROM files WHERE nodes > 0 GROUP BY 1 ORDER BY n DESC, 1";
        self.select(sql, [], |row| {
            Ok(LanguageShare { name: row.get(0)?, files: count(row, 1)?, nodes: count(row, 2)? })
        })
    }

    pub fn call_sites(&self) -> Result<CallSites> {
        let sql = "SELECT sum(resolved), sum(external), sum(unknown) FROM resolutions";
        Ok(self.db.query_row(sql, [], |row| {
            Ok(CallSites { resolved: count(row, 0)?, external: count(row, 1)?, unknown: count(row, 2)? })
        })?)
    }
}
