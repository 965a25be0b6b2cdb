//! Stores the communities that a build found.

use graphify_resolve::FileId;
use rusqlite::params;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Community, Link, NodeId, Result, Store};

impl Store {
    pub fn clear_communities(&self) -> Result<()> {
        Ok(self.db.execute_batch("DELETE FROM communities; DELETE FROM members; DELETE FROM community_ties")?)
    }

    /// Stores a community with all its files, and its best definitions in their order.
    pub fn add_community(&self, community: &Community, files: &[FileId], members: &[NodeId]) -> Result<()> {
        let Community { id, label, .. } = community;
        self.run(
            "INSERT INTO communities VALUES (?, ?, ?, ?)",
            params![id.0, label, community.files, community.nodes],
        )?;
        for file in files {
            self.run("UPDATE files SET community = ? WHERE id = ?", [id.0, file.0])?;
        }
        for (node, position) in members.iter().zip(0_u32..) {
            self.run("INSERT INTO members VALUES (?, ?, ?)", params![id.0, position, node])?;
        }
        Ok(())
    }

    /// Sums the edges between the stored communities, so that an overview of any graph reads a few rows.
    pub fn add_community_ties(&self) -> Result<()> {
        let sql = "SELECT id, community FROM files WHERE nodes > 0";
        let communities: FxHashMap<u32, u32> = self.select(sql, [], |row| row.try_into())?.into_iter().collect();
        let sql = "SELECT id FROM nodes WHERE is_test";
        let tests: FxHashSet<NodeId> = self.select(sql, [], |row| row.get(0))?.into_iter().collect();

        let mut weights = FxHashMap::<_, u32>::default();
        self.each_crossing(|Link { source, target, relation, confidence }| {
            if let [Some(from), Some(to)] = [source, target].map(|end| communities.get(&end.file_id().0))
                && from != to
            {
                let is_test = tests.contains(&source) || tests.contains(&target);
                *weights.entry((from, to, relation as u8, confidence as u8, is_test)).or_default() += 1;
            }
        })?;
        weights.into_iter().try_for_each(|((source, target, relation, confidence, is_test), weight)| {
            let row = params![source, target, relation, confidence, is_test, weight];
            self.run("INSERT INTO community_ties VALUES (?, ?, ?, ?, ?, ?)", row)
        })
    }
}
