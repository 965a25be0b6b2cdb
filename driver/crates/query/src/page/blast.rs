//! The blast radius of the uncommitted changes: what `impact` finds, without its choice of tests to run.

use std::path::Path;

use graphify_api::page::{Affected, Blast, BlastCut, Broken, Change};
use graphify_api::{ChangeKind, Changed};
use graphify_index::Result;

use super::{keep, placed};
use crate::impact::rings::{MAX_DEPENDANTS, Rings, rings};
use crate::sources::Sources;
use crate::{Query, terms};

const ROWS: usize = 200;
const AFFECTED_ROWS: usize = 1000;

impl Query<'_> {
    pub(super) fn blast(&mut self, root: &Path, depth: usize, notices: &mut Vec<String>) -> Result<Blast> {
        let diff = match self.graph.diff(root, None)? {
            Ok(diff) => diff,
            Err(why) => return Ok(Blast { message: Some(format!("{why}.")), ..Blast::default() }),
        };
        // The subject's other notices tell an agent which arguments to try.
        notices.extend(diff.gaps.iter().cloned());
        let mut subject = self.subject_of(diff, None)?;
        let Rings { rings, is_cut } = rings(&self.graph, &subject.starts, depth)?;
        notices.extend(is_cut.then(|| format!("The search stopped at {MAX_DEPENDANTS} dependants; there are more.")));

        let mut reached: Vec<_> =
            rings.iter().zip(1..).flat_map(|(ring, depth)| ring.iter().map(move |row| (row, depth))).collect();
        let mut broken = subject.broken.unwrap_or_default();
        let cut = BlastCut {
            changed: keep(&mut subject.changed, ROWS),
            affected: keep(&mut reached, AFFECTED_ROWS),
            broken: keep(&mut broken, ROWS),
            other_files: keep(&mut subject.other_files, ROWS),
        };
        let mut blast = Blast { other_files: subject.other_files, cut, ..Blast::default() };
        for Changed { symbol, at, change, .. } in subject.changed {
            let node = if change == Some(ChangeKind::Removed) { None } else { self.node_behind(&symbol, &at)? };
            blast.changed.push(Change { symbol, at, change, node: node.as_ref().map(placed) });
        }
        for (row, depth) in reached {
            let (relation, on) = (terms::relation(row.edge.relation), terms::symbol(&self.graph.node(row.on)?));
            blast.affected.push(Affected { node: placed(&row.node), depth, relation, on });
        }
        let mut sources = Sources::new(&self.graph);
        for reference in broken {
            blast.broken.push(Broken {
                node: placed(&self.graph.node(reference.source)?),
                site: self.viewpoint.site(&reference.path, reference.line),
                code: sources.line(&reference.path, reference.line),
                missing: terms::symbol(&reference.target),
            });
        }
        Ok(blast)
    }
}
