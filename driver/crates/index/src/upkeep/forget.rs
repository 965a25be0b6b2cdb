//! Removes an index, and nothing else: other tools write to `graphify-out/` too.

use std::fs;
use std::time::Duration;

use graphify_store::{DATABASE, IGNORE_ALL, IGNORE_FILE, LOCK, SEAL, SIDE_FILES, WORD_FILES};

use crate::scan::checkouts::GIT_CACHE;
use crate::update::suspects::SUSPECTS;
use crate::{Error, GRAPH_JSON, Index, ORIENTATION, REPORT, Result, export};

/// What became of the files in `graphify-out/`, by name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Forgotten {
    /// The database and the exports.
    pub removed: Vec<String>,
    /// What is not ours, in name order.
    pub kept: Vec<String>,
}

impl Index {
    /// Removes the index and the caller's own files `also`, then the folder if that empties it. Fails with
    /// [`Error::Busy`], having removed nothing, if a writer outlasts `lock_wait`.
    pub fn forget(&self, also: &[&str], lock_wait: Duration) -> Result<Forgotten> {
        let out = self.out_dir()?;
        let mut forgotten = Forgotten::default();
        if !out.path().exists() {
            return Ok(forgotten);
        }
        let had_ignore_file = out.metadata(IGNORE_FILE)?.is_some();
        let _lock = out.lock(lock_wait)?;

        let mut ours = Vec::from_iter(out.metadata(DATABASE)?.map(|_| DATABASE));
        ours.extend(export::signed(&out)?);
        for name in [DATABASE, GRAPH_JSON, REPORT, ORIENTATION, SUSPECTS] {
            out.draft(name)?;
        }
        ours.iter()
            .chain(&SIDE_FILES)
            .chain(&WORD_FILES)
            .chain(also)
            .chain(&[SUSPECTS, GIT_CACHE, SEAL, LOCK])
            .try_for_each(|name| out.remove(name))?;
        forgotten.removed = ours.into_iter().map(str::to_owned).collect();

        for entry in fs::read_dir(out.path()).map_err(Error::at(out.path()))? {
            let name = entry.map_err(Error::at(out.path()))?.file_name();
            forgotten.kept.extend((name != IGNORE_FILE).then(|| name.to_string_lossy().into_owned()));
        }
        forgotten.kept.sort_unstable();

        // Without it, what is kept would start to show in `git status`.
        let is_needed = had_ignore_file && !forgotten.kept.is_empty();
        let is_ours = out.metadata(IGNORE_FILE)?.is_some_and(|file| file.len() == IGNORE_ALL.len() as u64)
            && out.starts_with(IGNORE_FILE, IGNORE_ALL)?;
        if is_ours && !is_needed {
            out.remove(IGNORE_FILE)?;
            // This fails if the folder holds anything, and then it has to stay.
            let _ = fs::remove_dir(out.path());
        }
        Ok(forgotten)
    }
}
