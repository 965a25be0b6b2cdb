//! The blast radius: what `impact` finds, with a place in the drawing for every row.

use std::path::Path;

use graphify_api::page::{Affected, Blast, BlastCut, BlastReach, BlastTests, Broken, Change, PossiblyAffected};
use graphify_api::{ChangeKind, Changed, TestRuns};
use graphify_index::{Kind, Node, NodeId, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{node_id, page_of, placed};
use crate::impact::rings::{MAX_DEPENDANTS, Reached, Rings, rings};
use crate::sources::Sources;
use crate::{Query, terms};

const ROWS: usize = 200;
const AFFECTED_ROWS: usize = 1000;
/// The walk goes this far whatever the depth, to count what lies beyond it.
const HORIZON: usize = 100;

impl Query<'_> {
    pub(super) fn blast(
        &mut self,
        root: &Path,
        base: Option<&str>,
        depth: usize,
        skip: usize,
        notices: &mut Vec<String>,
    ) -> Result<Blast> {
        let diff = match self.graph.diff(root, base)? {
            Ok(diff) => diff,
            Err(why) => return Ok(Blast { message: Some(format!("{why}.")), depth, ..Blast::default() }),
        };
        // The subject's other notices tell an agent which arguments to try.
        notices.extend(diff.gaps.iter().cloned());
        let edited: FxHashSet<NodeId> = diff.edits.iter().map(|entry| entry.node.id).collect();
        let mut subject = self.subject_of(diff, base)?;
        let Rings { rings, is_cut } = rings(&self.graph, &subject.starts, HORIZON)?;
        notices.extend(is_cut.then(|| format!("The search stopped at {MAX_DEPENDANTS} dependants; there are more.")));
        let starts = subject.starts.iter().map(|&id| self.graph.node(id)).collect::<Result<Vec<Node>>>()?;
        let tests = commands(self.test_runs(&starts, usize::MAX)?);
        let mut possible = self.possible(starts, &subject, &rings)?;

        let broken = subject.broken.unwrap_or_default().into_iter();
        let mut broken = broken.map(|line| Ok((self.graph.node(line.source)?, line))).collect::<Result<Vec<_>>>()?;
        let holders: Vec<&Node> = broken.iter().map(|(holder, _)| holder).collect();
        let mut reached = distances(&rings, &holders, &edited);
        let beyond = reached.extract_if(.., |(_, distance)| *distance > depth).count();
        let reach = BlastReach { broken: count_broken(&holders), affected: reached.len(), beyond, is_cut };

        let cut = BlastCut {
            changed: page_of(&mut subject.changed, skip, ROWS),
            affected: page_of(&mut reached, skip, AFFECTED_ROWS),
            broken: page_of(&mut broken, skip, ROWS),
            possible: page_of(&mut possible, skip, ROWS),
            other_files: page_of(&mut subject.other_files, skip, ROWS),
        };
        let mut blast = Blast { depth, other_files: subject.other_files, reach, tests, cut, ..Blast::default() };
        for Changed { symbol, at, change, was, .. } in subject.changed {
            let node = if change == Some(ChangeKind::Removed) { None } else { self.node_behind(&symbol, &at)? };
            blast.changed.push(Change { symbol, at, change, was, node: node.as_ref().map(placed) });
        }
        for (row, depth) in reached {
            let (relation, on) = (terms::relation(row.edge.relation), terms::symbol(&self.graph.node(row.on)?));
            blast.affected.push(Affected { node: placed(&row.node), depth, relation, on, on_id: node_id(row.on) });
        }
        for (call, on) in possible {
            blast.possible.push(PossiblyAffected { node: placed(&self.graph.node(call.caller)?), on });
        }
        let mut sources = Sources::new(&self.graph);
        blast.broken.extend(broken.into_iter().map(|(holder, line)| Broken {
            node: placed(&holder),
            site: self.viewpoint.site(&line.path, line.line),
            code: sources.line(&line.path, line.line),
            missing: terms::symbol(&line.target),
        }));
        Ok(blast)
    }
}

/// Each dependant with its steps from the change, nearest first. A broken caller is one step away, so its own are two.
fn distances<'a>(
    rings: &'a [Vec<Reached>],
    holders: &[&Node],
    edited: &FxHashSet<NodeId>,
) -> Vec<(&'a Reached, usize)> {
    let mut steps: FxHashMap<NodeId, usize> =
        holders.iter().map(|holder| (holder.id, usize::from(!edited.contains(&holder.id)))).collect();
    let mut rows = Vec::new();
    for (ring, least) in rings.iter().zip(1..) {
        for row in ring {
            if !steps.contains_key(&row.node.id) {
                let distance = steps.get(&row.on).map_or(least, |steps| least.max(steps + 1));
                steps.insert(row.node.id, distance);
                rows.push((row, distance));
            }
        }
    }
    rows.sort_by_key(|&(_, distance)| distance);
    rows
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
