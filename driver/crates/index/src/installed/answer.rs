//! What the folder says to one probe.

use std::time::SystemTime;

use graphify_resolve::Probe;
use graphify_store::{Digest, Stamp};

use crate::scan::source::Tree;

/// A larger file is generated, and would cost more than all that it could tell.
const MAX_BYTES: usize = 4 << 20;

pub(super) enum Answer {
    Nothing,
    File { real_path: String, bytes: Vec<u8> },
    Names(Vec<String>),
}

impl Answer {
    pub(super) fn of(tree: &Tree, probe: Probe, path: &str) -> Self {
        let found = match probe {
            Probe::File => Self::file(tree, path),
            Probe::Folder => tree.is_folder(path).then(|| Self::Names(Vec::new())),
            Probe::Listing => Some(Self::Names(tree.names_in(path))),
            Probe::Marker => Some(Self::Names(marked_folders(tree, path))),
        };
        found.unwrap_or(Self::Nothing)
    }

    fn file(tree: &Tree, path: &str) -> Option<Self> {
        let real_path = tree.real_path(path)?;
        // A package that is linked to the repo's own source is no dependency.
        let is_installed = real_path == path || real_path.split('/').any(graphify_languages::holds_packages);
        let bytes = is_installed.then(|| tree.bytes(&real_path))?.ok().filter(|bytes| bytes.len() <= MAX_BYTES)?;
        Some(Self::File { real_path, bytes })
    }

    pub(super) fn digest(&self) -> Digest {
        let mut hasher = blake3::Hasher::new();
        match self {
            Self::Nothing => return Digest::default(),
            Self::File { real_path, bytes } => hasher.update(real_path.as_bytes()).update(b"\0").update(bytes),
            Self::Names(names) => hasher.update(names.join("/").as_bytes()),
        };
        hasher.finalize().into()
    }
}

fn marked_folders(tree: &Tree, path: &str) -> Vec<String> {
    let (folder, marker) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let mut names = tree.folders_in(folder);
    names.retain(|name| tree.has(&format!("{folder}{name}/{marker}")));
    names
}

/// What vouches for an answer without reading it. Take it first, so that a write in between shows.
pub(super) fn stamp(tree: &Tree, probe: Probe, path: &str) -> Option<Stamp> {
    let now = SystemTime::now();
    let metadata = matches!(probe, Probe::File | Probe::Listing).then(|| tree.root().join(path).metadata())?.ok()?;
    Stamp::settled(&metadata, now)
}
