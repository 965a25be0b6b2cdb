//! Puts what a deep build's model wrote beside the answers that show it.

use graphify_api::{CodeMap, Explanation, MapForm};
use graphify_index::{Node, Result};
use graphify_search::Summaries;

use crate::{Query, terms};

/// More rows of an overview than this are seldom in its top tier, the only one that shows summaries.
const OVERVIEW_ROWS: usize = 60;
/// This many stay under a host's cap on output.
const OUTLINE_ROWS: usize = 150;

impl Query<'_> {
    pub(crate) fn summaries(&self, notices: &mut Vec<String>) -> Summaries {
        let summaries = Summaries::of(self.viewpoint.summarized());
        notices.extend(summaries.notice());
        summaries
    }

    pub(crate) fn summarize_explanation(
        &self,
        explanation: &mut Explanation,
        node: &Node,
        notices: &mut Vec<String>,
    ) -> Result<()> {
        let summaries = self.summaries(notices);
        explanation.model_summary = summaries.of_node(&self.graph, node)?;
        explanation.community_summary =
            node.community.map(|id| summaries.of_community(&self.graph, id)).transpose()?.flatten();
        Ok(())
    }

    /// `path` is the mapped file or directory.
    pub(crate) fn summarize_map(&self, map: &mut CodeMap, path: &str, notices: &mut Vec<String>) -> Result<()> {
        let summaries = self.summaries(notices);
        let rows = match map.form {
            _ if summaries.is_empty() => return Ok(()),
            MapForm::Overview => OVERVIEW_ROWS,
            MapForm::Outline => OUTLINE_ROWS,
            _ => 0,
        };
        let (mut nodes, prefix) = (self.graph.nodes_in_file(path)?, self.viewpoint.path(""));
        map.model_summary = nodes.first().map(|file| summaries.of_node(&self.graph, file)).transpose()?.flatten();
        for row in map.rows.iter_mut().take(rows) {
            if map.form == MapForm::Overview {
                nodes = self.graph.nodes_in_file(row.file.strip_prefix(&prefix).unwrap_or(&row.file))?;
            }
            let node = nodes.iter().find(|node| node.start_line == row.start_line && terms::symbol(node) == row.symbol);
            row.model_summary = node.map(|node| summaries.of_node(&self.graph, node)).transpose()?.flatten();
        }
        Ok(())
    }
}
