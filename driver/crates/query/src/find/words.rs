//! Mode `words`: the definitions that best answer a plain question.

use graphify_api::limits::MAX_ROWS;
use graphify_api::{Finding, Findings, List};
use graphify_index::{Index, Node, Result, WordSearch};
use rustc_hash::FxHashSet;

use super::question::{MOST_WORDS, Question};
use super::ranking::Ranking;
use super::{Finder, unless_empty};

/// How many of the index's rough best are ranked. It does not follow `limit`, so a longer list starts as a shorter one.
const CANDIDATES: usize = 600;

impl Finder<'_> {
    pub(super) fn words(&mut self, index: &Index, text: &str) -> Result<Findings> {
        let graph = &self.query.graph;
        let question = Question::read(text);
        if question.terms.is_empty() {
            self.notices.push("The query has no words; for punctuation, use mode regex.".to_owned());
            return Ok(Findings::default());
        }
        if question.is_cut {
            self.notices.push(format!("Only the query's first {MOST_WORDS} distinct words were searched for."));
        }
        let admits = |path: &str| self.scope.admits(path);
        let Question { terms, topics, .. } = &question;
        let search = WordSearch { terms, topics, admits: &admits, limit: CANDIDATES, deadline: self.deadline };
        let matches = index.search_words(graph, &search)?;

        let ranking = Ranking::new(text, &question, &matches.frequencies, graph.summary().nodes);
        let mut ranked = ranking.order(graph, &matches.passages)?;
        // Overloads would fill the list with one name.
        let mut seen = FxHashSet::default();
        ranked.retain(|&node| seen.insert((&node.path, &node.qualified)));

        let total = matches.total - (matches.passages.len() - ranked.len());
        ranked.truncate(self.cuts.limit);
        let next_step = if self.cuts.limit < MAX_ROWS as usize { "raise limit" } else { "narrow it with in" };
        self.cuts.note_with(List::Results, total - ranked.len(), next_step.to_owned());
        let incomplete = matches.pending_files > 0;
        if incomplete {
            let files = matches.pending_files;
            self.notices.push(format!("{files} files are not indexed for words yet; ask again to include more."));
        } else if ranked.is_empty() {
            self.notices.push("No source file has any of these words; try others, or grep docs and config.".to_owned());
        }
        let results = ranked.into_iter().map(|node| self.hinted(node)).collect();
        Ok(Findings { results, incomplete, ..Findings::default() })
    }

    /// A pointer, with enough beside it to judge whether to open it.
    fn hinted(&self, node: &Node) -> Finding {
        let doc = node.doc.lines().next().and_then(unless_empty);
        let signature = unless_empty(&node.signature).filter(|_| doc.is_none());
        Finding { doc, signature, ..self.query.viewpoint.definition(node).into() }
    }
}
