//! The text of a value, as far as it is known.

use super::Source;
use crate::{Evaluator, Term};
use graphify_facts::Expr;

/// Stands in a text for a part that is not known: `f"/users/{id}"` is `/users/` and a hole.
pub const HOLE: char = '\u{1}';
/// A value that may be more texts than this is cut to the first of them.
const MAX_TEXTS: usize = 12;
/// No URL or key is this long, and a text that doubles with each line would be.
const MAX_BYTES: usize = 1_024;

impl<'a> Evaluator<'a> {
    /// Every text that `term` may be, with a [`HOLE`] for each unknown part. There is always one.
    pub fn texts(&self, term: Term<'a>) -> Vec<String> {
        let work = || {
            let mut texts = Vec::new();
            for text in self.sources(term).iter().flat_map(|&source| self.texts_of(source)) {
                if texts.len() < MAX_TEXTS && text.len() <= MAX_BYTES && !texts.contains(&&*text) {
                    texts.push(&*self.arena.alloc_str(&text));
                }
            }
            self.list(&texts)
        };
        match self.apart(|| self.memoised(&self.texts, Self::key(term), &[], work)) {
            [] => vec![HOLE.into()],
            texts => texts.iter().map(|&text| text.to_owned()).collect(),
        }
    }

    /// The first text that `term` may be that is known in full.
    pub fn text(&self, term: Term<'a>) -> Option<String> {
        self.texts(term).into_iter().find(|text| !text.contains(HOLE))
    }

    /// The known texts of a value that is one text or a list of them: `"GET"`, `["GET", "POST"]`.
    pub fn text_list(&self, term: Term<'a>) -> Vec<String> {
        let items = self.items(term).into_iter().map(|(_, item)| item).chain([term]);
        items.flat_map(|item| self.texts(item)).filter(|text| !text.contains(HOLE)).collect()
    }

    pub(super) fn is_text(&self, source: Source<'a>) -> bool {
        match source {
            Source::Text(_) | Source::Concat(_) => true,
            Source::Call(call) => self.frameworks().iter().any(|framework| framework.text(self, call).is_some()),
            _ => false,
        }
    }

    fn texts_of(&self, source: Source<'a>) -> Vec<String> {
        match source {
            Source::Text(text) => vec![text.to_owned()],
            Source::Concat(term) if let Expr::Concat(parts) = term.unit.facts.sourced(term.expr) => term
                .unit
                .items(parts)
                .iter()
                .fold(vec![String::new()], |starts, &part| joined(&starts, &self.texts(term.with(part)))),
            Source::Call(call) => self
                .frameworks()
                .iter()
                .find_map(|framework| framework.text(self, call))
                .unwrap_or_else(|| vec![HOLE.into()]),
            Source::Variable(_) | Source::Instance(_) => Vec::new(),
            _ => vec![HOLE.into()],
        }
    }
}

/// Each of `starts` followed by each of `ends`.
pub fn joined(starts: &[String], ends: &[String]) -> Vec<String> {
    starts.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{end}"))).take(MAX_TEXTS).collect()
}
