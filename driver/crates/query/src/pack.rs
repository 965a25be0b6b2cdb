//! The pointers that a chat's turn can be given unasked.

use std::time::Instant;

use graphify_api::boundary::Pack;
use graphify_api::{Answer, Definition, FindMode, FindRequest};
use graphify_index::{Edit, Index, Kind, Result, Revision};

use crate::Query;
use crate::deadline::Deadline;
use crate::impact::rings::rings;

const EDITS: usize = 10;
const DEPTH: usize = 2;
const AFFECTED: usize = 30;

impl Query<'_> {
    /// What `words` find, and what the edits after `since` affect. A stale graph has no pack.
    pub fn pack(
        self,
        index: &Index,
        words: Option<&str>,
        since: Option<Revision>,
        deadline: Instant,
    ) -> Result<Option<Pack>> {
        if self.staleness.is_some() {
            return Ok(None);
        }
        let Self { graph, viewpoint, .. } = &self;
        let revision = graph.revision()?;
        let mut pack = Pack { revision: revision.0, ..Pack::default() };
        let (mut starts, mut affected) = (Vec::new(), Vec::new());
        for edit in graph.edits_since(since.unwrap_or(revision), EDITS)?.rows {
            match edit {
                Edit::Changed(node) => {
                    pack.changed.push(viewpoint.definition(&node));
                    starts.push(node.id);
                }
                Edit::Removed { qualified, path, users } => {
                    pack.removed.push(Definition { symbol: qualified, at: viewpoint.path(&path) });
                    starts.extend(users.iter().filter(|user| user.kind != Kind::File).map(|user| user.id));
                    affected.extend(users);
                }
            }
        }
        let further =
            rings(graph, &starts, DEPTH, Deadline(deadline))?.rings.into_iter().flatten().map(|reached| reached.node);
        affected.extend(further);
        affected.sort_by_key(|node| node.is_test);
        pack.affected = affected.iter().take(AFFECTED).map(|node| viewpoint.definition(node)).collect();
        if let Some(words) = words {
            let request = FindRequest { query: words.to_owned(), mode: FindMode::Words, within: None, limit: None };
            // The best of a part of the repo would mislead.
            if let Answer::Find(findings) = self.findings(index, &request, Some(deadline))?.answer
                && !findings.incomplete
            {
                let results = findings.results.into_iter();
                pack.matches = results.map(|found| Definition { symbol: found.symbol, at: found.at }).collect();
            }
        }
        Ok(Some(pack))
    }
}
