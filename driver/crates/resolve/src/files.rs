//! Questions about which files exist and what configures them.

use crate::incremental::reads::{ReadKey, Reads, SETTINGS};
use crate::installed::Shelf;
use crate::{FileId, InstalledFiles, Origin, Repos, SiblingPackage, Workspace};
use graphify_facts::{Facts, Name};
use std::sync::Arc;
use typed_arena::Arena;

/// Where an import leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Located {
    File(FileId),
    /// All that a glob matches, or one file for each platform.
    Files(Box<[FileId]>),
    Namespace(Name),
    /// The language's own library, some of which the stubs describe.
    Library,
    /// Another package.
    External,
    /// It should be in the repo, and is not.
    Missing,
}

/// A workspace that records what it is asked.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub(crate) workspace: &'a dyn Workspace,
    pub(crate) reads: &'a Reads,
    pub(crate) held: &'a Arena<Arc<Facts>>,
    /// In a set of repos, the one for which it is asked.
    viewer: Option<(&'a Repos, usize)>,
    /// There is one where installed packages count.
    pub(crate) shelf: Option<&'a Shelf>,
}

impl<'a> Files<'a> {
    /// The workspace as the file `from` sees it, with nothing installed.
    pub(crate) fn new(
        workspace: &'a dyn Workspace,
        reads: &'a Reads,
        held: &'a Arena<Arc<Facts>>,
        from: FileId,
    ) -> Self {
        let files = Self { workspace, reads, held, viewer: None, shelf: None };
        let viewer = workspace.repos().and_then(|repos| Some((repos, repos.of(files.path(from))?)));
        viewer.inspect(|&(_, repo)| reads.record(Repos::key(repo)));
        Self { viewer, ..files }
    }

    pub fn file(&self, path: &str) -> Option<FileId> {
        self.reads.record(ReadKey::path(Name::of(path)));
        self.workspace.file(path).filter(|_| self.sees(path))
    }

    pub fn path(&self, file: FileId) -> &'a str {
        self.installer_of(file).map_or_else(|| self.workspace.path(file), |installed| installed.installed_path(file))
    }

    pub fn is_repo_root(&self, folder: &str) -> bool {
        self.viewer.map_or(folder.is_empty(), |(repos, repo)| repos.all()[repo].folder == folder)
    }

    /// The packages of an ecosystem that the asking repo takes from its siblings, and then those that they take.
    pub fn sibling_packages(&self, ecosystem: &'static str) -> impl Iterator<Item = &'a SiblingPackage> + use<'a> {
        let seen =
            self.viewer.into_iter().flat_map(|(repos, repo)| [&repos.all()[repo]].into_iter().chain(repos.view(repo)));
        seen.flat_map(|repo| &repo.uses).filter(move |package| package.ecosystem == ecosystem)
    }

    fn sees(&self, path: &str) -> bool {
        self.viewer.is_none_or(|(repos, viewer)| repos.of(path).is_some_and(|repo| repos.sees(viewer, repo)))
    }

    fn seen_publishers(&self, key: Name) -> Vec<FileId> {
        let mut files = self.workspace.publishers(key);
        if self.viewer.is_some() {
            files.retain(|&file| self.sees(self.path(file)));
        }
        files
    }

    fn installer_of(&self, file: FileId) -> Option<&'a dyn InstalledFiles> {
        (file >= FileId::FIRST_INSTALLED).then(|| self.workspace.installed())?
    }

    pub(crate) fn origin(&self, file: FileId) -> Origin {
        if file >= FileId::FIRST_INSTALLED { Origin::Dependency } else { Origin::Source }
    }

    /// See [`Workspace::root_name`]. A graph is made anew when it changes.
    pub fn root_name(&self) -> &'a str {
        self.workspace.root_name()
    }

    /// The files that publish `name` in `namespace`, in the order of their paths.
    pub fn publishers(&self, namespace: Name, name: Name) -> Vec<FileId> {
        let mut files = self.publishers_of(namespace.child(name));
        self.add_installed_publishers(namespace, name, &mut files);
        files
    }

    pub(crate) fn publishers_of(&self, key: Name) -> Vec<FileId> {
        self.reads.record(ReadKey::publishers(key));
        self.seen_publishers(key)
    }

    /// Whether any file is a part of `namespace`.
    pub fn exists(&self, namespace: Name) -> bool {
        let key = namespace.child(Name::EXISTS);
        self.reads.record(ReadKey::any_publisher(key));
        !self.seen_publishers(key).is_empty()
    }

    /// What a configuration file says, if its front end wrote that as a `T`.
    pub fn manifest<T: bitcode::DecodeOwned>(&self, file: FileId) -> Option<T> {
        self.reads.record(ReadKey::in_file(Name::of(self.path(file)), SETTINGS));
        bitcode::decode(&self.facts(file)?.manifest).ok()
    }

    pub(crate) fn facts(&self, file: FileId) -> Option<&'a Facts> {
        let facts = self.installer_of(file).map_or_else(|| self.workspace.facts(file), |it| it.installed_facts(file));
        let held: &'a Arc<Facts> = self.held.alloc(facts?);
        Some(held)
    }
}
