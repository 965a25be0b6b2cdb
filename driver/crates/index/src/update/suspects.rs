//! The files that were being read when a writer died, so that the next one does not die of them too.
//!
//! Running out of memory or stack cannot be caught. So each worker notes the file that it starts on, and the notes are
//! removed when the update ends. Those that are left name suspects, not culprits: the process may have been killed from
//! outside. A suspect is therefore read by a process of its own first, and is skipped only if that one dies too.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{PoisonError, RwLock};
use std::thread::sleep;
use std::time::Duration;

use graphify_store::OutDir;
use rustc_hash::FxHashSet;

use crate::scan::survey::Survey;
use crate::{BuildOptions, Error, Phase, Result};

/// Holds the marks of earlier suspects, and then one mark for each worker.
pub(crate) const SUSPECTS: &str = "graph.suspects";
/// The file may have been planted.
const MAX_BYTES: u64 = 1 << 16;

/// Makes a command that calls [`Index::try_file`](crate::Index::try_file) for a repo and a path in it, and that is
/// killed by a signal if it takes too long.
pub type Trial = fn(root: &Path, path: &str) -> io::Result<Command>;

/// Stands for a path, in a fixed size.
type Mark = [u8; 8];

fn mark(path: &str) -> Mark {
    let mut mark = Mark::default();
    blake3::Hasher::new().update(path.as_bytes()).finalize_xof().fill(&mut mark);
    mark
}

/// The record of one update. Only the holder of the writer lock may have one.
pub(crate) struct Suspects<'a> {
    out: &'a OutDir,
    record: File,
    /// What the record began with.
    earlier: FxHashSet<Mark>,
    /// What it is to end with.
    remaining: FxHashSet<Mark>,
    deadly: FxHashSet<Mark>,
    /// Files that each fit in memory may not fit together, so a suspect is worked on alone.
    turn: RwLock<()>,
}

impl<'a> Suspects<'a> {
    pub(crate) fn open(out: &'a OutDir) -> Result<Self> {
        let bytes = out.read(SUSPECTS, MAX_BYTES)?;
        // A worker that never started leaves a hole.
        let marks = bytes.as_chunks().0.iter().copied().filter(|&mark| mark != Mark::default());
        let earlier: FxHashSet<Mark> = marks.collect();
        let record = write(out, &earlier)?;
        Ok(Self { out, record, remaining: earlier.clone(), earlier, deadly: Default::default(), turn: RwLock::new(()) })
    }

    /// Tries each suspect that is about to be parsed.
    pub(crate) fn try_each(
        &mut self,
        survey: &Survey,
        root: &Path,
        trial: Trial,
        options: &BuildOptions,
    ) -> Result<()> {
        if self.earlier.is_empty() {
            return Ok(());
        }
        for path in survey.pending.iter().map(|file| &file.entry.path) {
            if self.earlier.contains(&mark(path)) && dies(trial, root, path, options)? {
                self.deadly.insert(mark(path));
            }
        }
        Ok(())
    }

    pub(crate) fn is_deadly(&self, path: &str) -> bool {
        !self.deadly.is_empty() && self.deadly.contains(&mark(path))
    }

    /// Does a worker's work on one file.
    pub(crate) fn watch<T>(&self, path: &str, work: impl FnOnce() -> T) -> T {
        let mark = mark(path);
        let is_suspect = self.earlier.contains(&mark);
        let _alone = is_suspect.then(|| self.turn.write().unwrap_or_else(PoisonError::into_inner));
        let _with_others = (!is_suspect).then(|| self.turn.read().unwrap_or_else(PoisonError::into_inner));
        let slot = self.earlier.len() + rayon::current_thread_index().unwrap_or(0);
        // A note that cannot be written is no reason to stop a build.
        let _ = self.record.write_all_at(&mark, (slot * size_of::<Mark>()) as u64);
        work()
    }

    /// Clears the files that an update came through. A deadly one stays a suspect, since it is parsed again when it
    /// changes and by every full build.
    pub(crate) fn acquit(mut self, survey: &Survey) {
        if !self.earlier.is_empty() {
            let parsed = survey.pending.iter().map(|file| file.entry.path.as_str());
            let removed = survey.removed.iter().map(|(path, _)| path.as_str());
            for cleared in parsed.chain(removed).map(mark).filter(|mark| !self.deadly.contains(mark)) {
                self.remaining.remove(&cleared);
            }
        }
    }
}

impl Drop for Suspects<'_> {
    fn drop(&mut self) {
        // Marks that are left behind cost the next writer a few trials.
        let _ = if self.remaining.is_empty() {
            self.out.remove(SUSPECTS)
        } else {
            write(self.out, &self.remaining).map(drop)
        };
    }
}

fn write(out: &OutDir, marks: &FxHashSet<Mark>) -> Result<File> {
    let draft = out.draft(SUSPECTS)?;
    let mut file = File::create_new(draft.path()).map_err(Error::at(draft.path()))?;
    file.write_all(Vec::from_iter(marks.iter().copied()).as_flattened()).map_err(Error::at(draft.path()))?;
    draft.publish()?;
    Ok(file)
}

fn dies(trial: Trial, root: &Path, path: &str, options: &BuildOptions) -> Result<bool> {
    let failed = |cause| Error::Trial { path: path.to_owned(), cause };
    let mut command = trial(root, path).map_err(failed)?;
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map_err(failed)?;
    loop {
        if let Some(status) = child.try_wait().map_err(failed)? {
            return Ok(status.signal().is_some());
        }
        if let Err(stopped) = options.checkpoint(Phase::Scanning, 0, 0) {
            child.kill().and_then(|()| child.wait()).map_err(failed)?;
            return Err(stopped);
        }
        sleep(Duration::from_millis(2));
    }
}
