//! The resolver's view of the repo: facts from the database, read on demand through a bounded cache.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock};

use graphify_facts::{Facts, Name};
use graphify_resolve::{FileId, InstalledFiles, Probe, Probed, Repos, Stubs, Workspace};
use graphify_store::Store;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::installed::{Reader, spellings};
use crate::scan::source::Tree;
use crate::{Error, Result};

/// How many bytes of facts, as they are stored, stay in memory. Decoded, they take a few times as much.
const CACHE_BYTES: usize = 192 << 20;

/// The indexed files and their facts. It shares the connection with the thread that stores results, and so sees the
/// transaction in progress.
pub(crate) struct StoredWorkspace<'a> {
    store: Mutex<&'a mut Store>,
    root_name: &'a str,
    ids: FxHashMap<&'a str, FileId>,
    slots: FxHashMap<FileId, Slot<'a>>,
    cached: Mutex<Cached>,
    publishers: RwLock<FxHashMap<Name, Vec<FileId>>>,
    /// Only in a first load.
    all_published: Option<Published>,
    installed: Reader<'a>,
    /// By name, each with whether the database has it.
    stubs: Mutex<FxHashMap<&'static str, (Arc<Facts>, bool)>>,
    /// Read only if something is installed, and after all parsing.
    defined: OnceLock<FxHashSet<Name>>,
    repos: Option<Repos>,
    /// The resolver cannot be told of a failed read, so it is kept here to fail the update afterwards.
    failure: Mutex<Option<Error>>,
}

/// The files of all keys in one list, and where each key's are.
struct Published {
    files: Vec<FileId>,
    places: FxHashMap<Name, Range<u32>>,
}

struct Slot<'a> {
    path: &'a str,
    facts: Mutex<Option<Arc<Facts>>>,
    /// Set by every read, and cleared when eviction passes over the slot.
    in_use: AtomicBool,
}

/// The files in memory with their sizes, oldest first.
#[derive(Default)]
struct Cached {
    queue: VecDeque<(FileId, usize)>,
    bytes: usize,
}

impl<'a> StoredWorkspace<'a> {
    pub(crate) fn new(store: &'a mut Store, tree: &'a Tree) -> Self {
        let repos = store.repo_set();
        Self {
            installed: Reader::new(tree),
            stubs: Mutex::default(),
            defined: OnceLock::new(),
            repos: repos.as_ref().ok().cloned().flatten(),
            store: Mutex::new(store),
            root_name: tree.package_name(),
            ids: FxHashMap::default(),
            slots: FxHashMap::default(),
            cached: Mutex::default(),
            publishers: RwLock::default(),
            all_published: None,
            failure: Mutex::new(repos.err()),
        }
    }

    pub(crate) fn store(&self) -> MutexGuard<'_, &'a mut Store> {
        lock(&self.store)
    }

    pub(crate) fn add(&mut self, id: FileId, path: &'a str) {
        self.ids.insert(path, id);
        self.slots.insert(id, Slot { path, facts: Mutex::default(), in_use: AtomicBool::new(false) });
    }

