//! `graph.seal`: the database's stamps as its last writer left them. While they fit, nothing else has written to it.
//!
//! A writer locks the seal from before its commit until it has sealed again, and a reader while it compares. So a
//! reader never mistakes a commit for damage. A writer that is killed in between leaves a broken seal, and the graph is
//! built again: `kill -9` cannot be told from `dd`.

use std::fs::{File, TryLockError};
use std::os::unix::fs::FileExt;
use std::time::Duration;

use crate::out_dir::{FileLock, wait_for};
use crate::{DATABASE, Error, OutDir, Result, Stamp};

pub const SEAL: &str = "graph.seal";
/// How long either side waits for the other. A reader holds the seal for a moment, and a writer for one commit.
const PATIENCE: Duration = Duration::from_secs(5);

/// What has happened to the database since it was sealed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Condition {
    Intact,
    /// Copied or given other permissions, or else written by something that hid the time of its write.
    Handled,
    Written,
}

pub(crate) struct Seal<'a> {
    out: &'a OutDir,
    file: FileLock,
}

impl<'a> Seal<'a> {
    pub(crate) fn to_read(out: &'a OutDir) -> Result<Self> {
        if !out.metadata(SEAL)?.is_some_and(|found| found.is_file()) {
            return Err(Error::Unusable("it was made elsewhere, or by another version of graphify".into()));
        }
        Self::hold(out, File::open(out.join(SEAL)), File::try_lock_shared)
    }

    /// Only for the holder of the writer lock.
    pub(crate) fn to_write(out: &'a OutDir) -> Result<Self> {
        if out.metadata(SEAL)?.is_some_and(|found| !found.is_file()) {
            out.remove(SEAL)?;
        }
        let file = File::options().read(true).write(true).create(true).truncate(false).open(out.join(SEAL));
        Self::hold(out, file, File::try_lock)
    }

    fn hold(
        out: &'a OutDir,
        file: std::io::Result<File>,
        try_lock: fn(&File) -> std::result::Result<(), TryLockError>,
    ) -> Result<Self> {
        let path = out.join(SEAL);
        Ok(Self { out, file: wait_for(file.map_err(Error::at(&path))?, &path, try_lock, PATIENCE)? })
    }

    pub(crate) fn condition(&self) -> Result<Condition> {
        let mut sealed = [[0; 8]; 2];
        let is_whole = self.file.0.read_exact_at(sealed.as_flattened_mut(), 0).is_ok();
        Ok(match self.stamps()? {
            now if is_whole && now == sealed => Condition::Intact,
            [_, last_write] if is_whole && last_write == sealed[1] => Condition::Handled,
            _ => Condition::Written,
        })
    }

    pub(crate) fn renew(&self) -> Result<()> {
        self.file.0.write_all_at(self.stamps()?.as_flattened(), 0).map_err(Error::at(&self.out.join(SEAL)))
    }

    fn stamps(&self) -> Result<[[u8; 8]; 2]> {
        let database = self.out.metadata(DATABASE)?.ok_or(Error::NoGraph)?;
        Ok([Stamp::of(&database), Stamp::of_last_write(&database)].map(Stamp::to_bytes))
    }
}
