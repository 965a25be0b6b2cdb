//! Telling that a file is unchanged without reading it.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A file's size, inode and times in one number. While it stays the same, so does the content.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(pub(crate) i64);

impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        let (size, inode) = (file.len().cast_signed(), file.ino().cast_signed());
        let fields = [size, inode, file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()];
        let mut hash = [0; 8];
        blake3::Hasher::new().update(fields.map(i64::to_le_bytes).as_flattened()).finalize_xof().fill(&mut hash);
        Self(i64::from_le_bytes(hash))
    }

    /// No stamp for a file written so lately that another write could get the same times.
    pub fn settled(file: &Metadata, now: Duration) -> Option<Self> {
        let is_recent = |seconds: i64, nanos: i64| {
            // A time in whole seconds suggests a file system that keeps nothing finer.
            let tick = if nanos == 0 { 2.0 } else { 0.05 };
            (now.as_secs_f64() - seconds as f64 - nanos as f64 / 1e9).abs() <= tick
        };
        let recent = is_recent(file.mtime(), file.mtime_nsec()) || is_recent(file.ctime(), file.ctime_nsec());
        (!recent).then(|| Self::of(file))
    }
}
