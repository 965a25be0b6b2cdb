//! Keeps `words.db` in step with the graph.
//!
//! Changed files go into a new segment, and their passages in older ones are passed over from then on. Every statistic
//! counts only the passages in use, so ranks do not depend on the cache's history. Each segment is one transaction, so
//! a search can read what another process has indexed so far.

use std::num::NonZeroUsize;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use graphify_index::{Error, FINGERPRINT, Graph, Node, Result};
use graphify_store::{OutDir, SegmentId, WordFile, WordStore};
use rustc_hash::{FxHashMap, FxHashSet};

use super::segment::Builder;
use crate::Summaries;

/// Raise this when the same text would give other passages, or the same passages other bytes.
const FORMAT: u32 = 5;
const FEWEST_BATCH_FILES: usize = 32;
const MOST_BATCH_FILES: usize = 512;
const MOST_BATCH_NODES: usize = 40_000;
/// Each edit makes a small segment, and a search looks every term up in every segment.
const MOST_SMALL_SEGMENTS: usize = 16;
/// The longest wait for another process's segment.
const PATIENCE: Duration = Duration::from_secs(10);
/// The wait for another process's commit, however late it is.
const LEAST_PATIENCE: Duration = Duration::from_millis(500);

/// Opens the store, or creates it. One that was not made here by this version is [`Error::Unusable`].
pub(super) fn open(out: &OutDir) -> Result<WordStore> {
    WordStore::open(out, &format!("{FORMAT} {FINGERPRINT}"), LEAST_PATIENCE)
}

pub(super) struct Cache<'a> {
    pub(super) store: &'a WordStore,
    pub(super) graph: &'a Graph,
    summaries: &'a Summaries,
    /// The graph's files in path order, each with the digest of its text and then that of its summaries, if it has any.
    pub(super) files: Vec<(String, Vec<u8>)>,
}

/// A file to index.
#[derive(Clone, Copy)]
struct Due<'a> {
    path: &'a str,
    digest: &'a [u8],
    /// It is indexed already, and only moves to a new segment.
    is_moved: bool,
}

impl<'a> Cache<'a> {
    pub(super) fn new(store: &'a WordStore, graph: &'a Graph, summaries: &'a Summaries) -> Result<Self> {
        let mut files = graph.file_digests()?;
        for (path, digest) in &mut files {
            digest.extend(summaries.shelf.stamp(path).into_iter().flat_map(blake3::Hash::as_bytes));
        }
        Ok(Self { store, graph, summaries, files })
    }

    /// Indexes the files that differ from the graph's, those wanted `first` before the rest. Says whether it finished.
    pub(super) fn update(&self, first: &dyn Fn(&str) -> bool, deadline: Option<Instant>) -> Result<bool> {
        let mut gone = self.store.files()?;
        let (mut due, mut kept) = (Vec::new(), Vec::new());
        for (path, digest) in &self.files {
            match gone.remove(path).filter(|known| known.digest == *digest) {
                Some(known) => kept.push((Due { path, digest, is_moved: true }, known)),
                None => due.push(Due { path, digest, is_moved: false }),
            }
        }
        // A path that has left the graph has no nodes, and so loses its passages.
        due.extend(gone.keys().map(|path| Due { path, digest: &[], is_moved: false }));
        if due.is_empty() {
            return Ok(true);
        }
        due.sort_by_cached_key(|file| !first(file.path));
        let wasteful = self.wasteful_segments(kept.iter().map(|(_, known)| known))?;
        due.extend(kept.iter().filter(|(_, known)| wasteful.contains(&known.segment)).map(|&(file, _)| file));
        match self.index(&due, deadline) {
            Err(Error::Busy) => Ok(false),
            finished => finished,
        }
    }

    /// Those that are mostly out of use, and the small ones once there are many.
    fn wasteful_segments<'f>(&self, kept: impl Iterator<Item = &'f WordFile>) -> Result<FxHashSet<SegmentId>> {
        let mut in_use: FxHashMap<SegmentId, (usize, u32)> = FxHashMap::default();
        for file in kept {
            let (files, passages) = in_use.entry(file.segment).or_default();
            (*files, *passages) = (*files + 1, passages.saturating_add(file.span.passages));
        }
        let is_small = |&(files, passages): &(usize, u32)| {
            files < FEWEST_BATCH_FILES && (passages as usize) < MOST_BATCH_NODES / 8
        };
        let too_many = in_use.values().filter(|used| is_small(used)).count() > MOST_SMALL_SEGMENTS;
        let is_wasteful = |&(segment, size): &(SegmentId, u32)| {
            in_use.get(&segment).is_some_and(|used| used.1 < size / 2 || (too_many && is_small(used)))
        };
        Ok(self.store.segment_sizes()?.into_iter().filter(is_wasteful).map(|(segment, _)| segment).collect())
    }

    /// This thread reads each batch's nodes and stores its segment, while the others make the segments.
    fn index(&self, mut due: &[Due], deadline: Option<Instant>) -> Result<bool> {
        let time_left = || deadline.map_or(PATIENCE, |deadline| deadline.saturating_duration_since(Instant::now()));
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let most_files = due.len().div_ceil(cores).clamp(FEWEST_BATCH_FILES, MOST_BATCH_FILES);
        let (tree, shelf) = (self.graph.tree(), &self.summaries.shelf);
        let make = |batch: Vec<(Due, Vec<Node>)>| {
            let (mut builder, mut left) = (Builder::default(), batch.len());
            for (Due { path, digest, .. }, nodes) in batch {
                // Text that has changed since the graph was made no longer fits its lines, and waits for a refresh.
                let text = digest.first_chunk().and_then(|digest| tree.text_with_digest(path, digest));
                builder.add(path.to_owned(), digest.to_vec(), &nodes, text.as_deref(), shelf);
                left -= 1;
                if time_left().is_zero() {
                    break;
                }
            }
            (builder.finish(), left == 0)
        };
        thread::scope(|scope| {
            let (sender, segments) = mpsc::channel();
            // One batch is begun however late it is, so that every search gets further.
            let (mut has_begun, mut under_way, mut is_whole) = (false, 0, true);
            loop {
                while !due.is_empty() && under_way <= cores && !(has_begun && time_left().is_zero()) {
                    let (batch, sender) = (self.batch(&mut due, most_files)?, sender.clone());
                    let work = move || sender.send(make(batch)).is_ok();
                    thread::Builder::new()
                        .spawn_scoped(scope, work)
                        .map_err(|error| Error::Threads(error.to_string()))?;
                    (has_begun, under_way) = (true, under_way + 1);
                }
                let Some((segment, has_all)) = (under_way > 0).then(|| segments.recv().ok()).flatten() else {
                    return Ok(is_whole && due.is_empty());
                };
                (under_way, is_whole) = (under_way - 1, is_whole && has_all);
                self.store.add_segment(&segment, time_left().clamp(LEAST_PATIENCE, PATIENCE))?;
            }
        })
    }

    /// Takes the next files from `due`, with their nodes.
    fn batch<'d>(&self, due: &mut &[Due<'d>], most_files: usize) -> Result<Vec<(Due<'d>, Vec<Node>)>> {
        let (mut batch, mut count) = (Vec::new(), 0);
        while batch.len() < most_files
            && count < MOST_BATCH_NODES
            && let Some(&file) = due.split_off_first()
        {
            // Another process may have got here first.
            if file.is_moved || !self.store.has(file.path, file.digest)? {
                let nodes = self.graph.nodes_in_file(file.path)?;
                count += nodes.len();
                batch.push((file, nodes));
            }
        }
        Ok(batch)
    }
}
