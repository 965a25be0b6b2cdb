//! One question's hold on a graph.

use graphify_api::{Answer, Reply};
use graphify_index::{Graph, Index, Refresh, RefreshLimits, Result, Staleness};

use crate::Viewpoint;

/// A graph that has just been refreshed, or that knows why it was not. Each answer consumes it, because an open graph
/// holds up the next refresh.
pub struct Query<'a> {
    pub(crate) graph: Graph,
    pub(crate) viewpoint: &'a Viewpoint,
    staleness: Option<Staleness>,
}

impl<'a> Query<'a> {
    /// Refreshes `index` within `limits`, then opens its last whole graph.
    pub fn open(index: &Index, viewpoint: &'a Viewpoint, limits: RefreshLimits) -> Result<Self> {
        let staleness = match index.refresh(limits)? {
            Refresh::Stale(reason) => Some(reason),
            Refresh::Unchanged | Refresh::Updated(_) => None,
        };
        Ok(Self { graph: index.open()?, viewpoint, staleness })
    }

    pub(crate) fn reply(&self, answer: Answer, notices: Vec<String>) -> Reply {
        let stale = self.staleness.iter().map(|reason| format!("This answer may be stale: {reason}."));
        Reply {
            stale: self.staleness.is_some(),
            notices: stale.chain(notices).collect(),
            ..Reply::new(self.viewpoint.repo(), answer)
        }
    }
}
