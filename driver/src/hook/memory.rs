//! What the latest sessions have been told about a repo, kept in its `graphify-out/`.

use std::fs::File;
use std::io::{BufReader, Read};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;

use anyhow::{Result, ensure};
use graphify_api::push::Told;
use graphify_index::OUT_DIR;
use rustix::fs::OFlags;
use serde::{Deserialize, Serialize};

use crate::boundary::open_plain;

pub const FILE: &str = "hooks.json";
const MOST_SESSIONS: usize = 20;
const MOST_BYTES: u64 = 8 << 20;

#[derive(Default, Serialize, Deserialize)]
pub struct Session {
    id: String,
    pub is_oriented: bool,
    pub told: Told,
}

/// Locked while it lives, so that hooks which run side by side do not both say the same.
pub struct Memory {
    file: File,
    others: Vec<Session>,
    pub session: Session,
}

impl Memory {
    /// Fails if the repo has no `graphify-out/`. A file that cannot be read counts as empty.
    pub fn open(root: &Path, id: &str) -> Result<Self> {
        let directory = root.join(OUT_DIR);
        ensure!(directory.symlink_metadata()?.is_dir(), "{OUT_DIR} is not a directory");
        let file = open_plain(&directory.join(FILE), OFlags::RDWR | OFlags::CREATE)?;
        ensure!(file.metadata()?.nlink() == 1, "{FILE} is a link to another file");
        file.lock()?;
        let mut others: Vec<Session> =
            serde_json::from_reader(BufReader::new((&file).take(MOST_BYTES))).unwrap_or_default();
        let known = others.iter().position(|session| session.id == id).map(|place| others.remove(place));
        Ok(Self { file, others, session: known.unwrap_or_else(|| Session { id: id.to_owned(), ..Session::default() }) })
    }

    pub fn save(self) -> Result<()> {
        let latest_first: Vec<_> = [self.session].into_iter().chain(self.others).take(MOST_SESSIONS).collect();
        let text = serde_json::to_vec(&latest_first)?;
        self.file.write_all_at(&text, 0)?;
        Ok(self.file.set_len(text.len() as u64)?)
    }
}
