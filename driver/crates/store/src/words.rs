//! `words.db`: an FTS5 table of passages, and the digest of each file as it was indexed.

use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use graphify_facts::SymbolKey;
use graphify_resolve::FileId;
use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior, params};
use rustc_hash::FxHashMap;

use crate::rows::select;
use crate::{Error, Node, OutDir, Result, database, ids};

const WORDS: &str = "words.db";
/// The database, and the files that SQLite keeps beside it.
pub const WORD_FILES: [&str; 4] = [WORDS, "words.db-journal", "words.db-wal", "words.db-shm"];
/// A passage's rowid is a [`PassageId`]. Its text is stored, since FTS5 cannot otherwise take a
/// deleted row out of its statistics, and ranks would depend on the cache's history.
const TABLES: &str = "CREATE TABLE origin (mark TEXT NOT NULL);
    CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, digest BLOB NOT NULL);
    CREATE VIRTUAL TABLE passages USING fts5 (name, owner, path, summary, doc, body, key UNINDEXED, tokenize = 'ascii');";
/// The passages that have a term, and how much it is worth in each. Its square root is what counts, so a test has half.
const POSTINGS: &str = "SELECT rowid, -bm25(passages, 1.0, 1.0, 0.3, 0.3, 0.1, 0.15) * iif(rowid & 1, 0.25, 1.0)
    FROM passages WHERE passages MATCH ?";

/// The terms of one definition, field by field. Each term is followed by a space.
#[derive(Default)]
pub struct Passage {
    pub name: String,
    /// The names of the definitions that it belongs to.
    pub owner: String,
    pub path: String,
    /// The first paragraph of its doc.
    pub summary: String,
    /// The rest of its doc.
    pub doc: String,
    /// Its other lines and the comment above them. A function has the lines of what is defined inside it; a type or
    /// a file does not.
    pub body: String,
}

/// A file's id in `words.db`, which is not its id in the graph.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct WordFileId(FileId);

/// A row of its file, numbered `position << 1 | is_test`. So a file's passages sort in source order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PassageId(i64);

impl PassageId {
    pub fn file(self) -> WordFileId {
        WordFileId(ids::owner(self.0))
    }
}

/// A file as it was indexed.
pub struct WordFile {
    pub id: WordFileId,
    pub digest: Vec<u8>,
}

/// It is rolled back unless it is committed.
pub struct WordTransaction<'a>(Transaction<'a>);

impl WordTransaction<'_> {
    pub fn commit(self) -> Result<()> {
        Ok(self.0.commit()?)
    }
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

    /// Starts to write, after waiting at most `patience` for another writer.
    pub fn begin_batch(&self, patience: Duration) -> Result<WordTransaction<'_>> {
        self.0.busy_timeout(patience)?;
        Ok(WordTransaction(Transaction::new_unchecked(&self.0, TransactionBehavior::Immediate)?))
    }

    /// Keeps the database unchanged for as long as the result lives.
    pub fn snapshot(&self) -> Result<WordTransaction<'_>> {
        Ok(WordTransaction(self.0.unchecked_transaction()?))
    }

    /// The indexed files by path.
    pub fn files(&self) -> Result<FxHashMap<String, WordFile>> {
        let files = select(&self.0, "SELECT path, id, digest FROM files", [], |row| {
            Ok((row.get(0)?, WordFile { id: WordFileId(FileId(row.get(1)?)), digest: row.get(2)? }))
        })?;
        Ok(files.into_iter().collect())
    }

    pub fn has(&self, path: &str, digest: &[u8]) -> Result<bool> {
        Ok(self.0.prepare_cached("SELECT 1 FROM files WHERE path = ? AND digest = ?")?.exists(params![path, digest])?)
    }

    pub fn forget(&self, path: &str) -> Result<()> {
        for file in select(&self.0, "SELECT id FROM files WHERE path = ?", [path], |row| row.get(0).map(FileId))? {
            self.0.execute("DELETE FROM passages WHERE rowid BETWEEN ? AND ?", ids::range(file))?;
            self.0.execute("DELETE FROM files WHERE id = ?", [file.0])?;
        }
        Ok(())
    }

    /// Stores a file, with one passage for each of its nodes.
    pub fn add(&self, path: &str, digest: &[u8], nodes: &[Node], passages: &[Passage]) -> Result<()> {
        let mut add_file = self.0.prepare_cached("INSERT INTO files (path, digest) VALUES (?, ?)")?;
        let file = FileId(add_file.insert(params![path, digest])? as u32);
        let mut add = self.0.prepare_cached(
            "INSERT INTO passages (rowid, name, owner, path, summary, doc, body, key) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        )?;
        for (position, (node, passage)) in (0_u32..).zip(nodes.iter().zip(passages)) {
            let Passage { name, owner, path, summary, doc, body } = passage;
            let id = ids::row_id(file, position << 1 | u32::from(node.is_test));
            add.execute(params![id, name, owner, path, summary, doc, body, node.id.key().0])?;
        }
        Ok(())
    }

    /// A passage, and the key of its node.
    pub fn passage(&self, id: PassageId) -> Result<(SymbolKey, Passage)> {
        let mut read = self.0.prepare_cached("SELECT * FROM passages WHERE rowid = ?")?;
        let (name, owner, path, summary, doc, body, key) = read.query_row([id.0], |row| row.try_into())?;
        Ok((SymbolKey(key), Passage { name, owner, path, summary, doc, body }))
    }

    /// How many passages have a term.
    pub fn frequency(&self, term: &str) -> Result<u32> {
        let mut count = self.0.prepare_cached("SELECT count(*) FROM passages WHERE passages MATCH ?")?;
        Ok(count.query_row([quoted(term)], |row| row.get(0))?)
    }

    /// The passages that have a term, each with what the term is worth there.
    pub fn postings(&self, term: &str) -> Result<Vec<(PassageId, f64)>> {
        select(&self.0, POSTINGS, [quoted(term)], |row| Ok((PassageId(row.get(0)?), row.get(1)?)))
    }
}

fn schema(db: &Connection) -> Result<Vec<String>> {
    select(db, "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name", [], |row| row.get(0))
}

/// In quotes, a term is never an operator.
fn quoted(term: &str) -> String {
    format!("\"{}\"", term.replace('"', "\"\""))
}
