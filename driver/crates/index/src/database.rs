//! Opening, creating and replacing `graph.db`.
//!
//! The database uses a rollback journal, not a write-ahead log. So it is one file that a rename can replace under its
//! readers, and it can be read in a read-only folder. A small update is a transaction in place, held in memory until it
//! commits; anything else is made as a [`Replacement`] with no journal at all.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, Params, Row, params_from_iter};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::out_dir::{Draft, OutDir};
use crate::walk::Stamp;
use crate::{Error, Result, Summary};

pub(crate) const DATABASE: &str = "graph.db";
/// SQLite would apply these to whatever file has the database's name.
pub(crate) const SIDE_FILES: [&str; 3] = ["graph.db-journal", "graph.db-wal", "graph.db-shm"];
/// Raise this when the meaning of stored rows changes. A change to the tables is noticed without it.
const FORMAT: u32 = 1;
const TABLES: &str = include_str!("schema.sql");
/// Made after a first load, which is several times as fast as keeping them up during it.
const INDEXES: [&str; 4] = [
    "CREATE INDEX nodes_by_name ON nodes (folded)",
    "CREATE INDEX edges_by_target ON edges (target)",
    "CREATE INDEX unresolved_by_name ON unresolved (name)",
    "CREATE INDEX degrees_by_degree ON degrees (degree)",
];
/// How long a reader waits for a commit to finish.
const READER_PATIENCE: Duration = Duration::from_secs(5);
/// How long a commit waits for readers to finish.
const WRITER_PATIENCE: Duration = Duration::from_millis(300);

/// What is known about the graph as a whole.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct State {
    pub summary: Summary,
    /// The exports as they were written, if they were written from this very graph.
    pub exports: [Option<Stamp>; 2],
    /// The [`Revision`](crate::Revision) after which edits have been taken in, but reported to nobody.
    pub unreported_since: Option<i64>,
    /// The extractor and resolver that made the graph.
    fingerprint: String,
    /// The file that the graph was written to. One that came with a checkout or a copy has another inode.
    inode: u64,
}

impl State {
    /// Why the stored facts cannot be built upon, though the graph can be read.
    pub(crate) fn distrust(&self, out: &OutDir) -> Result<Option<&'static str>> {
        Ok(if self.fingerprint != fingerprint() {
            Some("it was made by another version of graphify")
        } else if out.metadata(DATABASE)?.is_none_or(|file| file.ino() != self.inode) {
            Some("it was not made in this folder")
        } else {
            None
        })
    }
}

pub(crate) fn fingerprint() -> String {
    format!("{} {}", env!("CARGO_PKG_VERSION"), graphify_languages::FINGERPRINT)
}

pub(crate) fn state(db: &Connection) -> Result<State> {
    meta(db, "state")
}

pub(crate) fn built_summary(db: &Connection) -> Result<Summary> {
    meta(db, "built")
}

fn meta<T: DeserializeOwned>(db: &Connection, key: &str) -> Result<T> {
    let json: String = db.query_row("SELECT value FROM meta WHERE key = ?", [key], |row| row.get(0))?;
    serde_json::from_str(&json).map_err(|error| Error::Unusable(error.to_string()))
}

pub(crate) fn store_state(db: &Connection, state: &State) -> Result<()> {
    store_meta(db, "state", state)
}

pub(crate) fn store_built_summary(db: &Connection, summary: &Summary) -> Result<()> {
    store_meta(db, "built", summary)
}

fn store_meta(db: &Connection, key: &str, value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string(value).map_err(|error| Error::Database(error.to_string()))?;
    db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, &json])?;
    Ok(())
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

