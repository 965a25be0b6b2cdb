//! `summaries.jsonl`: one line for each summary, only ever appended to.
//!
//! Summaries were paid for, so this is the user's data and every later release must read it. Each line states its own
//! format, so damage, a kill in mid-write or a line from a later release costs no other line.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

use graphify_index::{Error, Index, OUT_DIR, Result};
use rustix::fs::{Mode, OFlags};
use serde::{Deserialize, Serialize};

use super::subject::Digest;

/// The file's name in `graphify-out/`.
pub const SUMMARIES: &str = "summaries.jsonl";
pub(crate) const FORMAT: u32 = 1;
/// A longer text is dropped and not cut, because a host can mask only the secrets that it sees whole.
pub(crate) const LONGEST_TEXT: usize = 2_000;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) format: u32,
    /// The id in `graph.json` of what it describes, or `community of PATH`.
    pub(crate) id: String,
    pub(crate) path: String,
    /// Of the text that was described.
    pub(crate) digest: Digest,
    pub(crate) model: String,
    /// The version of the instructions.
    pub(crate) prompt: u32,
    /// For a community.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<String>,
    pub(crate) text: String,
}

impl Record {
    fn is_usable(&self) -> bool {
        let mut texts = [&self.text, &self.model].into_iter().chain(&self.name);
        self.format == FORMAT && texts.all(|text| text.len() <= LONGEST_TEXT)
    }
}

pub(crate) fn path(root: &Path) -> PathBuf {
    root.join(OUT_DIR).join(SUMMARIES)
}

/// Gives each usable record to `take`, oldest first, and counts the other lines.
pub(crate) fn read(path: &Path, mut take: impl FnMut(Record)) -> Result<usize> {
    let file = match open(path, OFlags::RDONLY) {
        Err(Error::Io { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => return Ok(0),
        opened => opened?,
    };
    let mut unusable = 0;
    for line in BufReader::new(file).split(b'\n') {
        let line = line.map_err(failed(path))?;
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        match serde_json::from_slice(line).ok().filter(Record::is_usable) {
            Some(record) => take(record),
            None => unusable += usize::from(!line.is_empty()),
        }
    }
    Ok(unusable)
}

/// The right to add summaries, which one process has at a time so that two cannot pay for the same.
pub(crate) struct Writer {
    file: File,
    path: PathBuf,
}

impl Writer {
    /// Fails with [`Error::Busy`] while another process has it.
    pub(crate) fn claim(index: &Index) -> Result<Self> {
        let path = index.create_out_dir()?.join(SUMMARIES);
        let mut file = open(&path, OFlags::RDWR | OFlags::APPEND | OFlags::CREATE)?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::Busy,
            TryLockError::Error(cause) => failed(&path)(cause),
        })?;
        let metadata = file.metadata().map_err(failed(&path))?;
        if metadata.nlink() > 1 {
            return Err(Error::Escapes(path));
        }
        let mut last = [b'\n'];
        file.read_at(&mut last, metadata.len().saturating_sub(1)).map_err(failed(&path))?;
        if last != [b'\n'] {
            file.write_all(b"\n").map_err(failed(&path))?;
        }
        Ok(Self { file, path })
    }

    /// They are on the disk when this returns.
    pub(crate) fn append(&mut self, records: &[Record]) -> Result<()> {
        let mut lines = Vec::new();
        for record in records {
            serde_json::to_writer(&mut lines, record).map_err(|error| failed(&self.path)(error.into()))?;
            lines.push(b'\n');
        }
        self.file.write_all(&lines).and_then(|()| self.file.sync_data()).map_err(failed(&self.path))
    }
}

/// The repo may have planted a link or a pipe under this name.
fn open(path: &Path, access: OFlags) -> Result<File> {
    let flags = access | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    match rustix::fs::open(path, flags, Mode::from_raw_mode(0o666)).map(File::from) {
        Ok(file) if file.metadata().is_ok_and(|metadata| metadata.is_file()) => Ok(file),
        Ok(_) | Err(rustix::io::Errno::LOOP) => Err(Error::Escapes(path.to_owned())),
        Err(errno) => Err(failed(path)(errno.into())),
    }
}

fn failed(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Io { path: path.to_owned(), cause }
}
