//! Edges and unresolved sites, which are too many for a row each.
//!
//! All that is written in one file is one blob, which a worker encodes. [`Postings`] say which other files to open for
//! a node or a name. So the callers of `save` are in the blob of its own file, and in those of the files listed for it.

pub(crate) mod edges;
pub(crate) mod postings;
pub(crate) mod unresolved;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use bitcode::DecodeOwned;
use graphify_resolve::FileId;
use rusqlite::params;
use rustc_hash::FxHashMap;

use crate::{Error, Result, Store, ids};

/// How many items of one sort stay decoded.
const MAX_RECENT_ITEMS: usize = 400_000;

/// A file has one blob of each sort for each of these.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// What resolving the file gave.
    Own,
    /// What joining its ports added.
    Joined,
}

impl Store {
    /// Replaces one blob in `table`.
    pub(crate) fn set_list(&self, table: &str, file: FileId, part: Part, bytes: &[u8]) -> Result<()> {
        self.recent_edges.forget(file);
        self.recent_unresolved.forget(file);
        let id = ids::row_id(file, part as u32);
        match bytes {
            [] => self.run(&format!("DELETE FROM {table} WHERE id = ?"), [id]),
            _ => self.run(&format!("INSERT OR REPLACE INTO {table} VALUES (?, ?)"), params![id, bytes]),
        }
    }

    /// The items of a file's blobs, which `sql` selects by the range of their ids, each passed through `expand`.
    fn list<Stored: DecodeOwned, T>(
        &self,
        sql: &str,
        file: FileId,
        expand: impl Fn(Stored) -> Option<T>,
    ) -> Result<Vec<T>> {
        let damaged = || Error::Unusable("a list of references is damaged".into());
        let mut query = self.db.prepare_cached(sql)?;
        let (mut blobs, mut items) = (query.query(ids::range(file))?, Vec::new());
        while let Some(row) = blobs.next()? {
            let bytes = row.get_ref(0)?.as_blob().map_err(|_| damaged())?;
            let stored: Vec<Stored> = bitcode::decode(bytes).map_err(|_| damaged())?;
            items.reserve(stored.len());
            for item in stored {
                items.push(expand(item).ok_or_else(damaged)?);
            }
        }
        Ok(items)
    }
}

/// A list without items takes no row.
fn encode<Stored: bitcode::Encode>(items: &[Stored]) -> Vec<u8> {
    if items.is_empty() { Vec::new() } else { bitcode::encode(items) }
}

/// The run of `sorted` whose key is `wanted`.
fn run_of<T, K: Ord>(sorted: &[T], wanted: K, key: impl Fn(&T) -> K) -> &[T] {
    let rest = &sorted[sorted.partition_point(|item| key(item) < wanted)..];
    &rest[..rest.partition_point(|item| key(item) == wanted)]
}

/// The lists that were decoded lately, since a walk through the graph comes back to the same files.
pub(crate) struct Recent<T> {
    lists: RefCell<FxHashMap<FileId, Arc<T>>>,
    items: Cell<usize>,
}

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self { lists: RefCell::default(), items: Cell::new(0) }
    }
}

impl<T> Recent<T> {
    /// `load` gives the list and its length.
    fn get(&self, file: FileId, load: impl FnOnce() -> Result<(T, usize)>) -> Result<Arc<T>> {
        if let Some(list) = self.lists.borrow().get(&file) {
            return Ok(Arc::clone(list));
        }
        let (list, length) = load()?;
        let mut lists = self.lists.borrow_mut();
        if self.items.get() > MAX_RECENT_ITEMS {
            lists.clear();
            self.items.set(0);
        }
        self.items.update(|items| items + length);
        Ok(Arc::clone(lists.entry(file).or_insert(Arc::new(list))))
    }

    fn forget(&self, file: FileId) {
        self.lists.borrow_mut().remove(&file);
    }
}
