//! What a language model has said of a repo's definitions, files and communities. Nothing here calls one.
//!
//! A summary is fresh if it was written for the very text that is there now, wherever that text was then. Failing that,
//! the last one for the same name in the same file is given, marked stale. Summaries are untrusted text: a model wrote
//! them, after reading the repo.

pub(crate) mod log;
mod orientation;
pub(crate) mod subject;

use std::cell::RefCell;
use std::path::Path;

use graphify_api::ModelSummary;
use graphify_index::{CommunityId, Graph, Index, Node, NodeId, OUT_DIR, Result};
use rustc_hash::FxHashMap;

pub use log::SUMMARIES;
use log::{Record, Writer};
pub use orientation::write_orientation;
use subject::{Digest, Group, subjects};

/// A repo's stored summaries.
#[derive(Default)]
pub(crate) struct Shelf {
    records: Vec<Record>,
    /// Places in `records`, oldest first.
    by_digest: FxHashMap<Digest, Vec<usize>>,
    /// The place of the last record for each id.
    by_id: FxHashMap<String, usize>,
    /// For each file, a hash that changes with its summaries.
    stamps: FxHashMap<String, blake3::Hash>,
    unusable_lines: usize,
}

impl Shelf {
    pub(crate) fn read(root: &Path) -> Result<Self> {
        let mut shelf = Self::default();
        shelf.unusable_lines = log::read(&log::path(root), |record| shelf.add(record))?;
        Ok(shelf)
    }

    pub(crate) fn add(&mut self, record: Record) {
        self.by_digest.entry(record.digest.clone()).or_default().push(self.records.len());
        self.by_id.insert(record.id.clone(), self.records.len());
        if record.name.is_none() {
            let stamp = self.stamps.entry(record.path.clone()).or_insert([0; 32].into());
            *stamp = blake3::keyed_hash(stamp.as_bytes(), record.text.as_bytes());
        }
        self.records.push(record);
    }

    /// What was written for this text, newest first.
    pub(crate) fn about(&self, digest: &Digest) -> impl Iterator<Item = &Record> {
        self.by_digest.get(digest).into_iter().flatten().rev().map(|&place| &self.records[place])
    }

    pub(crate) fn last_for(&self, id: &str) -> Option<&Record> {
        self.by_id.get(id).map(|&place| &self.records[place])
    }

    pub(crate) fn stamp(&self, path: &str) -> Option<&blake3::Hash> {
        self.stamps.get(path)
    }

    pub(crate) fn notice(&self) -> Option<String> {
        let lines = Some(self.unusable_lines).filter(|&lines| lines > 0)?;
        Some(format!(
            "Lines of {OUT_DIR}/{SUMMARIES} that are damaged or from a later release were passed over: {lines}."
        ))
    }

    /// The summaries of a file's `nodes`, given its `text`.
    pub(crate) fn of_file(&self, nodes: &[Node], text: &str) -> FxHashMap<NodeId, ModelSummary> {
        let subjects = if self.records.is_empty() { Vec::new() } else { subjects(nodes, text) };
        let subjects = subjects.into_iter();
        subjects.filter_map(|it| Some((it.node.id, self.summary(&it.digest, [it.node.export_id()])?))).collect()
    }

    fn summary(&self, digest: &Digest, ids: impl IntoIterator<Item = String>) -> Option<ModelSummary> {
        let earlier = || Some(&self.records[*ids.into_iter().filter_map(|id| self.by_id.get(&id)).max()?]);
        let record = self.about(digest).next().or_else(earlier)?;
        let Record { text, model, name, .. } = record.clone();
        Some(ModelSummary { text, model, name, stale: record.digest != *digest })
    }
}

/// The summaries that one answer shows. Without any stored, it costs one failed attempt to open their file.
pub struct Summaries {
    pub(crate) shelf: Shelf,
    notice: Option<String>,
    files: RefCell<FxHashMap<String, FxHashMap<NodeId, ModelSummary>>>,
}

impl Summaries {
    /// Those of the repo at `root`. Any that cannot be read cost a [notice](Summaries::notice), and not the answer.
    pub fn of(root: &Path) -> Self {
        let (shelf, notice) = match Shelf::read(root) {
            Ok(shelf) => (shelf, None),
            Err(error) => (Shelf::default(), Some(format!("The model's summaries are left out: {error}."))),
        };
        Self { shelf, notice, files: RefCell::default() }
    }

    pub fn notice(&self) -> Option<String> {
        self.notice.clone()
    }

    pub fn is_empty(&self) -> bool {
        self.shelf.records.is_empty()
    }

    pub fn of_node(&self, graph: &Graph, node: &Node) -> Result<Option<ModelSummary>> {
        if self.is_empty() {
            return Ok(None);
        }
        let mut files = self.files.borrow_mut();
        if !files.contains_key(&node.path) {
            // A file that has become unreadable since the refresh has no summaries.
            let text = graph.source(&node.path).unwrap_or_default();
            files.insert(node.path.clone(), self.shelf.of_file(&graph.nodes_in_file(&node.path)?, &text));
        }
        Ok(files[&node.path].get(&node.id).cloned())
    }

    pub fn of_community(&self, graph: &Graph, community: CommunityId) -> Result<Option<ModelSummary>> {
        if self.is_empty() {
            return Ok(None);
        }
        let Group { files, digest } = Group::of(graph, community)?;
        Ok(self.shelf.summary(&digest, files.iter().map(|file| Group::id(&file.path))))
    }

    /// Deletes them, unless a deep build is adding to them. Says whether there were any.
    pub fn forget(index: &Index) -> Result<bool> {
        let path = log::path(index.root());
        if path.symlink_metadata().is_err() {
            return Ok(false);
        }
        let _writer = Writer::claim(index)?;
        std::fs::remove_file(&path).map(|()| true).map_err(|cause| graphify_index::Error::Io { path, cause })
    }
}
