//! Telling that a file is unchanged without reading it.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// A file's size, inode and times in one number. While it stays the same, so does the content.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(pub(crate) i64);

impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        let (size, inode) = (file.len().cast_signed(), file.ino().cast_signed());
        Self::hash([size, inode, file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()])
    }

    /// A weaker stamp, which a write changes and `chmod` or `cp -p` does not.
    pub(crate) fn of_last_write(file: &Metadata) -> Self {
        Self::hash([file.len().cast_signed(), file.mtime(), file.mtime_nsec()])
    }

    pub fn to_bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }

    fn hash<const N: usize>(fields: [i64; N]) -> Self {
        let mut hash = [0; 8];
        blake3::Hasher::new().update(fields.map(i64::to_le_bytes).as_flattened()).finalize_xof().fill(&mut hash);
        Self(i64::from_le_bytes(hash))
    }

    /// No stamp for a file written so lately that another write could get the same times.
    pub fn settled(file: &Metadata, now: SystemTime) -> Option<Self> {
        let now = now.duration_since(UNIX_EPOCH).unwrap_or_default();
        let is_recent = |seconds: i64, nanos: i64| {
            // A time in whole seconds suggests a file system that keeps nothing finer.
            let tick = if nanos == 0 { 2.0 } else { 0.05 };
            (now.as_secs_f64() - seconds as f64 - nanos as f64 / 1e9).abs() <= tick
        };
        let recent = is_recent(file.mtime(), file.mtime_nsec()) || is_recent(file.ctime(), file.ctime_nsec());
        (!recent).then(|| Self::of(file))
    }
}
