//! Re-ranks the best matches of a search by their meaning, with a small local model.
//!
//! Only those matches are embedded, when a search first meets them, and each embedding is cached by the hash of its
//! text. The model's order is then fused with two others by reciprocal rank, since each is right where another is wrong.

mod encoder;
mod gist;
mod model;
mod wordpiece;

use std::iter;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use graphify_index::{Graph, Result};
use graphify_store::WordStore;

use crate::Summaries;
use crate::words::Ranked;
use encoder::{Encoder, dot};
use model::Files;
pub use model::{Model, ModelError};

/// How many of the best matches are re-ranked.
pub(crate) const CANDIDATES: usize = 50;
/// The larger this is, the less a first place counts for more than a second.
const RANK_OFFSET: f64 = 10.0;
const WORDS_WEIGHT: f64 = 1.0;
const MEANING_WEIGHT: f64 = 1.0;
const PLAIN_WEIGHT: f64 = 0.5;

type Embedding = Vec<f32>;

/// What became of the re-ranking of a search.
#[derive(Debug)]
pub enum Reranking {
    /// No model is installed, or there was nothing to order.
    Off,
    Done,
    /// There was time to embed only this many of the best. The others keep their places.
    Partly(usize),
    /// There was time for none.
    Late,
    Failed(ModelError),
}

pub(crate) struct Reranker<'a> {
    pub(crate) model: &'a Model,
    pub(crate) graph: &'a Graph,
    pub(crate) summaries: &'a Summaries,
    pub(crate) cache: &'a WordStore,
    pub(crate) deadline: Instant,
}

impl Reranker<'_> {
    /// Reorders `matches`, which come best first.
    pub(crate) fn rerank(&self, question: &str, matches: &mut [Ranked]) -> Result<Reranking> {
        let files = match self.model.read() {
            Ok(files) => files,
            Err(error) => return Ok(Reranking::Failed(error)),
        };
        let gists = gist::gists(self.graph, self.summaries, matches.iter().map(|ranked| ranked.node))?;
        let texts: Vec<&str> = iter::once(question).chain(gists.iter().map(String::as_str)).collect();
        let key = |text: &str| *blake3::hash(text.as_bytes()).as_bytes();
        let mut embeddings = texts.iter().map(|text| self.cache.embedding(&key(text))).collect::<Result<Vec<_>>>()?;
        let due: Vec<(usize, &str)> =
            (0..).zip(texts.iter().copied()).filter(|&(place, _)| embeddings[place].is_none()).collect();
        if !due.is_empty() {
            let made = match embed(files, &due, self.deadline) {
                Ok(made) => made,
                Err(error) => return Ok(Reranking::Failed(error)),
            };
            self.cache
                .add_embeddings(made.iter().map(|(place, embedding)| (key(texts[*place]), embedding.as_slice())))?;
            made.into_iter().for_each(|(place, embedding)| embeddings[place] = Some(embedding));
        }
        // They are embedded in order, so those that time allowed come first.
        let embeddings: Vec<Embedding> = embeddings.into_iter().map_while(|embedding| embedding).collect();
        let Some((question, answers)) = embeddings.split_first().filter(|(_, answers)| !answers.is_empty()) else {
            return Ok(Reranking::Late);
        };
        let closeness: Vec<f64> = answers.iter().map(|answer| dot(question, answer).into()).collect();
        let (embedded, left) = matches.split_at_mut(closeness.len());
        fuse(embedded, &closeness);
        Ok(if left.is_empty() { Reranking::Done } else { Reranking::Partly(embedded.len()) })
    }
}

/// Embeds the first of the texts that time allows, a text to a core.
fn embed(files: Files, texts: &[(usize, &str)], deadline: Instant) -> model::Result<Vec<(usize, Embedding)>> {
    if Instant::now() >= deadline {
        return Ok(Vec::new());
    }
    let encoder = Encoder::load(files.weights, &files.vocabulary)?;
    let next = AtomicUsize::new(0);
    let take = || texts.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| Instant::now() < deadline);
    let work = |_: rayon::BroadcastContext| {
        iter::from_fn(take).map(|&(place, text)| Ok((place, encoder.embed(text)?))).collect::<Vec<_>>()
    };
    rten::thread_pool().run(|| rayon::broadcast(work)).into_iter().flatten().collect()
}

/// Neither the model nor plain BM25 knows a test from what it tests, so each sum is weighed by its prior again.
fn fuse(matches: &mut [Ranked], closeness: &[f64]) {
    let mut scores: Vec<f64> = (0..matches.len()).map(|rank| WORDS_WEIGHT / (RANK_OFFSET + rank as f64)).collect();
    let plain: Vec<f64> = matches.iter().map(|ranked| ranked.plain).collect();
    for (weight, measure) in [(MEANING_WEIGHT, closeness), (PLAIN_WEIGHT, &plain)] {
        for (rank, place) in best_first(measure).into_iter().enumerate() {
            scores[place] += weight / (RANK_OFFSET + rank as f64);
        }
    }
    scores.iter_mut().zip(&*matches).for_each(|(score, ranked)| *score *= ranked.prior);
    let fused: Vec<_> = best_first(&scores).into_iter().map(|place| matches[place]).collect();
    matches.copy_from_slice(&fused);
}

/// The places of the scores from the highest. Ties keep their order.
fn best_first(scores: &[f64]) -> Vec<usize> {
    let mut places: Vec<usize> = (0..scores.len()).collect();
    places.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    places
}
