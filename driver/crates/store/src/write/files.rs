//! Writes and deletes the rows that belong to one file.

use graphify_facts::{Facts, Name, Symbol};
use graphify_resolve::FileId;
use rusqlite::params;

use crate::rows::{self, insert_rows};
use crate::{Digest, Digests, Marks, NodeId, Result, Role, Stamp, Store, ids};

/// One entry, ready to be stored.
pub struct Reading {
    pub digest: Digest,
    pub stamp: Option<Stamp>,
    pub marks: Marks,
    /// Or the reason why it was skipped.
    pub parsed: std::result::Result<Parsed, String>,
}

/// What a front end made of a file.
pub struct Parsed {
    pub language: &'static str,
    pub role: Role,
    pub facts: Facts,
    /// The facts as they are stored, encoded beforehand to keep that work off the storing thread.
    pub encoded: Vec<u8>,
    pub symbols: Vec<Symbol>,
    /// Of the symbols, by which the next update tells which of them changed.
    pub digests: Digests,
    /// Of the words in which it may mention a name.
    pub word_filter: Vec<u8>,
    /// Why part of the file was not read.
    pub note: Option<String>,
}

impl Store {
    /// Stores what was read from a file, but for the keys that it publishes. A file that was stored before keeps its community.
    pub fn add_file(&self, file: FileId, path: &str, reading: &Reading) -> Result<()> {
        let parsed = reading.parsed.as_ref();
        let note = parsed.map_or_else(|skip| Some(skip.clone()), |parsed| parsed.note.clone());
        let language = parsed.ok().map(|parsed| parsed.language);
        let family = parsed.ok().map(|parsed| rows::name(parsed.facts.family));
        let role = parsed.ok().map(|parsed| parsed.role as u8);
        let Marks { vendored, generated } = reading.marks;
        let nodes = parsed.map_or(0, |parsed| rows::limit(parsed.symbols.len()));
        self.run(
            "INSERT OR REPLACE INTO files
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, (SELECT community FROM files WHERE id = ?1), ?9, ?10, ?11)",
            params![
                file.0,
                path,
                reading.stamp.map(|stamp| stamp.0),
                reading.digest,
                language,
                family,
                nodes,
                note,
                role,
                vendored,
                generated
            ],
        )?;
        parsed.map_or(Ok(()), |parsed| self.add_contents(file, parsed))
    }

    fn add_contents(&self, file: FileId, parsed: &Parsed) -> Result<()> {
        self.run("INSERT INTO facts VALUES (?, ?)", params![file.0, parsed.encoded])?;
        self.run("INSERT INTO digests VALUES (?, ?)", params![file.0, parsed.digests.0])?;
        self.run("INSERT INTO word_filters VALUES (?, ?)", params![file.0, parsed.word_filter])?;
        self.add_symbols(file, &parsed.symbols, 0)
    }

    /// Stores the keys that files publish. All of an update's go in at once, since rows in order are several times as
    /// fast to insert.
    pub fn add_published(&self, keys: &[(Name, FileId)]) -> Result<()> {
        let mut keys: Vec<_> = keys.iter().map(|&(key, file)| [rows::name(key), file.0.into()]).collect();
        keys.sort_unstable();
        insert_rows(&self.db, "INSERT OR IGNORE INTO published", &keys)
    }

    pub(super) fn add_symbols(&self, file: FileId, symbols: &[Symbol], first_position: u32) -> Result<()> {
        // Rows that arrive in id order are appended, which fills pages and saves splitting them.
        let mut symbols: Vec<_> = symbols.iter().zip(first_position..).collect();
        symbols.sort_unstable_by_key(|(symbol, _)| symbol.key);
        let mut insert = self
            .db
            .prepare_cached("INSERT INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        for (symbol, position) in symbols {
            insert.execute(params![
                NodeId::new(file, symbol.key).0,
                position,
                symbol.parent.map(|parent| NodeId::new(file, parent).0),
                symbol.name,
                symbol.name.to_lowercase(),
                symbol.qualified,
                symbol.overload,
                symbol.kind as u8,
                symbol.line,
                symbol.start_line,
                symbol.end_line,
                symbol.is_test,
                symbol.test_role.map(|role| role as u8),
                symbol.signature,
                symbol.doc,
                symbol.visibility as u8,
                symbol.arity.map(|arity| arity.least),
                symbol.arity.and_then(|arity| arity.most),
            ])?;
        }
        Ok(())
    }

    pub fn set_stamps(&self, stamps: &[(FileId, Stamp)]) -> Result<()> {
        stamps
            .iter()
            .try_for_each(|(file, stamp)| self.run("UPDATE files SET stamp = ? WHERE id = ?", params![stamp.0, file.0]))
    }

    /// Deletes the nodes and facts of a file, given the facts that were stored for it.
    pub fn delete_contents(&self, file: FileId, facts: &Facts) -> Result<()> {
        for key in facts.published() {
            self.run("DELETE FROM published WHERE key = ? AND file = ?", params![rows::name(key), file.0])?;
        }
        self.run("DELETE FROM digests WHERE file = ?", [file.0])?;
        self.run("DELETE FROM word_filters WHERE file = ?", [file.0])?;
        self.run("DELETE FROM facts WHERE file = ?", [file.0])?;
        self.run("DELETE FROM nodes WHERE id BETWEEN ? AND ?", ids::range(file))
    }

    pub fn delete_record(&self, file: FileId) -> Result<()> {
        self.run("DELETE FROM files WHERE id = ?", [file.0])
    }
}
