//! What outlives the process: the plugin's store and settings, folder ids and the server's token.
//!
//! It is one small JSON file, read afresh for each use, so that a running server obeys a switch set from another
//! terminal. Writers take a file lock and rename the new file into place.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tempfile::NamedTempFile;

use crate::Error;

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct State {
    /// Ids by path.
    pub folders: BTreeMap<String, String>,
    pub settings: BTreeMap<String, Value>,
    /// Records by collection, then key.
    pub store: BTreeMap<String, BTreeMap<String, Value>>,
    pub token: Option<String>,
}

pub(crate) struct StateFile {
    directory: PathBuf,
    path: PathBuf,
}

impl StateFile {
    pub fn new(directory: &Path) -> Self {
        Self { directory: directory.to_owned(), path: directory.join("state.json") }
    }

    pub fn read(&self) -> Result<State, Error> {
        match fs::read(&self.path) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|reason| self.error(reason.into())),
            Err(reason) if reason.kind() == io::ErrorKind::NotFound => Ok(State::default()),
            Err(reason) => Err(self.error(reason)),
        }
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> Result<T, Error> {
        let _lock = self.lock().map_err(|reason| self.error(reason))?;
        let before = self.read()?;
        let mut state = before.clone();
        let outcome = change(&mut state);
        if state != before {
            self.write(&state).map_err(|reason| self.error(reason))?;
        }
        Ok(outcome)
    }

    fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.directory)?;
        let file = File::create(self.directory.join("state.lock"))?;
        file.lock()?;
        Ok(file)
    }

    fn write(&self, state: &State) -> io::Result<()> {
        // Only its owner can read a temporary file, which suits a file that holds the token.
        let mut file = NamedTempFile::new_in(&self.directory)?;
        file.write_all(&serde_json::to_vec_pretty(state)?)?;
        file.persist(&self.path)?;
        Ok(())
    }

    fn error(&self, reason: io::Error) -> Error {
        Error::State { path: self.path.clone(), reason }
    }
}
