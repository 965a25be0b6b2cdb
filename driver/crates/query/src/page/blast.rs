//! The blast radius: what `impact` finds, with a place in the drawing for every row.

use std::path::Path;

use graphify_api::page::{Affected, Blast, BlastCut, BlastReach, BlastTests, Broken, Change, PossiblyAffected};
use graphify_api::{ChangeKind, Changed, TestRuns};
use graphify_index::{Kind, Node, Result};
use rustc_hash::FxHashSet;

use super::{node_id, page_of, placed};
use crate::impact::{Findings, problem};
use crate::sources::Sources;
use crate::{Query, terms};

const ROWS: usize = 200;
const AFFECTED_ROWS: usize = 1000;

impl Query<'_> {
    pub(super) fn blast(
        &mut self,
        root: &Path,
        base: Option<&str>,
        depth: usize,
        skip: usize,
        notices: &mut Vec<String>,
    ) -> Result<Blast> {
        let diff = match self.graph.diff_by(root, base, Some(self.deadline.0))? {
            Ok(diff) => diff,
            Err(why) => return Ok(Blast { message: Some(format!("{why}.")), depth, ..Blast::default() }),
        };
        // The subject's other notices tell an agent which arguments to try.
        notices.extend(diff.gaps.iter().cloned());
        let subject = self.subject_of(diff, base)?;
        let Findings { mut subject, rings, doubts, tests, mut routes, .. } = self.assess(subject, depth, usize::MAX)?;
        notices.extend(rings.cut.iter().cloned());
        let (tests, mut possible) = (commands(tests), doubts.possible);

        let broken = subject.broken.take().unwrap_or_default().into_iter();
        let mut broken = broken.map(|line| Ok((self.graph.node(line.source)?, line))).collect::<Result<Vec<_>>>()?;
        let holders: Vec<&Node> = broken.iter().map(|(holder, _)| holder).collect();
        let reached = rings.rings.iter().zip(1..).flat_map(|(ring, depth)| ring.iter().map(move |row| (row, depth)));
        let mut reached: Vec<_> = reached.filter(|(row, _)| !row.is_broken).collect();
        let (beyond, is_cut) = (rings.beyond, rings.cut.is_some());
        let reach = BlastReach { broken: count_broken(&holders), affected: reached.len(), beyond, is_cut };

        let cut = BlastCut {
            changed: page_of(&mut subject.changed, skip, ROWS),
            affected: page_of(&mut reached, skip, AFFECTED_ROWS),
            broken: page_of(&mut broken, skip, ROWS),
            possible: page_of(&mut possible, skip, ROWS),
            other_files: page_of(&mut subject.other_files, skip, ROWS),
            routes: page_of(&mut routes, skip, ROWS),
        };
        let (other_files, routes) = (subject.other_files, routes.iter().map(placed).collect());
        let mut blast = Blast { depth, other_files, routes, reach, tests, cut, ..Blast::default() };
        for Changed { symbol, at, change, was, .. } in subject.changed {
            let node = if change == Some(ChangeKind::Removed) { None } else { self.node_behind(&symbol, &at)? };
            blast.changed.push(Change { symbol, at, change, was, node: node.as_ref().map(placed) });
        }
        for (row, depth) in reached {
            let (relation, on) = (terms::relation(row.edge.relation), terms::symbol(&self.graph.node(row.on)?));
            blast.affected.push(Affected { node: placed(&row.node), depth, relation, on, on_id: node_id(row.on) });
        }
        for site in possible {
            let node = placed(&self.graph.node(site.caller)?);
            blast.possible.push(PossiblyAffected { node, on: site.callee, is_at_risk: site.is_at_risk });
        }
        let mut sources = Sources::new(&self.graph);
        blast.broken.extend(broken.into_iter().map(|(holder, line)| Broken {
            node: placed(&holder),
            site: self.viewpoint.site(&line.path, line.line),
            code: sources.line(&line.path, line.line),
            missing: terms::symbol(&line.target),
            missing_from: line.target.path.clone(),
            problem: problem(line.breakage),
        }));
        Ok(blast)
    }
}

/// `from crypto import salted_hmac` is mended together with the functions that call it, so its file is not one more.
fn count_broken(holders: &[&Node]) -> usize {
    let covered: FxHashSet<_> = holders.iter().filter(|node| node.kind != Kind::File).map(|node| &node.path).collect();
    let counted = holders.iter().filter(|node| node.kind != Kind::File || !covered.contains(&node.path));
    counted.map(|node| node.id).collect::<FxHashSet<_>>().len()
}

fn commands(TestRuns { count, run, possible_count, run_with_possible, notes, .. }: TestRuns) -> BlastTests {
    BlastTests { count, run, possible_count, run_with_possible, notes }
}
