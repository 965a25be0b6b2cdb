//! Search as one types. Each reading of the text costs more than the last, and is tried only while there is room.

use std::time::{Duration, Instant};

use graphify_api::page::{Match, Matched, Search};
use graphify_api::{Answer, FindMode, FindRequest};
use graphify_index::{Index, Node, Result};
use rustc_hash::FxHashSet;

use super::{keep, placed};
use crate::Query;

/// The next keystroke waits for this one.
const WORDS_TIME: Duration = Duration::from_millis(300);

impl Query<'_> {
    pub(super) fn search(&self, index: &Index, text: &str, limit: usize) -> Result<Search> {
        // One more than is shown tells whether there are more.
        let (text, wanted) = (text.trim(), limit + 1);
        let (mut results, mut seen) = (Vec::new(), FxHashSet::default());
        for matched in [Matched::Exact, Matched::Prefix, Matched::Substring, Matched::Words] {
            if text.is_empty() || results.len() >= wanted {
                break;
            }
            let nodes = match matched {
                Matched::Exact => self.read_whole_name(text)?.0,
                Matched::Prefix => self.graph.nodes_starting(text, wanted)?,
                Matched::Substring => self.containing(text, wanted)?,
                Matched::Words => self.worded(index, text, wanted)?,
            };
            let unseen = nodes.iter().filter(|node| seen.insert(node.id));
            results.extend(unseen.map(|node| Match { node: placed(node), matched }));
        }
        Ok(Search { more: keep(&mut results, limit) > 0, results })
    }

    fn containing(&self, text: &str, limit: usize) -> Result<Vec<Node>> {
        let mut nodes = self.graph.nodes_containing(text, limit)?;
        for path in self.graph.paths_containing(text)?.iter().take(limit.saturating_sub(nodes.len())) {
            nodes.extend(self.graph.nodes_in_file(path)?.into_iter().next());
        }
        nodes.sort_by_key(|node| node.is_test);
        Ok(nodes)
    }

    fn worded(&self, index: &Index, text: &str, limit: usize) -> Result<Vec<Node>> {
        let request =
            FindRequest { query: text.to_owned(), mode: FindMode::Words, within: None, limit: limit.try_into().ok() };
        let Answer::Find(findings) = self.findings(index, &request, Some(Instant::now() + WORDS_TIME))?.answer else {
            return Ok(Vec::new());
        };
        findings.results.iter().filter_map(|found| self.node_behind(&found.symbol, &found.at).transpose()).collect()
    }
}
