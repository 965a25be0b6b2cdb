//! A directory that the operator has given to the host. Commands run at its root and file access stays inside it.

use std::io;
use std::path::{Path, PathBuf};

use uuid::Uuid;

use crate::Error;
use crate::state::StateFile;

/// A folder and the id that the plugin knows it by.
#[derive(Clone, Debug)]
pub struct Folder {
    id: String,
    root: PathBuf,
}

impl Folder {
    /// The id is saved, since the plugin keys its switches by it.
    pub(crate) fn open(path: &Path, state: &StateFile) -> Result<Self, Error> {
        let refuse = |reason| Error::Folder { path: path.to_owned(), reason };
        let root = path.canonicalize().map_err(refuse)?;
        if !root.is_dir() {
            return Err(refuse(io::ErrorKind::NotADirectory.into()));
        }
        let name = root.to_str().ok_or_else(|| refuse(io::Error::other("its path is not valid UTF-8")))?;
        let id = state.update(|state| {
            state.folders.entry(name.to_owned()).or_insert_with(|| Uuid::new_v4().to_string()).clone()
        })?;
        Ok(Self { id, root })
    }

    /// The same for the same directory, for as long as the data directory lasts.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The directory, with links resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Each folder here holds one project, to which its workers belong.
    pub fn project_id(&self) -> String {
        format!("project-{}", self.id)
    }
}
