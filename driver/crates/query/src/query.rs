//! One question's hold on a graph.

use graphify_api::{Answer, Reply};
use graphify_index::{Graph, Index, Refresh, RefreshLimits, Result, Staleness};

use crate::deadline::Deadline;
use crate::{Viewpoint, edits};

/// A graph that has just been refreshed, or that knows why it was not. Each answer consumes it, because an open graph
/// holds up the next refresh.
pub struct Query<'a> {
    pub(crate) graph: Graph,
    pub(crate) index: Index,
    pub(crate) viewpoint: &'a Viewpoint,
    pub(crate) staleness: Option<Staleness>,
    /// What the edits that the refresh picked up affect.
    pub(crate) edits: Option<String>,
    /// The files that the refresh found added or changed, sorted.
    pub(crate) just_edited: Vec<String>,
    pub(crate) deadline: Deadline,
}

impl<'a> Query<'a> {
    /// Refreshes `index` within `limits`, then opens its last whole graph.
    pub fn open(index: &Index, viewpoint: &'a Viewpoint, limits: RefreshLimits) -> Result<Self> {
        let (staleness, update) = match index.refresh(limits)? {
            Refresh::Stale(reason) => (Some(reason), None),
            Refresh::Unchanged => (None, None),
            Refresh::Updated(update) => (None, Some(update)),
        };
        let graph = index.open()?;
        let deadline = Deadline::starting_now(limits.deadline);
        let edits =
            update.as_ref().map(|update| edits::note(&graph, viewpoint, update.since, deadline)).transpose()?.flatten();
        let mut just_edited =
            update.map_or_else(Vec::new, |update| [update.changes.added, update.changes.changed].concat());
        just_edited.sort_unstable();
        Ok(Self { graph, index: index.clone(), viewpoint, staleness, edits, just_edited, deadline })
    }

    /// The same for an operator who looks on. The note on the latest edits is left for the next agent that asks.
    pub fn look_on(index: &Index, viewpoint: &'a Viewpoint, limits: RefreshLimits) -> Result<Self> {
        let staleness = if let Refresh::Stale(reason) = index.refresh_quietly(limits)? { Some(reason) } else { None };
        let deadline = Deadline::starting_now(limits.deadline);
        Ok(Self {
            graph: index.open()?,
            index: index.clone(),
            viewpoint,
            staleness,
            edits: None,
            just_edited: Vec::new(),
            deadline,
        })
    }

    pub(crate) fn reply(&self, answer: Answer, notices: Vec<String>) -> Reply {
        let stale = self.staleness.iter().map(|reason| format!("This answer may be stale: {reason}."));
        Reply {
            stale: self.staleness.is_some(),
            notices: stale.chain(notices).chain(self.edits.clone()).collect(),
            ..Reply::new(self.viewpoint.repo(), answer)
        }
    }
}
