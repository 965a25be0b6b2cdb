//! The one place where text from a repo is cut.
//!
//! A host masks a secret only if it sees all of it, so nothing may cut inside a line before the host has seen it.

use super::{Answer, Explanation, ModelSummary, Reply};
use crate::limits::{LINE_CHARS, PARAGRAPH_CHARS};

impl Reply {
    /// Cuts long calling lines, signatures, docs and source lines, marking each cut with `…`, then leaves out the rows
    /// that the reply has no room for. Apply it last.
    pub fn shorten(&mut self) {
        match &mut self.answer {
            Answer::Check(_) | Answer::Forgotten(_) | Answer::Listing(_) => {}
            Answer::Path(path) => clip_each(path.steps.iter_mut().map(|step| &mut step.code), LINE_CHARS),
            Answer::Page(view) => view.shorten(),
            Answer::Find(findings) => findings.shorten(),
            Answer::Map(map) => {
                clip_each(map.rows.iter_mut().map(|row| &mut row.signature), LINE_CHARS);
                let rows = map.rows.iter_mut().map(|row| &mut row.model_summary);
                rows.chain([&mut map.model_summary]).flatten().for_each(ModelSummary::shorten_to_line);
            }
            Answer::Explain(explanation) => shorten_explanation(explanation),
            Answer::Impact(impact) => {
                clip_each(impact.broken.iter_mut().flatten().map(|row| &mut row.code), LINE_CHARS);
                clip_each(impact.mentions.iter_mut().map(|row| &mut row.code), LINE_CHARS);
            }
            Answer::Build(_) | Answer::Graph(_) | Answer::NotFound(_) | Answer::NoGraph => {}
        }
        self.fit();
    }
}

fn shorten_explanation(explanation: &mut Explanation) {
    explanation.model_summary.iter_mut().chain(&mut explanation.community_summary).for_each(ModelSummary::shorten);
    let Explanation { signature, doc, source, callers, callees, references, possible_callers, mentions, .. } =
        explanation;
    clip_each([signature, doc], PARAGRAPH_CHARS);
    clip_each(callers.iter_mut().chain(callees).flatten().map(|call| &mut call.code), LINE_CHARS);
    clip_each(references.iter_mut().map(|row| &mut row.code), LINE_CHARS);
    clip_each(possible_callers.iter_mut().map(|call| &mut call.code), LINE_CHARS);
    clip_each(mentions.iter_mut().map(|mention| &mut mention.code), LINE_CHARS);
    if let Some(source) = source {
        let mut lines: Vec<String> = source.lines().map(str::to_owned).collect();
        lines.iter_mut().for_each(|line| clip(line, PARAGRAPH_CHARS));
        *source = lines.join("\n");
    }
}

fn clip_each<'a>(texts: impl IntoIterator<Item = &'a mut Option<String>>, chars: usize) {
    texts.into_iter().flatten().for_each(|text| clip(text, chars));
}

/// Cuts `text` after `chars` characters, and marks the cut with `…`.
pub fn clip(text: &mut String, chars: usize) {
    if let Some((end, _)) = text.char_indices().nth(chars) {
        text.truncate(end);
        text.push('…');
    }
}
