//! Compares the walk's listing with what the database recorded, to find the files whose content changed.

use graphify_resolve::{FileId, ReadKey};
use graphify_store::{Digest, Record, Records, Stamp, Store};
use rustc_hash::FxHashSet;

use super::source::{Skip, Tree};
use super::walk::Entry;
use crate::installed::Recheck;
use crate::workers::Workers;
use crate::{BuildOptions, Phase, Result};

/// What an entry holds now.
pub(crate) struct Content {
    pub bytes: std::result::Result<Vec<u8>, Skip>,
    /// Of the bytes, or of the reason why there are none.
    pub digest: Digest,
    /// The stamp that may vouch for the digest. A failed read has none, so that it is tried again.
    pub stamp: Option<Stamp>,
}

impl Content {
    pub(crate) fn read(tree: &Tree, entry: &Entry) -> Self {
        let bytes = entry.dialect.clone().and_then(|_| tree.bytes(&entry.path));
        let (digest, stamp) = match &bytes {
            Ok(bytes) => (blake3::hash(bytes).into(), entry.stamp),
            Err(skip) => (blake3::derive_key("skipped", skip.to_string().as_bytes()), None),
        };
        Self { bytes, digest, stamp }
    }
}

/// An entry that is new or has changed.
pub(crate) struct Pending<'a> {
    pub id: FileId,
    pub entry: &'a Entry,
    pub before: Option<Record>,
}

/// The difference between the tree and the database.
#[derive(Default)]
pub(crate) struct Survey<'a> {
    /// The indexed files whose content is as recorded.
    pub unchanged: Vec<(FileId, &'a str)>,
    /// Unchanged files with a new stamp, which saves hashing them next time.
    pub restamped: Vec<(FileId, Stamp)>,
    /// In path order.
    pub pending: Vec<Pending<'a>>,
    /// In path order.
    pub removed: Vec<(String, Record)>,
    pub installed: Recheck,
    /// About what the repos of a set see of each other.
    pub relinked: Vec<ReadKey>,
}

impl<'a> Survey<'a> {
    pub(crate) fn take(
        entries: &'a [Entry],
        records: &Records,
        tree: &Tree,
        workers: &Workers,
        options: &BuildOptions,
    ) -> Result<Self> {
        let _span = tracing::info_span!("survey").entered();
        let mut survey = Self::default();
        // The ids of files that go now stay taken, since other files' edges still point at them.
        let taken: FxHashSet<u32> = records.values().map(|record| record.id.0).collect();
        let mut free = 0;
        let mut suspects = Vec::new();
        for entry in entries {
            match records.get(&entry.path) {
                Some(record) if entry.marks != record.marks => {
                    survey.pending.push(Pending { id: record.id, entry, before: Some(*record) });
                }
                Some(record) if entry.stamp.is_some() && entry.stamp == record.stamp => survey.keep(entry, record),
                Some(record) => suspects.push((entry, record)),
                None => {
                    while taken.contains(&free) {
                        free += 1;
                    }
                    survey.pending.push(Pending { id: FileId(free), entry, before: None });
                    free += 1;
                }
            }
        }

        let hash = |(entry, _): &(&Entry, _)| {
            let content = Content::read(tree, entry);
            (content.digest, content.stamp)
        };
        workers.pipe(&suspects, hash, |&(entry, record), (digest, stamp), done| {
            if digest == record.digest {
                survey.keep(entry, record);
                survey.restamped.extend(stamp.map(|stamp| (record.id, stamp)));
            } else {
                survey.pending.push(Pending { id: record.id, entry, before: Some(*record) });
            }
            options.checkpoint(Phase::Scanning, done, suspects.len())
        })?;
        survey.pending.sort_unstable_by(|a, b| a.entry.path.cmp(&b.entry.path));

        let is_gone = |path: &String| entries.binary_search_by(|entry| entry.path.cmp(path)).is_err();
        let gone = records.iter().filter(|(path, _)| is_gone(path));
        survey.removed = gone.map(|(path, record)| (path.clone(), *record)).collect();
        survey.removed.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(survey)
    }

    /// How many entries are new, changed or gone. An install counts as one.
    pub(crate) fn differences(&self) -> usize {
        self.pending.len() + self.removed.len() + usize::from(!self.outdated_reads().is_empty())
    }

    /// The questions about anything but the entries that have another answer now.
    pub(crate) fn outdated_reads(&self) -> Vec<ReadKey> {
        let probes = self.installed.changed.iter().map(|record| record.probe.key(&record.path));
        probes.chain(self.relinked.iter().copied()).collect()
    }

    pub(crate) fn has_new_stamps(&self) -> bool {
        !self.restamped.is_empty() || !self.installed.restamped.is_empty()
    }

    pub(crate) fn store_stamps(&self, store: &Store) -> Result<()> {
        store.set_stamps(&self.restamped)?;
        self.installed.restamped.iter().try_for_each(|record| store.restamp_probe(record))
    }

    fn keep(&mut self, entry: &'a Entry, record: &Record) {
        if record.indexed {
            self.unchanged.push((record.id, &entry.path));
        }
    }
}