/// Opens the live database, having checked that it is of this format.
pub(crate) fn open(out: &OutDir) -> Result<Connection> {
    out.metadata(DATABASE)?.ok_or(Error::NoGraph)?;
    for name in [DATABASE].iter().chain(&SIDE_FILES) {
        if out.metadata(name)?.is_some_and(|found| !found.is_file()) {
            return Err(Error::Unusable(format!("{name} is not a regular file")));
        }
    }
    // Readers too open it for writing if they may, to roll back what a killed writer left.
    let db = connect(&out.join(DATABASE), OpenFlags::empty())?;
    db.busy_timeout(READER_PATIENCE)?;
    check_format(&db).map_err(|error| match error {
        Error::Database(cause) => Error::Unusable(cause),
        other => other,
    })?;
    Ok(db)
}

pub(crate) fn connect(path: &Path, flags: OpenFlags) -> Result<Connection> {
    let always = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX | OpenFlags::SQLITE_OPEN_NOFOLLOW;
    let db = Connection::open_with_flags(path, always | flags)?;
    db.set_prepared_statement_cache_capacity(64);
    // Sorting would otherwise spill to files outside the repo.
    db.execute_batch("PRAGMA temp_store = MEMORY")?;
    Ok(db)
}

/// Accepts only our own tables and indexes, and so no view or trigger that a planted file might bring.
fn check_format(db: &Connection) -> Result<()> {
    let format: i64 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let found: Vec<String> = select(db, "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL", [], |row| row.get(0))?;
    let is_ours = |sql: &String| INDEXES.contains(&sql.as_str()) || TABLES.contains(&format!("{sql};"));
    let expected = TABLES.matches("CREATE ").count() + INDEXES.len();
    if format == i64::from(FORMAT) && found.len() == expected && found.iter().all(is_ours) {
        Ok(())
    } else {
        Err(Error::Unusable("it is of another format".into()))
    }
}

/// Reads the whole file, to find damage that opening it does not.
pub(crate) fn check_pages(db: &Connection) -> Result<()> {
    let verdict: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if verdict == "ok" { Ok(()) } else { Err(Error::Unusable("it is damaged".into())) }
}

/// Starts a transaction on the live database. Readers are kept out only while it commits.
pub(crate) fn begin(db: &Connection) -> Result<()> {
    db.busy_timeout(WRITER_PATIENCE)?;
    Ok(db.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA cache_spill = OFF; PRAGMA cache_size = -32000; BEGIN")?)
}

pub(crate) fn commit(db: &Connection) -> Result<()> {
    Ok(db.execute_batch("COMMIT")?)
}

pub(crate) fn create_indexes(db: &Connection) -> Result<()> {
    Ok(INDEXES.iter().try_for_each(|sql| db.execute_batch(sql))?)
}

/// A database made beside the live one, to take its place when it is whole.
pub(crate) struct Replacement(Draft);

impl Replacement {
    /// Starts a transaction on a copy of `original`, or else on empty tables that lack the [`INDEXES`].
    pub(crate) fn begin(out: &OutDir, original: Option<&Connection>) -> Result<(Self, Connection, State)> {
        let draft = out.draft(DATABASE)?;
        if let Some(original) = original {
            original.execute("VACUUM INTO CAST(? AS TEXT)", [draft.path().as_os_str().as_encoded_bytes()])?;
        }
        let db = connect(draft.path(), OpenFlags::SQLITE_OPEN_CREATE)?;
        db.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32000; BEGIN")?;
        let mut state = if original.is_some() {
            state(&db)?
        } else {
            db.execute_batch(TABLES)?;
            db.pragma_update(None, "user_version", FORMAT)?;
            State::default()
        };
        state.fingerprint = fingerprint();
        state.inode = fs::metadata(draft.path()).map_err(Error::at(draft.path()))?.ino();
        Ok((Self(draft), db, state))
    }

    /// Commits and renames. Whoever has the old database open goes on reading it.
    pub(crate) fn publish(self, db: Connection, out: &OutDir) -> Result<()> {
        commit(&db)?;
        drop(db);
        File::open(self.0.path()).and_then(|file| file.sync_data()).map_err(Error::at(self.0.path()))?;
        SIDE_FILES.iter().try_for_each(|name| out.remove(name))?;
        self.0.publish()
    }
}
