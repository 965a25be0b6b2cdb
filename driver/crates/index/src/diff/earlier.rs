//! The repo as it was before a change, for the resolver: the stored facts, with the changed files' old ones over them.

use std::sync::Arc;

use graphify_facts::{Facts, Name};
use graphify_resolve::{FileId, InstalledFiles, Repos, Stubs, Workspace};
use rustc_hash::FxHashMap;

use super::versions::Versions;

pub(super) struct Earlier<'a> {
    now: &'a dyn Workspace,
    pub changed: FxHashMap<FileId, &'a Versions>,
    paths: FxHashMap<&'a str, &'a Versions>,
    published: FxHashMap<Name, Vec<FileId>>,
}

impl<'a> Earlier<'a> {
    pub(super) fn new(now: &'a dyn Workspace, files: &'a [Versions]) -> Self {
        let mut published = FxHashMap::<Name, Vec<FileId>>::default();
        for file in files {
            for key in file.old_facts.iter().flat_map(|facts| facts.published()) {
                published.entry(key).or_default().push(file.id);
            }
        }
        let changed = files.iter().map(|file| (file.id, file)).collect();
        Self { now, changed, paths: files.iter().map(|file| (file.file.path.as_str(), file)).collect(), published }
    }
}

impl Workspace for Earlier<'_> {
    fn file(&self, path: &str) -> Option<FileId> {
        self.paths.get(path).map_or_else(|| self.now.file(path), |file| file.old_facts.as_ref().map(|_| file.id))
    }

    fn path(&self, file: FileId) -> &str {
        self.changed.get(&file).map_or_else(|| self.now.path(file), |file| &file.file.path)
    }

    fn installed(&self) -> Option<&dyn InstalledFiles> {
        self.now.installed()
    }

    fn repos(&self) -> Option<&Repos> {
        self.now.repos()
    }

    fn root_name(&self) -> &str {
        self.now.root_name()
    }

    fn facts(&self, file: FileId) -> Option<Arc<Facts>> {
        self.changed.get(&file).map_or_else(|| self.now.facts(file), |file| file.old_facts.clone())
    }

    fn stubs(&self, stubs: Stubs) -> Arc<Facts> {
        self.now.stubs(stubs)
    }

    fn publishers(&self, key: Name) -> Vec<FileId> {
        let mut files = self.now.publishers(key);
        files.retain(|file| !self.changed.contains_key(file));
        files.extend(self.published.get(&key).into_iter().flatten());
        files.sort_unstable_by_key(|&file| self.path(file));
        files.dedup();
        files
    }
}
