//! Answers the resolver's probes during one update or one query, each of them once.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use graphify_facts::Facts;
use graphify_resolve::{FileId, Probe, Probed};
use graphify_store::{Digest, ProbeRecord, Store};
use rustc_hash::FxHashMap;

use super::answer::{self, Answer};
use crate::Result;
use crate::scan::source::{Decoded, Tree};

/// How many installed files one update can read. A large application reaches a few thousand.
const MAX_FILES: usize = 1 << 16;

type Asked = Arc<OnceLock<(ProbeRecord, Probed)>>;

pub(crate) struct Reader<'a> {
    tree: &'a Tree,
    asked: Mutex<FxHashMap<(Probe, String), Asked>>,
    /// Each file's place in `files`, by its real path. Several links may lead to one file.
    places: Mutex<FxHashMap<String, usize>>,
    /// It never grows, so that paths can be lent out while other threads add files.
    files: OnceLock<Box<[OnceLock<Box<Installed>>]>>,
}

struct Installed {
    path: String,
    digest: Digest,
    /// `None` if it cannot be parsed.
    facts: Option<Arc<Facts>>,
    was_stored: bool,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(tree: &'a Tree) -> Self {
        Self { tree, asked: Mutex::default(), places: Mutex::default(), files: OnceLock::new() }
    }

    /// `stored` gives the encoded facts that an earlier update kept under a digest.
    pub(crate) fn probe(&self, probe: Probe, path: &str, stored: impl Fn(&Digest) -> Option<Vec<u8>>) -> Probed {
        let mut asked = self.asked.lock().unwrap_or_else(PoisonError::into_inner);
        let once = Arc::clone(asked.entry((probe, path.to_owned())).or_default());
        drop(asked);
        let (_, probed) = once.get_or_init(|| {
            let stamp = answer::stamp(self.tree, probe, path);
            let answer = Answer::of(self.tree, probe, path);
            let digest = answer.digest();
            let probed = match answer {
                Answer::Nothing => None,
                Answer::Names(names) => Some(Probed::Names(names.into())),
                Answer::File { real_path, bytes } => self.add(real_path, &bytes, digest, stored).map(Probed::File),
            };
            (ProbeRecord { probe, path: path.to_owned(), stamp, digest }, probed.unwrap_or(Probed::Nothing))
        });
        probed.clone()
    }

    pub(crate) fn path(&self, file: FileId) -> &str {
        self.file(file).map_or("", |file| &file.path)
    }

    pub(crate) fn facts(&self, file: FileId) -> Option<Arc<Facts>> {
        self.file(file)?.facts.clone()
    }

    /// Stores every probe, and the facts that were parsed for them.
    pub(crate) fn save(&self, store: &Store) -> Result<()> {
        let asked = self.asked.lock().unwrap_or_else(PoisonError::into_inner);
        for (record, _) in asked.values().filter_map(|once| once.get()) {
            store.add_probe(record)?;
        }
        for file in self.files.get().into_iter().flatten().filter_map(OnceLock::get) {
            if let Some(facts) = file.facts.as_ref().filter(|_| !file.was_stored) {
                store.add_installed_facts(&file.digest, &facts.to_bytes())?;
            }
        }
        Ok(())
    }

    fn file(&self, file: FileId) -> Option<&Installed> {
        let place = file.0.checked_sub(FileId::FIRST_INSTALLED.0)?;
        self.files.get()?.get(place as usize)?.get().map(Box::as_ref)
    }

    fn add(
        &self,
        path: String,
        bytes: &[u8],
        digest: Digest,
        stored: impl Fn(&Digest) -> Option<Vec<u8>>,
    ) -> Option<FileId> {
        let mut places = self.places.lock().unwrap_or_else(PoisonError::into_inner);
        let next = places.len();
        let place = *places.entry(path.clone()).or_insert(next);
        drop(places);
        let files = self.files.get_or_init(|| (0..MAX_FILES).map(|_| OnceLock::new()).collect());
        let file = files.get(place)?.get_or_init(|| {
            let kept = stored(&digest).and_then(|encoded| Facts::from_bytes(&encoded).ok());
            let was_stored = kept.is_some();
            let facts = kept.or_else(|| parse(&path, bytes)).map(Arc::new);
            Box::new(Installed { path, digest, facts, was_stored })
        });
        file.facts.as_ref().map(|_| FileId(FileId::FIRST_INSTALLED.0 + place as u32))
    }
}

fn parse(path: &str, bytes: &[u8]) -> Option<Facts> {
    let source = Decoded::from(bytes).into_source().ok()?;
    catch_unwind(AssertUnwindSafe(|| graphify_languages::read_installed(path, &source.text))).ok()?
}
