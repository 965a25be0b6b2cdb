//! `graphify-out/`: the only place that is written to, and the lock on it.
//!
//! The repo may have planted anything here. So the folder must be a real one, a file is opened only if it is a regular
//! one, and new content is made under a fresh name and renamed into place, which replaces a link and does not follow it.

use std::fs::{self, File, Metadata, Permissions, TryLockError};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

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

/// The right to write an index, held until it is dropped or the process ends.
///
/// Its file holds a seal: the database's stamp as the last writer left it. While that fits, nothing else has written
/// to the database, and a build need not look for damage.
pub struct WriterLock(File);

impl WriterLock {
    pub fn is_sealed(&self, database: Stamp) -> bool {
        let mut seal = [0; 8];
        self.0.read_exact_at(&mut seal, 0).is_ok() && seal == database.0.to_le_bytes()
    }

    pub fn seal(&self, database: Stamp) {
        // A missing seal costs the next build one check.
        let _ = self.0.write_all_at(&database.0.to_le_bytes(), 0);
    }
}

impl Drop for WriterLock {
    /// Closing the file would not do: a child that another thread is starting shares it until the child runs.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

impl OutDir {
    pub fn of(root: &Path) -> Result<Self> {
        let path = root.join(OUT_DIR);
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
        let draft = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(&self.0);
        let written = draft.and_then(|mut draft| {
            draft.write_all(IGNORE_ALL.as_bytes())?;
            Ok(draft.persist_noclobber(&ignore).map(drop)?)
        });
        match written {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
            written => written.map_err(Error::at(&ignore)),
        }
    }

    pub fn lock(&self, wait: Duration) -> Result<WriterLock> {
        self.create()?;
        let path = self.join(LOCK);
        self.has_lock_file()?;
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = file.map_err(Error::at(&path))?;
        let start = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => {
                    // The writer that we waited for may have been forgetting the index, lock file and all.
                    let held = file.metadata().map_err(Error::at(&path))?;
                    return if held.nlink() > 0 { Ok(WriterLock(file)) } else { self.lock(wait) };
                }
                Err(TryLockError::Error(error)) => return Err(Error::at(&path)(error)),
                Err(TryLockError::WouldBlock) if start.elapsed() >= wait.max(LEAST_LOCK_WAIT) => {
                    return Err(Error::Busy);
                }
                Err(TryLockError::WouldBlock) => sleep(Duration::from_millis(2)),
            }
        }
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
        let (path, mut start) = (self.join(name), Vec::new());
        if self.metadata(name)?.is_some_and(|metadata| metadata.is_file()) {
            let read = File::open(&path).and_then(|file| file.take(text.len() as u64).read_to_end(&mut start));
            read.map_err(Error::at(&path))?;
        }
        Ok(start == text.as_bytes())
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
