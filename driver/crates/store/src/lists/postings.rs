//! Tables that give a list of files for a node or a name.

use std::collections::BTreeSet;

use graphify_resolve::FileId;
use rusqlite::params;

use crate::{Result, Store};

/// A table of a key and the ids of its files, which are in order and take four bytes each.
#[derive(Clone, Copy)]
pub(crate) struct Postings {
    select: &'static str,
    table: &'static str,
}

macro_rules! postings {
    ($table:literal) => {
        Postings { select: concat!("SELECT files FROM ", $table, " WHERE key BETWEEN ? AND ?"), table: $table }
    };
}

/// The other files in which an edge to a node is written.
pub(crate) const BY_TARGET: Postings = postings!("files_by_target");
/// The other files in which an edge from a node is written.
pub(crate) const BY_SOURCE: Postings = postings!("files_by_source");
/// The files with an unresolved use of a name.
pub(crate) const BY_NAME: Postings = postings!("files_by_name");

/// That a file was listed under a key before an update, or is to be after it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Posting {
    pub(crate) key: i64,
    pub(crate) file: FileId,
    pub(crate) is_new: bool,
}

impl Postings {
    /// The files of all keys from the first to the last, each once.
    pub(crate) fn files(self, store: &Store, keys: [i64; 2]) -> Result<Vec<FileId>> {
        let lists: Vec<Vec<u8>> = store.select(self.select, keys, |row| row.get(0))?;
        let ids = lists.iter().flat_map(|list| list.as_chunks().0);
        let mut files: Vec<FileId> = ids.map(|&id| FileId(u32::from_le_bytes(id))).collect();
        files.sort_unstable();
        files.dedup();
        Ok(files)
    }

    /// Fills the table, which is empty.
    pub(crate) fn load(self, store: &Store, mut postings: Vec<Posting>) -> Result<()> {
        postings.sort_unstable();
        let mut insert = store.db.prepare(&format!("INSERT OR FAIL INTO {} VALUES (?, ?)", self.table))?;
        for list in postings.chunk_by(|a, b| a.key == b.key) {
            insert.execute(params![list[0].key, encode(list.iter().map(|posting| posting.file))])?;
        }
        Ok(())
    }

    /// Rewrites the lists that differ.
    pub(crate) fn update(self, store: &Store, mut postings: Vec<Posting>) -> Result<()> {
        postings.sort_unstable();
        // What is both old and new stays as it is.
        let pairs = postings.chunk_by(|a, b| (a.key, a.file) == (b.key, b.file));
        let changes: Vec<Posting> = pairs.filter(|pair| pair.len() == 1).map(|pair| pair[0]).collect();
        for changes in changes.chunk_by(|a, b| a.key == b.key) {
            let key = changes[0].key;
            let mut files = BTreeSet::from_iter(self.files(store, [key; 2])?);
            for change in changes {
                if change.is_new {
                    files.insert(change.file);
                } else {
                    files.remove(&change.file);
                }
            }
            if files.is_empty() {
                store.run(&format!("DELETE FROM {} WHERE key = ?", self.table), [key])?;
            } else {
                store.run(
                    &format!("INSERT OR REPLACE INTO {} VALUES (?, ?)", self.table),
                    params![key, encode(files)],
                )?;
            }
        }
        Ok(())
    }
}

fn encode(files: impl IntoIterator<Item = FileId>) -> Vec<u8> {
    files.into_iter().flat_map(|file| file.0.to_le_bytes()).collect()
}
