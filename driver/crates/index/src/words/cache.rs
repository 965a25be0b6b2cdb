//! Keeps `words.db` in step with the graph.
//!
//! SQLite's own locks keep processes apart. Files are written in batches, one transaction each, so that a search can
//! read what another process has indexed so far.

use std::time::{Duration, Instant};

use graphify_store::{OutDir, PassageId, WordFileId, WordStore};
use rustc_hash::FxHashMap;

use super::passage::passages;
use super::shortlist::shortlist;
use super::{WordMatches, WordSearch};
use crate::scan::source::Decoded;
use crate::workers::Workers;
use crate::{Error, FINGERPRINT, Graph, Node, Passage, Result};

/// Raise this when the same text would give other passages.
const FORMAT: u32 = 3;
const BATCH_FILES: usize = 256;
/// The longest wait for another process's batch.
const PATIENCE: Duration = Duration::from_secs(10);
/// The wait for another process's commit, however late it is.
const LEAST_PATIENCE: Duration = Duration::from_millis(500);

pub(super) struct Cache(WordStore);

/// A path, and the digest of its text.
type FileDigest = (String, Vec<u8>);

impl Cache {
    /// Opens the cache, or creates it. One that was not made here by this version is [`Error::Unusable`].
    pub(super) fn open(out: &OutDir) -> Result<Self> {
        WordStore::open(out, &format!("{FORMAT} {FINGERPRINT}"), LEAST_PATIENCE).map(Self)
    }

    pub(super) fn in_memory() -> Result<Self> {
        WordStore::in_memory().map(Self)
    }

    /// Indexes what differs from the graph's `files`, those wanted `first` before the rest. Says whether it finished.
    pub(super) fn update(
        &self,
        graph: &Graph,
        files: &[FileDigest],
        first: &dyn Fn(&str) -> bool,
        deadline: Option<Instant>,
    ) -> Result<bool> {
        let mut gone = self.0.files()?;
        let due = files.iter().filter(|(path, digest)| gone.remove(path).is_none_or(|known| known.digest != *digest));
        let mut due: Vec<FileDigest> = due.cloned().collect();
        // A path that has left the graph has no nodes, and so loses its rows.
        due.extend(gone.into_keys().map(|path| (path, Vec::new())));
        if due.is_empty() {
            return Ok(true);
        }
        due.sort_by_cached_key(|(path, _)| !first(path));
        let workers = Workers::new(None)?;
        match due.chunks(BATCH_FILES).try_for_each(|batch| self.write_batch(graph, batch, &workers, deadline)) {
            Err(Error::Stopped | Error::Busy) => Ok(false),
            written => written.map(|()| true),
        }
    }

    fn write_batch(
        &self,
        graph: &Graph,
        batch: &[FileDigest],
        workers: &Workers,
        deadline: Option<Instant>,
    ) -> Result<()> {
        let time_left = || deadline.map_or(PATIENCE, |deadline| deadline.saturating_duration_since(Instant::now()));
        let transaction = self.0.begin_batch(time_left().clamp(LEAST_PATIENCE, PATIENCE))?;
        let mut files = Vec::new();
        for (path, digest) in batch {
            // Another process may have got here first.
            if !self.0.has(path, digest)? {
                files.push((path, digest, graph.nodes_in_file(path)?));
            }
        }
        let tree = &graph.tree;
        let written = workers.pipe(
            &files,
            |(path, digest, nodes)| {
                // Text that has changed since the graph was made no longer fits its lines, and waits for a refresh.
                let bytes = tree.bytes(path).ok().filter(|bytes| blake3::hash(bytes).as_bytes() == digest.as_slice());
                let text = bytes.map(|bytes| Decoded::from(bytes.as_slice()).text);
                text.filter(|_| !nodes.is_empty()).map(|text| passages(nodes, &text))
            },
            |(path, digest, nodes), passages, _| {
                self.0.forget(path)?;
                passages.map_or(Ok(()), |passages| self.0.add(path, digest, nodes, &passages))?;
                if time_left().is_zero() { Err(Error::Stopped) } else { Ok(()) }
            },
        );
        if matches!(written, Ok(()) | Err(Error::Stopped)) {
            transaction.commit()?;
        }
        written
    }

    pub(super) fn search(&self, graph: &Graph, files: &[FileDigest], search: &WordSearch) -> Result<WordMatches> {
        let _snapshot = self.0.snapshot()?;
        let indexed = self.0.files()?;
        let wanted: Vec<_> = files.iter().filter(|(path, _)| (search.admits)(path)).collect();
        let paths: FxHashMap<WordFileId, &str> = (wanted.iter())
            .filter_map(|(path, digest)| Some((indexed.get(path).filter(|file| file.digest == *digest)?.id, &**path)))
            .collect();
        let frequencies = search.terms.iter().map(|term| self.0.frequency(term)).collect::<Result<Vec<_>>>()?;
        let (rows, total) = shortlist(&self.0, search, &frequencies, &paths)?;
        let passages = rows.into_iter().map(|(path, id)| self.read(graph, path, id)).collect::<Result<_>>()?;
        Ok(WordMatches { passages, total, frequencies, pending_files: wanted.len() - paths.len() })
    }

    fn read(&self, graph: &Graph, file: &str, id: PassageId) -> Result<(Node, Passage)> {
        let (key, passage) = self.0.passage(id)?;
        let node = graph.node_with_key(file, key)?;
        Ok((node.ok_or_else(|| Error::Unusable("words.db does not fit the graph".into()))?, passage))
    }
}
