//! Packages that are installed inside the repo's folder, which are read for their types and get no nodes.
//!
//! A file is first resolved as if nothing were installed, which is also when frameworks are asked. Only the sites that
//! this leaves in doubt, and that name something which the repo defines, are tried again, by an evaluator that may read installed files. So an install never costs an
//! edge, and a package is read only if a doubt leads into it. In `summon(Kite).launch()`, the first pass knows that
//! `summon` is a library's, and the second reads its declaration and finds `Kite.launch`.

use crate::incremental::reads::ReadKey;
use crate::{FileId, Files, Located, Origin, Unit};
use graphify_facts::{Facts, Name};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::sync::Arc;

/// What can be asked about a path that the graph does not cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Probe {
    /// Is it a file that a front end reads?
    File,
    Folder,
    /// Which names does this folder hold?
    Listing,
    /// For `app/pyvenv.cfg`: which folders in `app` hold a `pyvenv.cfg`?
    Marker,
}

impl Probe {
    /// Every probe, at the index of its discriminant.
    pub const ALL: &[Self] = &[Self::File, Self::Folder, Self::Listing, Self::Marker];

    /// The key under which whoever asks this of `path` is recorded.
    pub fn key(self, path: &str) -> ReadKey {
        ReadKey::in_file(Name::of(path), Name::fixed("<probe>").child(Name(self as u64)))
    }
}

/// The answer to a [`Probe`].
#[derive(Clone, Debug)]
pub enum Probed {
    Nothing,
    File(FileId),
    /// Sorted.
    Names(Arc<[String]>),
}

/// The part of a repo's folder that the graph does not cover.
pub trait InstalledFiles: Sync {
    /// The ids that it gives out start at [`FileId::FIRST_INSTALLED`].
    fn probe(&self, probe: Probe, path: &str) -> Probed;

    /// With links resolved.
    fn installed_path(&self, file: FileId) -> &str;

    fn installed_facts(&self, file: FileId) -> Option<Arc<Facts>>;
}

/// Where a language's package manager puts things.
pub trait InstalledRules {
    /// Whether anything is installed for the source file at `from`.
    fn is_present(&self, files: Files<'_>, from: &str) -> bool;

    /// The installed file that `specifier` means in the file at `from`, which may be an installed one.
    fn module(&self, _files: Files<'_>, _from: &str, _specifier: &str) -> Option<Located> {
        None
    }

    /// The shared namespaces that `unit` may look into, each with a path at which its members are installed.
    fn places<'a>(&self, _files: Files<'a>, _unit: &'a Unit<'a>) -> Vec<(Name, String)> {
        Vec::new()
    }

    /// The files at one of those places that may publish `name`.
    fn publishers(&self, _files: Files<'_>, _place: &str, _name: Name) -> Vec<FileId> {
        Vec::new()
    }
}

/// What one evaluator has come across of the installed packages. They publish nothing to the workspace, so this is
/// how their shared namespaces are found.
#[derive(Default)]
pub(crate) struct Shelf {
    read: RefCell<Vec<(FileId, Arc<Facts>)>>,
    /// By key: how many of the files that were read have been searched for it, and those that publish it.
    searched: RefCell<FxHashMap<Name, (usize, Vec<FileId>)>>,
    places: RefCell<FxHashMap<Name, Vec<Place>>>,
}

type Place = (&'static dyn InstalledRules, String);

impl<'a> Files<'a> {
    fn probe(&self, probe: Probe, path: &str) -> Probed {
        self.reads.record(probe.key(path));
        self.workspace.installed().map_or(Probed::Nothing, |installed| installed.probe(probe, path))
    }

    /// An installed file. One that the graph covers, as it does a committed `vendor/`, is source instead.
    pub fn installed_file(&self, path: &str) -> Option<FileId> {
        match self.file(path).is_none().then(|| self.probe(Probe::File, path))? {
            Probed::File(file) => Some(file),
            _ => None,
        }
    }

    pub fn has_folder(&self, path: &str) -> bool {
        matches!(self.probe(Probe::Folder, path), Probed::Names(_))
    }

    /// The names in a folder, sorted.
    pub fn listing(&self, folder: &str) -> Arc<[String]> {
        self.names(Probe::Listing, folder)
    }

    /// See [`Probe::Marker`].
    pub fn marked_folders(&self, path: &str) -> Arc<[String]> {
        self.names(Probe::Marker, path)
    }

    fn names(&self, probe: Probe, path: &str) -> Arc<[String]> {
        match self.probe(probe, path) {
            Probed::Names(names) => names,
            _ => Arc::default(),
        }
    }

    /// Whether an edge could end at something of this name.
    pub(crate) fn defines(&self, name: Name) -> bool {
        self.reads.record(ReadKey::defined(name));
        self.workspace.defines(name)
    }

    /// Takes note of a unit that the evaluator has just read.
    pub(crate) fn shelve(self, unit: &'a Unit<'a>) {
        let (Some(shelf), Some(file), Some(rules)) = (self.shelf, unit.file, unit.rules.installed()) else { return };
        if unit.origin == Origin::Dependency {
            let facts = self.workspace.installed().and_then(|installed| installed.installed_facts(file));
            shelf.read.borrow_mut().extend(facts.map(|facts| (file, facts)));
        }
        for (namespace, place) in rules.places(self, unit) {
            let mut places = shelf.places.borrow_mut();
            let known = places.entry(namespace).or_default();
            if known.iter().all(|(_, other)| *other != place) {
                known.push((rules, place));
            }
        }
    }

    /// Adds the installed files that may publish `name` in `namespace` to the repo's own.
    pub(crate) fn add_installed_publishers(&self, namespace: Name, name: Name, files: &mut Vec<FileId>) {
        let Some(shelf) = self.shelf else { return };
        if files.is_empty() {
            for (rules, place) in shelf.places.borrow().get(&namespace).into_iter().flatten() {
                files.extend(rules.publishers(*self, place, name));
            }
        }
        let key = namespace.child(name);
        let (read, mut searched) = (shelf.read.borrow(), shelf.searched.borrow_mut());
        let (done, publishers) = searched.entry(key).or_default();
        let unsearched = &read[std::mem::replace(done, read.len())..];
        publishers.extend(unsearched.iter().filter(|(_, facts)| !facts.shared(key).is_empty()).map(|&(file, _)| file));
        for &file in publishers.iter() {
            files.extend((!files.contains(&file)).then_some(file));
        }
    }
}

/// Where an import leads when installed packages count. `in_repo` is where it leads when they do not.
pub(crate) fn locate(files: Files<'_>, from: &Unit<'_>, specifier: &str, in_repo: Located) -> Located {
    let installed = || from.rules.installed()?.module(files, from.path, specifier);
    match (from.origin, in_repo) {
        (_, Located::Library) => Located::Library,
        (Origin::Dependency, stubbed @ Located::Namespace(_)) => installed().unwrap_or(stubbed),
        // A package never imports the repo's namesake of what it needs.
        (Origin::Dependency, _) => installed().unwrap_or(Located::External),
        (_, outside @ (Located::External | Located::Missing)) => installed().unwrap_or(outside),
        (_, source) => source,
    }
}
