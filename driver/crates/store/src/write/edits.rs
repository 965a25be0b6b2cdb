//! The log of which definitions each update changed or removed.

use std::collections::BTreeSet;

use graphify_facts::SymbolKey;
use graphify_resolve::FileId;
use rusqlite::params;
use rustc_hash::FxHashMap;

use crate::ids::file_of;
use crate::{NodeId, Result, Revision, Store};

/// How many rows of earlier updates the log keeps.
const KEPT_EDITS: u32 = 2_000;

/// The key and the digest of each of a file's definitions, four bytes each.
#[derive(Default)]
pub struct Digests(pub(crate) Vec<u8>);

impl FromIterator<(SymbolKey, u32)> for Digests {
    fn from_iter<I: IntoIterator<Item = (SymbolKey, u32)>>(digests: I) -> Self {
        Self(digests.into_iter().flat_map(|(key, digest)| [key.0, digest]).flat_map(u32::to_le_bytes).collect())
    }
}

impl Digests {
    fn pairs(&self) -> impl Iterator<Item = (u32, u32)> {
        let pairs = self.0.as_chunks::<4>().0.as_chunks().0;
        pairs.iter().map(|&[key, digest]| (u32::from_le_bytes(key), u32::from_le_bytes(digest)))
    }
}

impl Store {
    /// Makes room in the log for one more update, and gives it its revision. `now` is in Unix milliseconds.
    pub fn begin_revision(&self, now: u64) -> Result<Revision> {
        self.run("DELETE FROM edits WHERE id <= (SELECT max(id) FROM edits) - ?", [KEPT_EDITS])?;
        Ok(Revision(i64::try_from(now).unwrap_or_default().max(self.revision()?.0.saturating_add(1))))
    }

    /// Logs how a file's new digests differ from its stored ones. Its old nodes, and the edges to them, must still be there.
    pub fn log_edits(&self, revision: Revision, file: FileId, after: Option<&Digests>) -> Result<()> {
        let before =
            self.select("SELECT bytes FROM digests WHERE file = ?", [file.0], |row| row.get(0).map(Digests))?;
        let after: FxHashMap<u32, u32> = after.into_iter().flat_map(Digests::pairs).collect();
        let log = format!(
            "INSERT INTO edits SELECT NULL, ?, n.id, f.path, n.name, n.qualified, n.line, coalesce(d.uses, 0), n.parent, ?
             FROM nodes n JOIN files f ON f.id = {} LEFT JOIN degrees d ON d.node = n.id WHERE n.id = ?",
            file_of("n.id")
        );
        for (key, digest) in before.iter().flat_map(Digests::pairs) {
            let node = NodeId::new(file, SymbolKey(key));
            let users: Option<Vec<u8>> = match after.get(&key) {
                Some(&now) if now == digest => continue,
                Some(_) => None,
                None => {
                    let users: BTreeSet<i64> = self.sources(node)?.into_iter().map(|(user, _)| user.0).collect();
                    Some(users.into_iter().flat_map(i64::to_le_bytes).collect())
                }
            };
            self.run(&log, params![revision.0, users, node])?;
        }
        Ok(())
    }
}
