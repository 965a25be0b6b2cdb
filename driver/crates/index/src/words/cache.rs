//! `words.db`: an FTS5 table of passages, and the digest of each file as it was indexed.
//!
//! SQLite's own locks keep processes apart. Files are written in batches, one transaction each, so that a search can
//! read what another process has indexed so far.

use std::os::unix::fs::MetadataExt;
use std::time::{Duration, Instant};

use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior, params};
use rustc_hash::FxHashMap;

use super::passage::passages;
use super::shortlist::{frequencies, shortlist};
use super::{Passage, WordMatches, WordSearch};
use crate::database::{self, select};
use crate::out_dir::OutDir;
use crate::source::Decoded;
use crate::workers::Workers;
use crate::{Error, Graph, Node, Result};

const CACHE: &str = "words.db";
pub(crate) const FILES: [&str; 4] = [CACHE, "words.db-journal", "words.db-wal", "words.db-shm"];
/// Raise this when the same text would give other passages.
const FORMAT: u32 = 3;
/// A passage's rowid is `file << 32 | position << 1 | is_test`. Its text is stored, since FTS5 cannot otherwise take a
/// deleted row out of its statistics, and ranks would depend on the cache's history.
const TABLES: &str = "CREATE TABLE origin (mark TEXT NOT NULL);
    CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, digest BLOB NOT NULL);
    CREATE VIRTUAL TABLE passages USING fts5 (name, owner, path, summary, doc, body, key UNINDEXED, tokenize = 'ascii');";
const BATCH_FILES: usize = 256;
/// The longest wait for another process's batch.
const PATIENCE: Duration = Duration::from_secs(10);
/// The wait for another process's commit, however late it is.
const LEAST_PATIENCE: Duration = Duration::from_millis(500);

pub(super) struct Cache(Connection);

/// A path, and the digest of its text.
type FileDigest = (String, Vec<u8>);

struct Indexed {
    id: i64,
    digest: Vec<u8>,
}

impl Cache {
    /// Opens the cache, or creates it. One that was not made here by this version is [`Error::Unusable`].
    pub(super) fn open(out: &OutDir) -> Result<Self> {
        for name in FILES {
            if out.metadata(name)?.is_some_and(|found| !found.is_file() || found.nlink() > 1) {
                return Err(Error::Unusable(format!("{name} is not a regular file")));
            }
        }
        let db = database::connect(&out.join(CACHE), OpenFlags::SQLITE_OPEN_CREATE)?;
        db.busy_timeout(LEAST_PATIENCE)?;
        db.execute_batch("PRAGMA trusted_schema = OFF; PRAGMA synchronous = OFF; PRAGMA cache_spill = OFF")?;
        // A file that came with a checkout or a copy has another inode.
        let inode = out.metadata(CACHE)?.map(|file| file.ino()).unwrap_or_default();
        let mark = format!("{FORMAT} {} {inode}", database::fingerprint());
        if schema(&db)?.is_empty() {
            let creation = Transaction::new_unchecked(&db, TransactionBehavior::Immediate)?;
            if schema(&db)?.is_empty() {
                db.execute_batch(TABLES)?;
                db.execute("INSERT INTO origin VALUES (?)", [&mark])?;
            }
            creation.commit()?;
        }
        // The schema comes first, so that no planted view or trigger is ever run.
        let is_ours = schema(&db)? == schema(&Self::in_memory()?.0)?
            && db.prepare("SELECT 1 FROM origin WHERE mark = ?")?.exists([mark])?;
        if is_ours { Ok(Self(db)) } else { Err(Error::Unusable(format!("{CACHE} was made elsewhere"))) }
    }

    pub(super) fn in_memory() -> Result<Self> {
        let db = Connection::open_in_memory()?;
        db.execute_batch(TABLES)?;
        Ok(Self(db))
    }

    pub(super) fn remove(out: &OutDir) -> Result<()> {
        FILES.iter().try_for_each(|name| out.remove(name))
    }

    /// Indexes what differs from the graph's `files`, those wanted `first` before the rest. Says whether it finished.
    pub(super) fn update(
        &self,
        graph: &Graph,
        files: &[FileDigest],
        first: &dyn Fn(&str) -> bool,
        deadline: Option<Instant>,
    ) -> Result<bool> {
        let mut gone = self.indexed()?;
        let due = files.iter().filter(|(path, digest)| gone.remove(path).is_none_or(|known| known.digest != *digest));
        let mut due: Vec<FileDigest> = due.cloned().collect();
        // A path that has left the graph has no nodes, and so loses its rows.
        due.extend(gone.into_keys().map(|path| (path, Vec::new())));
        if due.is_empty() {
            return Ok(true);
        }
        due.sort_by_cached_key(|(path, _)| !first(path));
        let workers = Workers::new(None)?;
        match due.chunks(BATCH_FILES).try_for_each(|batch| self.write_batch(graph, batch, &workers, deadline)) {
            Err(Error::Stopped | Error::Busy) => Ok(false),
            written => written.map(|()| true),
        }
    }

