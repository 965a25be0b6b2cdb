//! Full-text search over definitions, through `words.db`.
//!
//! Builds and refreshes never touch that cache. A search brings it up to date first, for the files whose digests
//! differ from the graph's, and keeps what it has done when its time runs out. Each definition is one [`Passage`].

mod cache;
mod passage;
mod shortlist;
mod terms;

use std::time::{Duration, Instant};

use cache::Cache;
use graphify_store::WordStore;
pub use terms::{split_words, stem};

use crate::{Error, Graph, Index, Node, Passage, Result};

/// How long warming holds a graph open at a time. A refresh waits longer than this for readers.
const WARMING_SLICE: Duration = Duration::from_millis(100);

/// What to search for.
pub struct WordSearch<'a> {
    /// Stems, of which a passage must have at least one.
    pub terms: &'a [String],
    /// For each thing that is asked about, the ways to say it.
    pub topics: &'a [Vec<Wording>],
    /// Whether a file is to be searched.
    pub admits: &'a dyn Fn(&str) -> bool,
    /// How many passages to return.
    pub limit: usize,
    /// When to stop indexing and search what there is.
    pub deadline: Option<Instant>,
}

/// One way to say a topic.
pub struct Wording {
    /// An index in [`WordSearch::terms`].
    pub term: usize,
    /// 1 for the word that was asked for.
    pub weight: f64,
}

/// The passages that fit a search best by a rough measure, for the caller to rank.
pub struct WordMatches {
    /// In source order.
    pub passages: Vec<(Node, Passage)>,
    /// How many passages have any of the terms, leaving aside those too common to have been looked up.
    pub total: usize,
    /// For each term, how many passages of the whole repo have it.
    pub frequencies: Vec<u32>,
    /// How many of the files to be searched are not indexed yet.
    pub pending_files: usize,
}

impl Index {
    /// Searches the definitions of `graph`, which this index opened.
    pub fn search_words(&self, graph: &Graph, search: &WordSearch) -> Result<WordMatches> {
        let files = graph.file_digests()?;
        self.with_cache(|cache| {
            cache.update(graph, &files, search.admits, search.deadline)?;
            cache.search(graph, &files, search)
        })
    }

    /// Indexes ahead of the first search, until that is done or `stop` says so.
    pub fn warm_words(&self, stop: &dyn Fn() -> bool) -> Result<()> {
        let slice = |cache: &Cache| {
            let graph = self.open()?;
            cache.update(&graph, &graph.file_digests()?, &|_| true, Some(Instant::now() + WARMING_SLICE))
        };
        while !stop() && !self.with_cache(slice)? {}
        Ok(())
    }

    /// Runs `work` again on an empty cache if the stored one is damaged or foreign, and on one in memory if none can
    /// be stored, as in a read-only folder.
    fn with_cache<T>(&self, work: impl Fn(&Cache) -> Result<T>) -> Result<T> {
        let out = self.out_dir()?;
        let on_disk = || work(&Cache::open(&out)?);
        let is_fault = |result: &Result<T>| matches!(result, Err(Error::Unusable(_) | Error::Database(_)));
        let mut result = on_disk();
        if is_fault(&result) && WordStore::remove(&out).is_ok() {
            result = on_disk();
        }
        if is_fault(&result) { work(&Cache::in_memory()?) } else { result }
    }
}
