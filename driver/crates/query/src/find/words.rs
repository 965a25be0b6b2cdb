//! Mode `words`: the definitions that best answer a plain question.

use graphify_api::limits::MAX_ROWS;
use graphify_api::{Finding, Findings, List};
use graphify_index::{Index, Node, Result};
use graphify_search::{MOST_WORDS, Matches, Model, Reranking, Search, Summaries};

use super::{Finder, unless_empty};

impl Finder<'_> {
    pub(super) fn words(&mut self, index: &Index, text: &str, model: Option<&Model>) -> Result<Findings> {
        if let Some(findings) = self.request(text)? {
            return Ok(findings);
        }
        let summaries = &self.query.summaries(&mut self.notices);
        let admits = &|path: &str| self.scope.admits(path);
        let search = Search { text, admits, summaries, model, deadline: self.deadline };
        let Some(Matches { mut nodes, total, pending_files, is_cut, reranking }) =
            search.run(index, &self.query.graph)?
        else {
            self.notices.push("The query has no words; for punctuation, use mode regex.".to_owned());
            return Ok(Findings::default());
        };
        if is_cut {
            self.notices.push(format!("Only the query's first {MOST_WORDS} distinct words were searched for."));
        }
        nodes.truncate(self.cuts.limit);
        let next_step = if self.cuts.limit < MAX_ROWS as usize { "raise limit" } else { "narrow it with in" };
        self.cuts.note_with(List::Results, total - nodes.len(), next_step.to_owned());
        if pending_files > 0 {
            self.notices
                .push(format!("{pending_files} files are not indexed for words yet; ask again to include more."));
        } else if nodes.is_empty() {
            self.notices.push("No source file has any of these words; try others, or grep docs and config.".to_owned());
        }
        let reranked_by = matches!(reranking, Reranking::Done | Reranking::Partly(_)).then(|| Model::NAME.to_owned());
        self.notices.extend(match reranking {
            Reranking::Off | Reranking::Done => None,
            Reranking::Late => Some("There was no time to re-rank these by meaning; ask again.".to_owned()),
            Reranking::Partly(count) => {
                Some(format!("There was time to re-rank only the first {count} by meaning; ask again for more."))
            }
            Reranking::Failed(error) => Some(format!(
                "These are ranked by words alone, as {} cannot be used: {error}. `graphify-driver model install` \
                 repairs it.",
                Model::NAME
            )),
        });
        let results = nodes.iter().map(|node| self.hinted(node, summaries)).collect::<Result<_>>()?;
        Ok(Findings { results, incomplete: pending_files > 0, reranked_by, ..Findings::default() })
    }

    /// A pointer, with enough beside it to judge whether to open it.
    fn hinted(&self, node: &Node, summaries: &Summaries) -> Result<Finding> {
        let doc = node.doc.lines().next().and_then(unless_empty);
        let signature = unless_empty(&node.signature).filter(|_| doc.is_none());
        let model_summary = summaries.of_node(&self.query.graph, node)?;
        Ok(Finding { doc, signature, model_summary, ..self.query.viewpoint.definition(node).into() })
    }
}
