//! Opening, creating and replacing `graph.db`.
//!
//! The database uses a rollback journal, not a write-ahead log. So it is one file that a rename can replace under its
//! readers, and it can be read in a read-only folder. A small update is a transaction in place, held in memory until it
//! commits; anything else is made as a [`Replacement`] with no journal at all.

use std::fs::File;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use graphify_facts::Kind;
use rusqlite::{Connection, OpenFlags};

use crate::lists::Recent;
use crate::lists::edges::EdgeList;
use crate::lists::unresolved::UnresolvedList;
use crate::rows::select;
use crate::seal::{Condition, Seal};
use crate::{Draft, Error, OutDir, Result, State};

pub const DATABASE: &str = "graph.db";
/// SQLite would apply these to whatever file has the database's name.
pub const SIDE_FILES: [&str; 3] = ["graph.db-journal", "graph.db-wal", "graph.db-shm"];
/// Raise this when the meaning of stored rows changes. A change to the tables is noticed without it.
const FORMAT: u32 = 1;
const TABLES: &str = include_str!("schema.sql");
/// Made after a first load, which is several times as fast as keeping them up during it.
static INDEXES: LazyLock<[String; 5]> = LazyLock::new(|| {
    [
        "nodes_by_name ON nodes (folded)",
        "degrees_by_degree ON degrees (degree)",
        "files_with_notes ON files (id) WHERE note IS NOT NULL",
        "failed_resolutions ON resolutions (file) WHERE reads IS NULL",
        &format!("routes ON nodes (id) WHERE kind = {}", Kind::Route as u8),
    ]
    .map(|index| format!("CREATE INDEX {index}"))
});
/// How long a reader waits for a commit to finish.
const READER_PATIENCE: Duration = Duration::from_secs(5);
/// How long a commit waits for readers to finish.
const WRITER_PATIENCE: Duration = Duration::from_millis(300);

/// A connection to `graph.db`, or to the file that will replace it.
pub struct Store {
    pub(crate) db: Connection,
    condition: Condition,
    pub(crate) recent_edges: Recent<EdgeList>,
    pub(crate) recent_unresolved: Recent<UnresolvedList>,
}

impl Store {
    fn new(db: Connection, condition: Condition) -> Self {
        Self { db, condition, recent_edges: Recent::default(), recent_unresolved: Recent::default() }
    }

    /// Opens the live database, having checked that it is of this format and that nothing else has written to it.
    pub fn open(out: &OutDir) -> Result<Self> {
        out.metadata(DATABASE)?.ok_or(Error::NoGraph)?;
        for name in [DATABASE].iter().chain(&SIDE_FILES) {
            if out.metadata(name)?.is_some_and(|found| !found.is_file()) {
                return Err(Error::Unusable(format!("{name} is not a regular file")));
            }
        }
        let seal = Seal::to_read(out)?;
        // Readers too open it for writing if they may, to roll back what a killed writer left.
        let db = connect(&out.join(DATABASE), OpenFlags::empty())?;
        db.busy_timeout(READER_PATIENCE)?;
        check_format(&db).map_err(|error| match error {
            Error::Database(cause) => Error::Unusable(cause),
            other => other,
        })?;
        // That first read has applied any journal, which is a write too.
        match seal.condition()? {
            Condition::Written => Err(outside_write()),
            condition => Ok(Self::new(db, condition)),
        }
    }

    /// `false` if the file has been copied or given other permissions. It can be read, but should be replaced.
    pub fn is_as_sealed(&self) -> bool {
        self.condition == Condition::Intact
    }

    /// Makes this connection an unchanging view that refuses every write. No update commits until it is dropped.
    pub fn freeze(&self) -> Result<()> {
        Ok(self.db.execute_batch("PRAGMA query_only = ON; BEGIN")?)
    }

    /// Starts a transaction on the live database. Readers are kept out only while it commits.
    pub fn begin(&self) -> Result<()> {
        self.db.busy_timeout(WRITER_PATIENCE)?;
        let start = "PRAGMA synchronous = NORMAL; PRAGMA cache_spill = OFF; PRAGMA cache_size = -32000; BEGIN";
        Ok(self.db.execute_batch(start)?)
    }

    /// Commits and seals, unless something else has written to the file meanwhile.
    pub fn commit(&self, out: &OutDir) -> Result<()> {
        let seal = Seal::to_write(out)?;
        if seal.condition()? != Condition::Intact {
            return Err(outside_write());
        }
        let committed = self.db.execute_batch("COMMIT");
        // A commit that fails on a full disk is rolled back, which changes the stamps too.
        seal.renew()?;
        Ok(committed?)
    }

    /// Ends a first load.
    pub fn create_indexes(&self) -> Result<()> {
        Ok(INDEXES.iter().try_for_each(|sql| self.db.execute_batch(sql))?)
    }
}

fn outside_write() -> Error {
    Error::Unusable("something else has written to it, or a writer was killed".into())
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
    let is_ours = |sql: &String| INDEXES.contains(sql) || TABLES.contains(&format!("{sql};"));
    let expected = TABLES.matches("CREATE ").count() + INDEXES.len();
    if format == i64::from(FORMAT) && found.len() == expected && found.iter().all(is_ours) {
        Ok(())
    } else {
        Err(Error::Unusable("it is of another format".into()))
    }
}

/// A database made beside the live one, to take its place when it is whole.
pub struct Replacement(Draft);

impl Replacement {
    /// Starts a transaction on a copy of `original`, or else on empty tables that lack most indexes.
    pub fn begin(out: &OutDir, original: Option<&Store>, fingerprint: &str) -> Result<(Self, Store, State)> {
        let draft = out.draft(DATABASE)?;
        if let Some(original) = original {
            original.db.execute("VACUUM INTO CAST(? AS TEXT)", [draft.path().as_os_str().as_encoded_bytes()])?;
        }
        let db = connect(draft.path(), OpenFlags::SQLITE_OPEN_CREATE)?;
        db.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32000; BEGIN")?;
        let store = Store::new(db, Condition::Intact);
        let mut state = if original.is_some() {
            store.state()?
        } else {
            store.db.execute_batch(TABLES)?;
            store.db.pragma_update(None, "user_version", FORMAT)?;
            State::default()
        };
        state.fingerprint = fingerprint.to_owned();
        Ok((Self(draft), store, state))
    }

    /// Commits, renames and seals. Whoever has the old database open goes on reading it.
    pub fn publish(self, store: Store, out: &OutDir) -> Result<()> {
        store.db.execute_batch("COMMIT")?;
        drop(store);
        File::open(self.0.path()).and_then(|file| file.sync_data()).map_err(Error::at(self.0.path()))?;
        let seal = Seal::to_write(out)?;
        SIDE_FILES.iter().try_for_each(|name| out.remove(name))?;
        self.0.publish()?;
        seal.renew()
    }
}
