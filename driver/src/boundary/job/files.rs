//! A job's files in `graphify-out/`: its locks, its status, and the request that it stop.
//!
//! A job is alive exactly while its lock is held, so a killed one leaves nothing to clean up, and no process id is
//! ever trusted. The repo may have planted any of these names, so none is followed if it is a link.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use graphify_api::boundary::Progress;
use graphify_api::{BuildRequest, Reply};
use graphify_index::Index;
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use serde::{Deserialize, Serialize};

const LOCK: &str = "lock";
/// Held while a job that has ended goes on to index words. No call waits for that, except to stop it.
const WARMING: &str = "warming";
const STATUS: &str = "json";
const STATUS_DRAFT: &str = "json.tmp";
const STOP: &str = "stop";
const STATUS_BYTES: u64 = 4 << 20;

#[derive(Serialize, Deserialize)]
pub struct Status {
    /// Every file is parsed again.
    pub full: bool,
    /// A caller is still owed the result.
    pub awaited: bool,
    /// Why the job before this one failed, if nobody had been told.
    pub earlier_failure: Option<String>,
    pub stage: Stage,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Running(Progress),
    Built(Box<Reply>),
    Failed(String),
    /// Its switch went off, or its graph was to be forgotten.
    Stopped,
}

/// Each lane has one job at a time, so an hour's deep build holds up no ordinary one.
#[derive(Clone, Copy)]
pub enum Lane {
    Build,
    Deep,
    /// A deep build's dry run.
    Estimate,
    /// The embedding model's download.
    Install,
}

impl Lane {
    pub const OF_A_TREE: [Self; 3] = [Self::Build, Self::Deep, Self::Estimate];

    pub fn of(request: &BuildRequest) -> Self {
        match (request.deep, request.dry_run) {
            (false, _) => Self::Build,
            (true, false) => Self::Deep,
            (true, true) => Self::Estimate,
        }
    }

    pub fn file_names(self) -> [String; 5] {
        [WARMING, STATUS, STATUS_DRAFT, STOP, LOCK].map(|ending| self.file_name(ending))
    }

    fn file_name(self, ending: &str) -> String {
        let stem = match self {
            Self::Build => "job",
            Self::Deep => "job.deep",
            Self::Estimate => "job.estimate",
            Self::Install => "job.install",
        };
        format!("{stem}.{ending}")
    }
}

pub struct JobFiles {
    directory: PathBuf,
    lane: Lane,
}

impl JobFiles {
    pub fn at(directory: &Path, lane: Lane) -> Self {
        Self { directory: directory.to_owned(), lane }
    }

    pub fn create(index: &Index, lane: Lane) -> Result<Self> {
        Ok(Self::at(&index.create_out_dir()?, lane))
    }

    /// Writes nothing.
    pub fn existing(index: &Index, lane: Lane) -> Option<Self> {
        let directory = index.out_dir().ok()?.path().to_owned();
        directory.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()).then_some(Self { directory, lane })
    }

    fn path(&self, ending: &str) -> PathBuf {
        self.directory.join(self.lane.file_name(ending))
    }

    pub fn is_running(&self) -> Result<bool> {
        self.is_held(LOCK)
    }

    pub fn is_warming(&self) -> Result<bool> {
        self.is_held(WARMING)
    }

    /// The right to index words in the background, unless an earlier job still has it.
    pub fn claim_warming(&self) -> Result<Option<File>> {
        let lock = open_plain(&self.path(WARMING), OFlags::RDWR | OFlags::CREATE)?;
        Ok(granted(lock.try_lock())?.then_some(lock))
    }

    fn is_held(&self, lock: &str) -> Result<bool> {
        let path = self.path(lock);
        if !path.exists() {
            return Ok(false);
        }
        Ok(!granted(open_plain(&path, OFlags::RDONLY)?.try_lock_shared())?)
    }

    /// The lock, unless a job holds it. Only its holder may start a job or write the status.
    pub fn claim(&self) -> Result<Option<File>> {
        let lock = open_plain(&self.path(LOCK), OFlags::RDWR | OFlags::CREATE)?;
        while !granted(lock.try_lock())? {
            // Another call's `is_running` also keeps us out, but only for an instant.
            if self.is_running()? {
                return Ok(None);
            }
        }
        Ok(Some(lock))
    }

    /// A status that cannot be read counts as none, and the next job replaces it.
    pub fn status(&self) -> Option<Status> {
        let file = open_plain(&self.path(STATUS), OFlags::RDONLY).ok()?;
        serde_json::from_reader(BufReader::new(file.take(STATUS_BYTES))).ok()
    }

    pub fn remove_status(&self) -> Result<()> {
        remove(&self.path(STATUS))
    }

    pub fn status_time(&self) -> Option<SystemTime> {
        self.path(STATUS).symlink_metadata().and_then(|metadata| metadata.modified()).ok()
    }

    pub fn write_status(&self, status: &Status) -> Result<()> {
        let (draft, path) = (self.path(STATUS_DRAFT), self.path(STATUS));
        remove(&draft)?;
        let text = serde_json::to_vec(status)?;
        let written = File::create_new(&draft).and_then(|mut file| file.write_all(&text));
        written.and_then(|()| fs::rename(&draft, &path)).with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn request_stop(&self) -> Result<()> {
        open_plain(&self.path(STOP), OFlags::WRONLY | OFlags::CREATE).map(drop)
    }

    pub fn withdraw_stop(&self) -> Result<()> {
        remove(&self.path(STOP))
    }

    /// A job whose lock file has been deleted can no longer be found and stopped, so that ends it too.
    pub fn stop_requested(&self) -> bool {
        self.path(STOP).exists() || !self.path(LOCK).exists()
    }
}

/// Opens a regular file that the repo may have planted, and nothing else of that name.
pub fn open_plain(path: &Path, access: OFlags) -> Result<File> {
    // Without NONBLOCK, opening a planted pipe would wait for ever.
    let flags = access | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let opened = rustix::fs::open(path, flags, Mode::from_raw_mode(0o666));
    let file = File::from(match opened {
        Err(Errno::LOOP) => bail!("{} is a link; remove it", path.display()),
        Err(cause @ (Errno::ACCESS | Errno::PERM | Errno::ROFS)) => {
            bail!("cannot open {} ({cause}); the host's user must be allowed to write to that folder", path.display())
        }
        opened => opened.with_context(|| format!("cannot open {}", path.display()))?,
    });
    if !file.metadata()?.is_file() {
        bail!("{} is not a regular file; remove it", path.display());
    }
    Ok(file)
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.with_context(|| format!("cannot remove {}", path.display())),
    }
}

fn granted(attempt: Result<(), TryLockError>) -> Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error).context("cannot lock a job's file"),
    }
}
