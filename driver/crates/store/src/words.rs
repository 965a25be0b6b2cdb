//! `words.db`: an inverted index in segments, the files that are in each, and the embeddings made so far.
//!
//! What a page or a list of postings says is the search's own affair. Both are keyed by their segment first, so a new
//! segment is only ever appended to its tables, and an old one is dropped as one range.

use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, OptionalExtension, Transaction, TransactionBehavior, params};
use rustc_hash::FxHashMap;

use crate::rows::select;
use crate::{Digest, Error, OutDir, Result, database};

const WORDS: &str = "words.db";
/// The database, and the files that SQLite keeps beside it.
pub const WORD_FILES: [&str; 4] = [WORDS, "words.db-journal", "words.db-wal", "words.db-shm"];
/// A page's id is `segment << 32 | number`.
const TABLES: &str = "CREATE TABLE origin (mark TEXT NOT NULL);
    CREATE TABLE segments (id INTEGER PRIMARY KEY, passages INTEGER NOT NULL);
    CREATE TABLE files (path TEXT PRIMARY KEY, digest BLOB NOT NULL, segment INTEGER NOT NULL,
        first INTEGER NOT NULL, passages INTEGER NOT NULL, terms INTEGER NOT NULL) WITHOUT ROWID;
    CREATE INDEX files_by_segment ON files (segment);
    CREATE TABLE pages (id INTEGER PRIMARY KEY, page BLOB NOT NULL);
    CREATE TABLE postings (segment INTEGER, term TEXT, number INTEGER NOT NULL, list BLOB NOT NULL,
        PRIMARY KEY (segment, term)) WITHOUT ROWID;
    CREATE TABLE embeddings (id INTEGER PRIMARY KEY, text BLOB NOT NULL UNIQUE, vector BLOB NOT NULL);";
/// Past this many, which take about 40 MB, the oldest are dropped.
const MOST_EMBEDDINGS: u32 = 20_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SegmentId(u32);

/// A file's passages in its segment, and how many terms they have in all.
#[derive(Clone, Copy)]
pub struct Span {
    pub first: u32,
    pub passages: u32,
    pub terms: u32,
}

/// A file as it was indexed.
pub struct WordFile {
    pub digest: Vec<u8>,
    pub segment: SegmentId,
    pub span: Span,
}

/// What one segment has of one term.
pub struct TermPostings {
    /// By which the segment's pages call the term.
    pub number: u32,
    pub list: Vec<u8>,
}

#[derive(Default)]
pub struct NewSegment {
    /// Each with its digest. They leave the segments that they were in.
    pub files: Vec<(String, Vec<u8>, Span)>,
    /// The files that only leave theirs.
    pub removed: Vec<String>,
    pub passages: u32,
    pub pages: Vec<Vec<u8>>,
    /// In order.
    pub terms: Vec<(String, TermPostings)>,
}

/// Keeps the database unchanged for as long as it lives.
pub struct WordSnapshot<'a> {
    _transaction: Transaction<'a>,
}

/// A connection to `words.db`. SQLite's own locks keep processes apart.
pub struct WordStore(Connection);

impl WordStore {
    /// Opens the database, or creates it. One that was not made here by this `version` is [`Error::Unusable`].
    pub fn open(out: &OutDir, version: &str, patience: Duration) -> Result<Self> {
        for name in WORD_FILES {
            if out.metadata(name)?.is_some_and(|found| !found.is_file() || found.nlink() > 1) {
                return Err(Error::Unusable(format!("{name} is not a regular file")));
            }
        }
        let db = database::connect(&out.join(WORDS), OpenFlags::SQLITE_OPEN_CREATE)?;
        db.busy_timeout(patience)?;
        db.execute_batch("PRAGMA trusted_schema = OFF; PRAGMA synchronous = OFF; PRAGMA cache_spill = OFF")?;
        // A file that came with a checkout or a copy has another inode.
        let inode = out.metadata(WORDS)?.map(|file| file.ino()).unwrap_or_default();
        let mark = format!("{version} {inode}");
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
        if is_ours { Ok(Self(db)) } else { Err(Error::Unusable(format!("{WORDS} was made elsewhere"))) }
    }

    pub fn in_memory() -> Result<Self> {
        let db = Connection::open_in_memory()?;
        db.execute_batch(TABLES)?;
        Ok(Self(db))
    }

    pub fn remove(out: &OutDir) -> Result<()> {
        WORD_FILES.iter().try_for_each(|name| out.remove(name))
    }