    /// Has look-ups answered from `published`, which must be all that the database has.
    pub(crate) fn keep_all_published(&mut self, mut published: Vec<(Name, FileId)>) {
        published.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| self.path(a.1).cmp(self.path(b.1))));
        published.dedup();
        let mut places = FxHashMap::<Name, Range<u32>>::default();
        for (&(key, _), at) in published.iter().zip(0..) {
            places.entry(key).or_insert(at..at).end = at + 1;
        }
        self.all_published = Some(Published { files: published.into_iter().map(|(_, file)| file).collect(), places });
    }

    /// Keeps a file's facts in memory, at the expense of those that were not read lately.
    pub(crate) fn cache(&self, id: FileId, facts: Arc<Facts>, bytes: usize) {
        if self.slots.get(&id).is_none_or(|slot| lock(&slot.facts).replace(facts).is_some()) {
            return;
        }
        let mut cached = lock(&self.cached);
        cached.queue.push_back((id, bytes));
        cached.bytes += bytes;
        while cached.bytes > CACHE_BYTES
            && let Some((oldest, size)) = cached.queue.pop_front()
            && let Some(slot) = self.slots.get(&oldest)
        {
            if slot.in_use.swap(false, Ordering::Relaxed) {
                cached.queue.push_back((oldest, size));
            } else {
                *lock(&slot.facts) = None;
                cached.bytes -= size;
            }
        }
    }

    /// A file's facts as the database has them, and their size there.
    fn load(&self, id: FileId) -> Result<(Facts, usize)> {
        let bytes = self.store().encoded_facts(id)?;
        let facts = Facts::from_bytes(&bytes).map_err(|error| Error::Unusable(error.to_string()))?;
        Ok((facts, bytes.len()))
    }

    /// Stores what was read of the installed packages and the stubs.
    pub(crate) fn save_libraries(&self) -> Result<()> {
        for (name, (facts, _)) in lock(&self.stubs).iter().filter(|(_, (_, is_stored))| !is_stored) {
            self.store().add_stubs(name, &facts.to_bytes())?;
        }
        self.installed.save(&self.store())
    }

    /// Fails if any read on the resolver's behalf has.
    pub(crate) fn check(&self) -> Result<()> {
        lock(&self.failure).take().map_or(Ok(()), Err)
    }

    fn or_remember<T>(&self, read: Result<T>) -> Option<T> {
        read.map_err(|error| *lock(&self.failure) = Some(error)).ok()
    }
}

impl Workspace for StoredWorkspace<'_> {
    fn file(&self, path: &str) -> Option<FileId> {
        self.ids.get(path).copied()
    }

    fn path(&self, file: FileId) -> &str {
        self.slots.get(&file).map_or("", |slot| slot.path)
    }

    fn installed(&self) -> Option<&dyn InstalledFiles> {
        Some(self)
    }

    fn defines(&self, name: Name) -> bool {
        let names = || self.or_remember(self.store().defined_names()).unwrap_or_default();
        self.defined.get_or_init(|| names().iter().flat_map(|name| spellings(name)).collect()).contains(&name)
    }

    fn repos(&self) -> Option<&Repos> {
        self.repos.as_ref()
    }

    fn root_name(&self) -> &str {
        self.root_name
    }

    fn facts(&self, file: FileId) -> Option<Arc<Facts>> {
        let slot = self.slots.get(&file)?;
        slot.in_use.store(true, Ordering::Relaxed);
        if let Some(facts) = &*lock(&slot.facts) {
            return Some(Arc::clone(facts));
        }
        let (facts, bytes) = self.or_remember(self.load(file))?;
        let facts = Arc::new(facts);
        self.cache(file, Arc::clone(&facts), bytes);
        Some(facts)
    }

    fn stubs(&self, stubs: Stubs) -> Arc<Facts> {
        let stored = || Facts::from_bytes(&self.or_remember(self.store().stubs(stubs.name))??).ok();
        let read = || stored().map_or_else(|| ((stubs.parse)(), false), |facts| (Arc::new(facts), true));
        Arc::clone(&lock(&self.stubs).entry(stubs.name).or_insert_with(read).0)
    }

    fn publishers(&self, key: Name) -> Vec<FileId> {
        if let Some(Published { files, places }) = &self.all_published {
            return places.get(&key).map_or_else(Vec::new, |at| files[at.start as usize..at.end as usize].to_vec());
        }
        if let Some(files) = self.publishers.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return files.clone();
        }
        let found = self.store().publishers(key);
        let mut files = self.or_remember(found).unwrap_or_default();
        files.sort_unstable_by_key(|&file| self.path(file));
        self.publishers.write().unwrap_or_else(PoisonError::into_inner).insert(key, files.clone());
        files
    }
}

impl InstalledFiles for StoredWorkspace<'_> {
    fn probe(&self, probe: Probe, path: &str) -> Probed {
        self.installed.probe(probe, path, |digest| self.or_remember(self.store().installed_facts(digest))?)
    }

    fn installed_path(&self, file: FileId) -> &str {
        self.installed.path(file)
    }

    fn installed_facts(&self, file: FileId) -> Option<Arc<Facts>> {
        self.installed.facts(file)
    }
}

/// A panic in the resolver is caught and costs one file, so it must not poison the workspace for the others.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
