//! The pointers that a chat's turn can be given unasked.

use std::time::Instant;

use graphify_api::boundary::Pack;
use graphify_api::{Answer, Definition, FindMode, FindRequest};
use graphify_index::{Edit, Index, Result, Revision};

use crate::{Query, cuts, edits};

const EDITS: usize = 10;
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
        let mut affected = Vec::new();
        for edit in graph.edits_since(since.unwrap_or(revision), EDITS)?.rows {
            match edit {
                Edit::Changed(node) => {
                    pack.changed.push(viewpoint.definition(&node));
                    affected.extend(edits::users(graph, node.id)?);
                }
                Edit::Removed { qualified, path, users } => {
                    pack.removed.push(Definition { symbol: qualified, at: viewpoint.path(&path) });
                    affected.extend(users.iter().map(|user| user.id));
                }
            }
        }
        let affected = cuts::tests_last(graph, affected.into_iter().map(|id| (id, ())).collect(), AFFECTED)?;
        pack.affected = affected.iter().map(|(node, ())| viewpoint.definition(node)).collect();
        if let Some(words) = words {
            let request = FindRequest { query: words.to_owned(), mode: FindMode::Words, within: None, limit: None };
            // The best of a part of the repo would mislead.
            if let Answer::Find(findings) = self.find(index, &request, Some(deadline))?.answer
                && !findings.incomplete
            {
                let results = findings.results.into_iter();
                pack.matches = results.map(|found| Definition { symbol: found.symbol, at: found.at }).collect();
            }
        }
        Ok(Some(pack))
    }
}
