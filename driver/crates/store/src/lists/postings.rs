//! Tables that give a list of files for a node or a name.

use std::collections::BTreeMap;

use graphify_facts::Relation;
use graphify_resolve::FileId;
use rusqlite::params;

use crate::{Result, Store};

/// A table of a key and its files, each a [`Listed`], in the order of their ids.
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

/// A file in a key's list. For a target it also says enough of the edges there to spare most readers opening them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Listed {
    pub(crate) file: FileId,
    pub(crate) relations: Relations,
    /// How many definitions use the target there.
    pub(crate) users: u16,
}

impl Listed {
    pub(crate) fn plain(file: FileId) -> Self {
        Self { file, relations: Relations::ALL, users: 0 }
    }

    fn to_bytes(self) -> [u8; 8] {
        (u64::from(self.file.0) | u64::from(self.relations.0) << 32 | u64::from(self.users) << 48).to_le_bytes()
    }

    fn from_bytes(bytes: [u8; 8]) -> Self {
        let bits = u64::from_le_bytes(bytes);
        Self { file: FileId(bits as u32), relations: Relations((bits >> 32) as u16), users: (bits >> 48) as u16 }
    }
}

/// A set of relations, one bit each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Relations(u16);

const _: () = assert!(Relation::ALL.len() <= u16::BITS as usize);

impl Relations {
    pub(crate) const ALL: Self = Self(u16::MAX);

    pub(crate) fn of(relations: impl IntoIterator<Item = Relation>) -> Self {
        Self(relations.into_iter().fold(0, |bits, relation| bits | 1 << relation as u8))
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// That a file was listed under a key before an update, or is to be after it.
#[derive(Clone, Copy)]
pub(crate) struct Posting {
    pub(crate) key: i64,
    pub(crate) listed: Listed,
    pub(crate) is_new: bool,
}

impl Postings {
    /// The lists of all keys from the first to the last.
    pub(crate) fn listed(self, store: &Store, keys: [i64; 2]) -> Result<Vec<Listed>> {
        let lists: Vec<Vec<u8>> = store.select(self.select, keys, |row| row.get(0))?;
        Ok(lists.iter().flat_map(|list| list.as_chunks().0).copied().map(Listed::from_bytes).collect())
    }

    /// The files in those lists, each once.
    pub(crate) fn files(self, store: &Store, keys: [i64; 2]) -> Result<Vec<FileId>> {
        let mut files: Vec<FileId> = self.listed(store, keys)?.into_iter().map(|listed| listed.file).collect();
        files.sort_unstable();
        files.dedup();
        Ok(files)
    }

    /// Fills the table, which is empty.
    pub(crate) fn load(self, store: &Store, mut postings: Vec<Posting>) -> Result<()> {
        postings.sort_unstable_by_key(|posting| (posting.key, posting.listed.file));
        let mut insert = store.db.prepare(&format!("INSERT OR FAIL INTO {} VALUES (?, ?)", self.table))?;
        for list in postings.chunk_by(|a, b| a.key == b.key) {
            insert.execute(params![list[0].key, encode(list.iter().map(|posting| posting.listed))])?;
        }
        Ok(())
    }

    /// Rewrites the lists that differ.
    pub(crate) fn update(self, store: &Store, mut postings: Vec<Posting>) -> Result<()> {
        postings.sort_unstable_by_key(|posting| (posting.key, posting.listed.file, posting.is_new));
        let versions = postings.chunk_by(|a, b| (a.key, a.listed.file) == (b.key, b.listed.file));
        let differing = versions.filter(|versions| !matches!(versions, [old, new] if old.listed == new.listed));
        let changes: Vec<Posting> = differing.filter_map(|versions| versions.last().copied()).collect();
        for changes in changes.chunk_by(|a, b| a.key == b.key) {
            let key = changes[0].key;
            let mut list = BTreeMap::from_iter(self.listed(store, [key; 2])?.into_iter().map(|it| (it.file, it)));
            for &Posting { listed, is_new, .. } in changes {
                if is_new {
                    list.insert(listed.file, listed);
                } else {
                    list.remove(&listed.file);
                }
            }
            if list.is_empty() {
                store.run(&format!("DELETE FROM {} WHERE key = ?", self.table), [key])?;
            } else {
                let replace = format!("INSERT OR REPLACE INTO {} VALUES (?, ?)", self.table);
                store.run(&replace, params![key, encode(list.into_values())])?;
            }
        }
        Ok(())
    }
}

fn encode(list: impl Iterator<Item = Listed>) -> Vec<u8> {
    list.flat_map(Listed::to_bytes).collect()
}
