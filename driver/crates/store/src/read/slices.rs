//! The reads behind a drawing of the graph, level by level.

use graphify_facts::{Confidence, Relation};
use rusqlite::params;

use super::edges::ends;
use crate::ids::{self, file_node, file_of};
use crate::{CommunityId, Direction, NodeId, Result, Store};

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
        let (near, far) = ends(direction);
        let sql = format!(
            "SELECT e.{near}, e.{far}, f.community, count(*) FROM edges e CROSS JOIN files f ON f.id = {}
             WHERE e.{near} BETWEEN ? AND ? AND ? >> e.relation & 1 AND ? >> e.confidence & 1
             AND (? OR NOT EXISTS (SELECT 1 FROM nodes WHERE id IN (e.source, e.target) AND is_test)) GROUP BY 1, 2",
            file_of(format_args!("e.{far}"))
        );
        let [first, last] = ids::range(file.file_id());
        self.select(&sql, params![first, last, filter.relations, filter.confidences, filter.tests], |row| {
            let (near, far, community, edges): (_, _, Option<u32>, _) = row.try_into()?;
            Ok(Bundle { near, far, far_community: community.map(CommunityId), edges })
        })
    }
}
