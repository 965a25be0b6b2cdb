//! The reads behind a drawing of the graph, level by level.

use graphify_facts::{Confidence, Relation};
use graphify_resolve::FileId;
use rusqlite::params;

use crate::ids::file_node;
use crate::{CommunityId, Direction, Link, NodeId, Result, Site, Store};

/// Which edges to count.
#[derive(Clone, Copy, Debug)]
pub struct EdgeFilter {
    /// One bit for each discriminant, as in `confidences`.
    relations: u32,
    confidences: u32,
    /// Whether to count those with a test at either end.
    pub tests: bool,
}

impl EdgeFilter {
    pub fn new(relation: impl Fn(Relation) -> bool, confidence: impl Fn(Confidence) -> bool, tests: bool) -> Self {
        let relations = Relation::ALL.iter().map(|&each| u32::from(relation(each)) << each as u8).sum();
        let confidences = Confidence::ALL.iter().map(|&each| u32::from(confidence(each)) << each as u8).sum();
        Self { relations, confidences, tests }
    }

    /// Leaves tests aside.
    fn admits(self, link: Link) -> bool {
        self.relations >> link.relation as u8 & self.confidences >> link.confidence as u8 & 1 == 1
    }
}

/// The files that a community has now. Those added since the last build are of no community.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Census {
    pub community: Option<CommunityId>,
    pub files: u32,
    pub definitions: u32,
    pub only_tests: bool,
}

/// The edges in one direction between a node of some file and another node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bundle {
    pub near: NodeId,
    pub far: NodeId,
    pub far_community: Option<CommunityId>,
    pub edges: u32,
}

impl Store {
    /// Every community that has a file, with or without test files: the added files, then the largest. Scans all files.
    pub fn census(&self, tests: bool) -> Result<Vec<Census>> {
        let sql = format!(
            "SELECT f.community, count(*), sum(f.nodes - 1), min(n.is_test)
             FROM files f CROSS JOIN nodes n ON n.id = {} WHERE ? OR NOT n.is_test GROUP BY 1 ORDER BY 1",
            file_node("f.id")
        );
        self.select(&sql, [tests], |row| {
            let (community, files, definitions, only_tests): (Option<u32>, _, _, _) = row.try_into()?;
            Ok(Census { community: community.map(CommunityId), files, definitions, only_tests })
        })
    }

    /// How many edges led from one community to another at the last build.
    pub fn community_ties(&self, filter: EdgeFilter) -> Result<Vec<(CommunityId, CommunityId, u32)>> {
        let sql = "SELECT source, target, sum(weight) FROM community_ties
             WHERE ? >> relation & 1 AND ? >> confidence & 1 AND (? OR NOT is_test) GROUP BY 1, 2";
        self.select(sql, params![filter.relations, filter.confidences, filter.tests], |row| {
            Ok((CommunityId(row.get(0)?), CommunityId(row.get(1)?), row.get(2)?))
        })
    }

    /// A community's files, each with its number of definitions, largest first.
    pub fn community_files(&self, community: Option<CommunityId>, tests: bool) -> Result<Vec<(NodeId, u32)>> {
        let sql = format!(
            "SELECT n.id, f.nodes - 1 FROM files f CROSS JOIN nodes n ON n.id = {}
             WHERE f.community IS ? AND (? OR NOT n.is_test) ORDER BY f.nodes DESC, f.path",
            file_node("f.id")
        );
        self.select(&sql, params![community.map(|id| id.0), tests], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// The edges to or from the nodes of a file.
    pub fn bundles(&self, file: NodeId, direction: Direction, filter: EdgeFilter) -> Result<Vec<Bundle>> {
        let mut ends: Vec<(NodeId, NodeId)> = Vec::new();
        for Site { link, .. } in self.sites_of_file(file.file_id(), direction)? {
            if filter.admits(link) {
                ends.push((link.far_end(direction), link.far_end(direction.opposite())));
            }
        }
        ends.sort_unstable_by_key(|(far, near)| (far.0, near.0));

        let tests_in = |file: FileId| if filter.tests { Ok(Default::default()) } else { self.tests_in(file) };
        let (near_tests, mut bundles) = (tests_in(file.file_id())?, Vec::new());
        for ends in ends.chunk_by(|a, b| a.0.file() == b.0.file()) {
            let far_file = ends[0].0.file_id();
            let sql = "SELECT community FROM files WHERE id = ?";
            let Some(community) = self.select(sql, [far_file.0], |row| row.get::<_, Option<u32>>(0))?.pop() else {
                continue;
            };
            let far_tests = tests_in(far_file)?;
            for same in ends.chunk_by(|a, b| a == b) {
                let (far, near) = same[0];
                if !far_tests.contains(&far) && !near_tests.contains(&near) {
                    bundles.push(Bundle {
                        near,
                        far,
                        far_community: community.map(CommunityId),
                        edges: same.len() as u32,
                    });
                }
            }
        }
        Ok(bundles)
    }
}