    fn write_batch(
        &self,
        graph: &Graph,
        batch: &[FileDigest],
        workers: &Workers,
        deadline: Option<Instant>,
    ) -> Result<()> {
        let time_left = || deadline.map_or(PATIENCE, |deadline| deadline.saturating_duration_since(Instant::now()));
        self.0.busy_timeout(time_left().clamp(LEAST_PATIENCE, PATIENCE))?;
        let transaction = Transaction::new_unchecked(&self.0, TransactionBehavior::Immediate)?;
        let mut files = Vec::new();
        for (path, digest) in batch {
            // Another process may have got here first.
            let mut done = self.0.prepare_cached("SELECT 1 FROM files WHERE path = ? AND digest = ?")?;
            if !done.exists(params![path, digest])? {
                files.push((path, digest, graph.nodes_in_file(path)?));
            }
        }
        let tree = graph.tree();
        let written = workers.pipe(
            &files,
            |(path, digest, nodes)| {
                // Text that has changed since the graph was made no longer fits its lines, and waits for a refresh.
                let bytes = tree.bytes(path).ok().filter(|bytes| blake3::hash(bytes).as_bytes() == digest.as_slice());
                let text = bytes.map(|bytes| Decoded::from(bytes.as_slice()).text);
                text.filter(|_| !nodes.is_empty()).map(|text| passages(nodes, &text))
            },
            |(path, digest, nodes), passages, _| {
                self.forget(path)?;
                passages.map_or(Ok(()), |passages| self.store(path, digest, nodes, &passages))?;
                if time_left().is_zero() { Err(Error::Stopped) } else { Ok(()) }
            },
        );
        if matches!(written, Ok(()) | Err(Error::Stopped)) {
            transaction.commit()?;
        }
        written
    }

    fn forget(&self, path: &str) -> Result<()> {
        let ids: Vec<i64> = select(&self.0, "SELECT id FROM files WHERE path = ?", [path], |row| row.get(0))?;
        for id in ids {
            self.0.execute("DELETE FROM passages WHERE rowid BETWEEN ?1 << 32 AND (?1 << 32) + 0xFFFFFFFF", [id])?;
            self.0.execute("DELETE FROM files WHERE id = ?", [id])?;
        }
        Ok(())
    }

    fn store(&self, path: &str, digest: &[u8], nodes: &[Node], passages: &[Passage]) -> Result<()> {
        let mut add_file = self.0.prepare_cached("INSERT INTO files (path, digest) VALUES (?, ?)")?;
        let file = add_file.insert(params![path, digest])?;
        let mut add = self.0.prepare_cached(
            "INSERT INTO passages (rowid, name, owner, path, summary, doc, body, key) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        )?;
        for (position, (node, passage)) in (0_i64..).zip(nodes.iter().zip(passages)) {
            let Passage { name, owner, path, summary, doc, body } = passage;
            let id = file << 32 | position << 1 | i64::from(node.is_test);
            add.execute(params![id, name, owner, path, summary, doc, body, node.id.0 as u32])?;
        }
        Ok(())
    }

    pub(super) fn search(&self, graph: &Graph, files: &[FileDigest], search: &WordSearch) -> Result<WordMatches> {
        let _snapshot = self.0.unchecked_transaction()?;
        let indexed = self.indexed()?;
        let wanted: Vec<_> = files.iter().filter(|(path, _)| (search.admits)(path)).collect();
        let paths: FxHashMap<i64, &str> = (wanted.iter())
            .filter_map(|(path, digest)| Some((indexed.get(path).filter(|file| file.digest == *digest)?.id, &**path)))
            .collect();
        let frequencies = frequencies(&self.0, search.terms)?;
        let (rows, total) = shortlist(&self.0, search, &frequencies, &paths)?;
        let passages = rows.into_iter().map(|(path, id)| self.read(graph, path, id)).collect::<Result<_>>()?;
        Ok(WordMatches { passages, total, frequencies, pending_files: wanted.len() - paths.len() })
    }

    fn read(&self, graph: &Graph, file: &str, id: i64) -> Result<(Node, Passage)> {
        let mut read = self.0.prepare_cached("SELECT * FROM passages WHERE rowid = ?")?;
        let (name, owner, path, summary, doc, body, key) = read.query_row([id], |row| row.try_into())?;
        let node = graph.node_with_key(file, key)?;
        let node = node.ok_or_else(|| Error::Unusable(format!("{CACHE} does not fit the graph")))?;
        Ok((node, Passage { name, owner, path, summary, doc, body }))
    }

    fn indexed(&self) -> Result<FxHashMap<String, Indexed>> {
        let files = select(&self.0, "SELECT path, id, digest FROM files", [], |row| {
            Ok((row.get(0)?, Indexed { id: row.get(1)?, digest: row.get(2)? }))
        })?;
        Ok(files.into_iter().collect())
    }
}

fn schema(db: &Connection) -> Result<Vec<String>> {
    select(db, "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name", [], |row| row.get(0))
}
