//! Reads the passages around a reply's quotations, which the host's mask has to see too.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;
use graphify_api::boundary::{
    Form, Origin, Outcome, Passage, Quotation, Quoting, REACH_BYTES, Surroundings, quotations,
};
use graphify_api::{Reply, push, wire};

use super::jail::Tree;

/// Lines longer than this together get no passage, and are then not shown.
const LONGEST_ORIGIN: usize = 256 * 1024;
/// The wire's bytes for one origin, beside its text.
const FRAMING_BYTES: usize = 64;

/// The reply, with the origins of its quotations and the first of their passages.
pub fn attach(tree: &Tree, reply: Reply) -> Result<Outcome> {
    let prefix = format!("{}/", tree.location.repo);
    let mut answer = serde_json::to_value(&reply.answer)?;
    let origin = |(quotation, Quotation { text, form, path, line }): (usize, Quotation)| {
        // A map has hundreds of signatures, and only one with a string in it can hold a value: `KEY = """BEGIN`.
        let may_hold_value = form != Form::Signature || text.contains(['"', '\'', '`']) || text.contains("<<");
        let path = path.strip_prefix(&prefix).unwrap_or(&path).to_owned();
        let last = line + text.matches('\n').count() as u32;
        may_hold_value.then(|| Origin { quotation, path, first: line, last, hash: push::hash(text) })
    };
    let origins: Vec<_> = quotations(&mut answer).into_iter().enumerate().filter_map(origin).collect();
    if origins.is_empty() {
        return Ok(reply.into());
    }
    let worktree = tree.location.tree.is_some();
    let mut quoting = Quoting { reply, worktree, origins, surroundings: Surroundings::default() };
    quoting.surroundings = read(tree, &quoting.origins, wire::encode(&quoting)?.len())?;
    Ok(Outcome::Quoting(Box::new(quoting)))
}

/// The passages of as many of the first `origins` as fit in a reply that has `used` bytes already.
pub fn read(tree: &Tree, origins: &[Origin], mut used: usize) -> Result<Surroundings> {
    let graph = tree.index.open()?;
    let mut files = HashMap::<&str, File>::new();
    let mut stretches = Vec::<(&str, Range<usize>)>::new();
    let mut of = Vec::new();
    for origin in origins {
        let path = origin.path.as_str();
        let wanted = files.entry(path).or_insert_with(|| File::new(graph.project_file(path))).around(origin);
        let overlaps = |(file, had): &(&str, Range<usize>)| {
            *file == path && wanted.as_ref().is_some_and(|wanted| had.start <= wanted.end && wanted.start <= had.end)
        };
        let known = stretches.iter().position(overlaps);
        let had = known.map(|place| stretches[place].1.clone());
        let stretch =
            wanted.map(|new| had.as_ref().map_or(new.clone(), |had| had.start.min(new.start)..had.end.max(new.end)));
        used += FRAMING_BYTES + stretch.as_ref().map_or(0, |stretch| stretch.len()) - had.map_or(0, |had| had.len());
        if used + 16 * FRAMING_BYTES > wire::MAX_BYTES {
            break;
        }
        of.push(stretch.map(|stretch| match known {
            Some(place) => {
                stretches[place].1 = stretch;
                place
            }
            None => {
                stretches.push((path, stretch));
                stretches.len() - 1
            }
        }));
    }
    let passages = stretches.into_iter().map(|(path, stretch)| files[path].passage(stretch)).collect();
    Ok(Surroundings { passages, of })
}

/// One that cannot be read has no lines.
#[derive(Default)]
struct File {
    text: String,
    line_starts: Vec<usize>,
}

impl File {
    fn new(text: Option<String>) -> Self {
        let Some(text) = text else { return Self::default() };
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(end, _)| end + 1)).collect();
        Self { text, line_starts }
    }

    fn around(&self, origin: &Origin) -> Option<Range<usize>> {
        let start = *self.line_starts.get(origin.first.saturating_sub(1) as usize)?;
        let end = self.line_starts.get(origin.last as usize).copied().unwrap_or(self.text.len());
        (end.saturating_sub(start) <= LONGEST_ORIGIN).then(|| {
            self.text.floor_char_boundary(start.saturating_sub(REACH_BYTES))
                ..self.text.ceil_char_boundary(end + REACH_BYTES)
        })
    }

    fn passage(&self, stretch: Range<usize>) -> Passage {
        let first = self.line_starts.partition_point(|&start| start <= stretch.start) as u32;
        let text = self.text[stretch].to_owned();
        Passage { first, breaks: text.matches('\n').count(), text }
    }
}
