//! An explanation's `usage` and `mentions`, which share one search of the text.

use graphify_api::Mention;
use graphify_index::{Coverage, Edge, Result};
use rustc_hash::FxHashSet;

use super::Explainer;
use crate::usage::Verdict;

impl Explainer<'_> {
    /// A line with one of the `incoming` edges is a resolved use, and no mention.
    pub(super) fn usage(&mut self, incoming: &[Edge]) -> Result<(Verdict, Vec<Mention>)> {
        let (query, node) = (self.query, self.node);
        let verdict = query.usage_by_edges(node)?;
        let resolved: FxHashSet<_> = incoming.iter().map(|edge| (edge.path.as_str(), edge.line)).collect();
        let coverage = if verdict.is_some() { Coverage::Strings } else { Coverage::StringsAndCode };
        let writings = query.writings(std::slice::from_ref(node), coverage)?;
        let verdict = verdict.map_or_else(|| query.usage_by_text(node, &writings), Ok)?;

        let is_known = |path: &str, line| resolved.contains(&(path, line));
        Ok((
            verdict,
            query.mentions(std::slice::from_ref(node), &writings, is_known, &mut self.cuts, &mut self.notices)?,
        ))
    }
}
