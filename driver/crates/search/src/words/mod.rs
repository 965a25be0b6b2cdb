//! Ranks definitions by the words of a question.
//!
//! Each definition is a `passage` of `terms`, and `words.db` holds an inverted index of them in `segment`s. Builds and
//! refreshes never touch that `cache`: a search brings it up to date first, and keeps what it has done when its time
//! runs out. "Where are retries delayed?" is read as a `question` about `retri` and `delay` and their other wordings;
//! the index gives a `shortlist`, and `ranking` orders it.

mod cache;
mod passage;
mod question;
mod ranking;
mod segment;
mod shortlist;
mod terms;

use std::time::{Duration, Instant};

use graphify_index::{Error, Graph, Index, Node, Result};
use graphify_store::WordStore;
use rustc_hash::FxHashSet;

use crate::meaning::{self, Reranker};
use crate::{Model, Reranking, Summaries};
use cache::Cache;
pub(crate) use passage::owners_with_comments;
pub use question::MOST_WORDS;
use question::Question;
pub(crate) use ranking::Ranked;
use ranking::Ranking;
use shortlist::Shortlist;
pub use terms::split_words;

/// How long warming holds a graph open at a time. A refresh waits longer than this for readers.
const WARMING_SLICE: Duration = Duration::from_millis(100);
/// No further text is embedded this long after the matches were found, so that a search ends within a second.
const RERANKING_TIME: Duration = Duration::from_millis(800);

/// What to search for.
pub struct Search<'a> {
    pub text: &'a str,
    /// Whether a file is to be searched.
    pub admits: &'a dyn Fn(&str) -> bool,
    pub summaries: &'a Summaries,
    /// To re-rank with, if it is installed.
    pub model: Option<&'a Model>,
    /// When to stop indexing and embedding, and go on with what there is.
    pub deadline: Option<Instant>,
}

pub struct Matches {
    /// The best, best first, with one for all the overloads of a name.
    pub nodes: Vec<Node>,
    /// How many there are in all, leaving aside those with only words too common to have been looked up.
    pub total: usize,
    /// How many of the files to be searched are not indexed yet.
    pub pending_files: usize,
    /// Whether words past [`MOST_WORDS`] were dropped.
    pub is_cut: bool,
    pub reranking: Reranking,
}

impl Search<'_> {
    /// Searches `graph`, which `index` opened. Gives nothing if the text has no words.
    pub fn run(&self, index: &Index, graph: &Graph) -> Result<Option<Matches>> {
        let question = Question::read(self.text);
        if question.terms.is_empty() {
            return Ok(None);
        }
        with_store(index, |store| {
            let cache = Cache::new(store, graph, self.summaries)?;
            cache.update(self.admits, self.deadline)?;
            let shortlist = Shortlist::new(&cache, &question, self.admits)?;
            let mut ranked = Ranking::new(self.text, &question, &shortlist, graph.summary().nodes).order(graph)?;
            // Overloads would fill the list with one name.
            let mut seen = FxHashSet::default();
            ranked.retain(|&Ranked { node, .. }| seen.insert((&node.path, &node.qualified)));
            let best = ranked.len().min(meaning::CANDIDATES);
            let reranking = match self.model.filter(|model| best > 0 && model.is_installed()) {
                None => Reranking::Off,
                Some(model) => {
                    let own = Instant::now() + RERANKING_TIME;
                    let deadline = self.deadline.map_or(own, |deadline| deadline.min(own));
                    let reranker = Reranker { model, graph, summaries: self.summaries, cache: store, deadline };
                    reranker.rerank(self.text, &mut ranked[..best])?
                }
            };
            Ok(Some(Matches {
                total: shortlist.total - (shortlist.passages.len() - ranked.len()),
                nodes: ranked.into_iter().map(|ranked| ranked.node.clone()).collect(),
                pending_files: shortlist.pending_files,
                is_cut: question.is_cut,
                reranking,
            }))
        })
    }
}

/// Indexes ahead of the first search, until that is done or `stop` says so.
pub fn warm(index: &Index, summaries: &Summaries, stop: &dyn Fn() -> bool) -> Result<()> {
    let slice = |store: &WordStore| {
        let graph = index.open()?;
        Cache::new(store, &graph, summaries)?.update(&|_| true, Some(Instant::now() + WARMING_SLICE))
    };
    while !stop() && !with_store(index, slice)? {}
    Ok(())
}

/// Runs `work` again on an empty store if the one on disk is damaged or foreign, and on one in memory if none can be
/// kept, as in a read-only folder.
fn with_store<T>(index: &Index, work: impl Fn(&WordStore) -> Result<T>) -> Result<T> {
    let out = index.out_dir()?;
    let on_disk = || work(&cache::open(&out)?);
    let is_fault = |result: &Result<T>| matches!(result, Err(Error::Unusable(_) | Error::Database(_)));
    let mut result = on_disk();
    if is_fault(&result) && WordStore::remove(&out).is_ok() {
        result = on_disk();
    }
    if is_fault(&result) { work(&WordStore::in_memory()?) } else { result }
}
