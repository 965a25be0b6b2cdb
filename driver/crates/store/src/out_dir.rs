//! `graphify-out/`: the only place that is written to, and the lock on it.
//!
//! The repo may have planted anything here. So the folder must be a real one, a file is opened only if it is a regular
//! one, and new content is made under a fresh name and renamed into place, which replaces a link and does not follow it.

use std::fs::{self, File, Metadata, Permissions, TryLockError};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use crate::{Error, Result, Stamp};

/// The folder in a repo that holds its index.
pub const OUT_DIR: &str = "graphify-out";
/// The node-link export's name in [`OUT_DIR`].
pub const GRAPH_JSON: &str = "graph.json";
/// The report's name in [`OUT_DIR`].
pub const REPORT: &str = "GRAPH_REPORT.md";
pub const LOCK: &str = "graph.lock";
pub const IGNORE_FILE: &str = ".gitignore";
pub const IGNORE_ALL: &str = "*\n";
/// Long enough to outlast another process's [`OutDir::is_locked`].
const LEAST_LOCK_WAIT: Duration = Duration::from_millis(10);

pub struct OutDir(PathBuf);

/// A lock that is held until it is dropped or the process ends.
pub struct FileLock(pub(crate) File);

impl Drop for FileLock {
    /// Closing the file would not do: a child that another thread is starting shares it until the child runs.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// Locks `file`, or fails with [`Error::Busy`] after `patience`.
pub(crate) fn wait_for(
    file: File,
    path: &Path,
    try_lock: fn(&File) -> std::result::Result<(), TryLockError>,
    patience: Duration,
) -> Result<FileLock> {
    let start = Instant::now();
    loop {
        match try_lock(&file) {
            Ok(()) => return Ok(FileLock(file)),
            Err(TryLockError::Error(error)) => return Err(Error::at(path)(error)),
            Err(TryLockError::WouldBlock) if start.elapsed() >= patience => return Err(Error::Busy),
            Err(TryLockError::WouldBlock) => sleep(Duration::from_millis(2)),
        }
    }
}

impl OutDir {
    pub fn of(root: &Path) -> Result<Self> {
        Self::at(root.join(OUT_DIR))
    }

    /// A folder in this one, for another index.
    pub fn inner(&self, name: &str) -> Result<Self> {
        Self::at(self.join(name))
    }

    fn at(path: PathBuf) -> Result<Self> {
        match look_at(&path)? {
            Some(metadata) if !metadata.is_dir() => Err(Error::Escapes(path)),
            _ => Ok(Self(path)),
        }
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// What has this name, without following a link.
    pub fn metadata(&self, name: &str) -> Result<Option<Metadata>> {
        look_at(&self.join(name))
    }

    pub fn stamp(&self, name: &str) -> Result<Option<Stamp>> {
        Ok(self.metadata(name)?.as_ref().map(Stamp::of))
    }

    pub fn create(&self) -> Result<()> {
        fs::create_dir_all(&self.0).map_err(Error::at(&self.0))?;
        if self.metadata(IGNORE_FILE)?.is_some() {
            return Ok(());
        }
        // One that exists is left alone, so it must never exist empty. No lock is held yet, so the name is a random one.
        let ignore = self.join(IGNORE_FILE);
        let written =
            self.temporary(IGNORE_ALL.as_bytes()).and_then(|draft| Ok(draft.persist_noclobber(&ignore).map(drop)?));
        match written {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
            written => written.map_err(Error::at(&ignore)),
        }
    }

    /// Replaces a small file in one step. It takes no lock, so the last of two writers wins.
    pub fn overwrite(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.join(name);
        self.temporary(bytes).and_then(|draft| Ok(draft.persist(&path).map(drop)?)).map_err(Error::at(&path))
    }

    fn temporary(&self, bytes: &[u8]) -> io::Result<NamedTempFile> {
        let mut draft = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(&self.0)?;
        draft.write_all(bytes)?;
        Ok(draft)
    }

    /// The first `limit` bytes of a regular file, and none of anything else.
    pub fn read(&self, name: &str, limit: u64) -> Result<Vec<u8>> {
        let (path, mut bytes) = (self.join(name), Vec::new());
        if self.metadata(name)?.is_some_and(|metadata| metadata.is_file()) {
            File::open(&path).and_then(|file| file.take(limit).read_to_end(&mut bytes)).map_err(Error::at(&path))?;
        }
        Ok(bytes)
    }

    /// Takes the right to write the index.
    pub fn lock(&self, wait: Duration) -> Result<FileLock> {
        self.create()?;
        let path = self.join(LOCK);
        self.has_lock_file()?;
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let lock = wait_for(file.map_err(Error::at(&path))?, &path, File::try_lock, wait.max(LEAST_LOCK_WAIT))?;
        // The writer that we waited for may have been forgetting the index, lock file and all.
        if lock.0.metadata().map_err(Error::at(&path))?.nlink() > 0 { Ok(lock) } else { self.lock(wait) }
    }

    pub fn is_locked(&self) -> Result<bool> {
        if !self.has_lock_file()? {
            return Ok(false);
        }
        let path = self.join(LOCK);
        match File::open(&path).map_err(Error::at(&path))?.try_lock_shared() {
            Ok(()) => Ok(false),
            Err(TryLockError::WouldBlock) => Ok(true),
            Err(TryLockError::Error(error)) => Err(Error::at(&path)(error)),
        }
    }

    fn has_lock_file(&self) -> Result<bool> {
        match self.metadata(LOCK)? {
            Some(metadata) if !metadata.is_file() => Err(Error::Escapes(self.join(LOCK))),
            found => Ok(found.is_some()),
        }
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        let path = self.join(name);
        match fs::remove_file(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.map_err(Error::at(&path)),
        }
    }

    /// Reserves a temporary name for the next version of a file, clearing what a killed writer left there.
    pub fn draft(&self, name: &str) -> Result<Draft> {
        let temporary = format!("{name}.tmp");
        self.remove(&temporary)?;
        Ok(Draft { path: self.join(&temporary), target: self.join(name) })
    }

    /// Whether this is a regular file that starts with `text`.
    pub fn starts_with(&self, name: &str, text: &str) -> Result<bool> {
        Ok(self.read(name, text.len() as u64)? == text.as_bytes())
    }

    /// Moves a file that does not start with `signature` to an unused name, which it returns.
    pub fn back_up_unless_signed(&self, name: &str, signature: &str) -> Result<Option<String>> {
        let path = self.join(name);
        if self.metadata(name)?.is_none() || self.starts_with(name, signature)? {
            return Ok(None);
        }
        let mut number = 1;
        loop {
            let backup = format!("{name}.backup-{number}");
            if self.metadata(&backup)?.is_none() {
                fs::rename(&path, self.join(&backup)).map_err(Error::at(&path))?;
                return Ok(Some(backup));
            }
            number += 1;
        }
    }
}

/// The next version of a file. It is removed unless it is published.
pub struct Draft {
    path: PathBuf,
    target: PathBuf,
}

impl Draft {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn create(&self) -> Result<BufWriter<File>> {
        Ok(BufWriter::with_capacity(1 << 16, File::create_new(&self.path).map_err(Error::at(&self.path))?))
    }

    pub fn publish(self) -> Result<()> {
        fs::rename(&self.path, &self.target).map_err(Error::at(&self.target))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // After `publish` there is nothing to remove, and a leftover is cleared by the next writer.
        let _ = fs::remove_file(&self.path);
    }
}

fn look_at(path: &Path) -> Result<Option<Metadata>> {
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        found => found.map(Some).map_err(Error::at(path)),
    }
}