    pub fn snapshot(&self) -> Result<WordSnapshot<'_>> {
        Ok(WordSnapshot { _transaction: self.0.unchecked_transaction()? })
    }

    /// The indexed files by path.
    pub fn files(&self) -> Result<FxHashMap<String, WordFile>> {
        let files = select(&self.0, "SELECT path, digest, segment, first, passages, terms FROM files", [], |row| {
            let (path, digest, segment, first, passages, terms) = row.try_into()?;
            Ok((path, WordFile { digest, segment: SegmentId(segment), span: Span { first, passages, terms } }))
        })?;
        Ok(files.into_iter().collect())
    }

    pub fn has(&self, path: &str, digest: &[u8]) -> Result<bool> {
        Ok(self.0.prepare_cached("SELECT 1 FROM files WHERE path = ? AND digest = ?")?.exists(params![path, digest])?)
    }

    /// How many passages each segment was made with.
    pub fn segment_sizes(&self) -> Result<Vec<(SegmentId, u32)>> {
        select(&self.0, "SELECT id, passages FROM segments", [], |row| Ok((SegmentId(row.get(0)?), row.get(1)?)))
    }

    /// Stores a segment, after waiting at most `patience` for another writer, and drops those that it leaves unused.
    pub fn add_segment(&self, segment: &NewSegment, patience: Duration) -> Result<()> {
        self.0.busy_timeout(patience)?;
        let db = Transaction::new_unchecked(&self.0, TransactionBehavior::Immediate)?;
        let id = db.prepare_cached("INSERT INTO segments (passages) VALUES (?)")?.insert([segment.passages])?;
        for path in &segment.removed {
            db.prepare_cached("DELETE FROM files WHERE path = ?")?.execute([path])?;
        }
        for (path, digest, Span { first, passages, terms }) in &segment.files {
            let mut add = db.prepare_cached("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)")?;
            add.execute(params![path, digest, id, first, passages, terms])?;
        }
        let mut add = self.0.prepare_cached("INSERT INTO pages VALUES (? << 32 | ?, ?)")?;
        for (page, number) in segment.pages.iter().zip(0_u32..) {
            add.execute(params![id, number, page])?;
        }
        let mut add = self.0.prepare_cached("INSERT INTO postings VALUES (?, ?, ?, ?)")?;
        for (term, TermPostings { number, list }) in &segment.terms {
            add.execute(params![id, term, number, list])?;
        }
        let unused = "DELETE FROM segments WHERE NOT EXISTS (SELECT 1 FROM files WHERE segment = id) RETURNING id";
        for id in select(&db, unused, [], |row| row.get::<_, u32>(0))? {
            db.execute("DELETE FROM pages WHERE id BETWEEN ?1 << 32 AND ?1 << 32 | 0xFFFFFFFF", [id])?;
            db.execute("DELETE FROM postings WHERE segment = ?", [id])?;
        }
        Ok(db.commit()?)
    }

    pub fn postings(&self, term: &str) -> Result<Vec<(SegmentId, TermPostings)>> {
        let sql = "SELECT id, number, list FROM segments CROSS JOIN postings ON segment = id AND term = ?";
        select(&self.0, sql, [term], |row| {
            Ok((SegmentId(row.get(0)?), TermPostings { number: row.get(1)?, list: row.get(2)? }))
        })
    }

    pub fn page(&self, segment: SegmentId, number: u32) -> Result<Vec<u8>> {
        let mut read = self.0.prepare_cached("SELECT page FROM pages WHERE id = (? << 32 | ?)")?;
        Ok(read.query_row([segment.0, number], |row| row.get(0))?)
    }

    /// The embedding of the text that has this digest.
    pub fn embedding(&self, text: &Digest) -> Result<Option<Vec<f32>>> {
        let mut read = self.0.prepare_cached("SELECT vector FROM embeddings WHERE text = ?")?;
        let bytes: Option<Vec<u8>> = read.query_row([text], |row| row.get(0)).optional()?;
        Ok(bytes.map(|bytes| bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()))
    }

    /// They only save time, so they are dropped if another process is writing.
    pub fn add_embeddings<'e>(&self, embeddings: impl Iterator<Item = (Digest, &'e [f32])>) -> Result<()> {
        let add = || -> Result<()> {
            self.0.busy_timeout(Duration::from_millis(50))?;
            let db = Transaction::new_unchecked(&self.0, TransactionBehavior::Immediate)?;
            for (text, vector) in embeddings {
                let bytes: Vec<u8> = vector.iter().flat_map(|component| component.to_le_bytes()).collect();
                db.prepare_cached("INSERT OR IGNORE INTO embeddings (text, vector) VALUES (?, ?)")?
                    .execute((text, bytes))?;
            }
            db.execute("DELETE FROM embeddings WHERE id <= (SELECT max(id) FROM embeddings) - ?", [MOST_EMBEDDINGS])?;
            Ok(db.commit()?)
        };
        match add() {
            Err(Error::Busy) => Ok(()),
            added => added,
        }
    }
}

fn schema(db: &Connection) -> Result<Vec<String>> {
    select(db, "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name", [], |row| row.get(0))
}
