//! Mode `regex` for a host that masks values: the lines that may match, and whether they still do once masked.

use std::time::Instant;

use graphify_api::wire::MASK;
use graphify_api::{Answer, FindRequest, Finding, Findings, List, MatchingLine, Omitted, Reply};
use graphify_index::Result;
use regex_automata::{Input, meta};

use super::pattern::{PatternError, QUOTED_BYTES, compile};
use crate::Query;

/// A longer line is generated code, and is not worth its passage through the mask.
const LONGEST_LINE: usize = 2_000;

impl Query<'_> {
    /// Up to `count` matching lines after the first `skip`, with their indentation. `omitted` says if there are more.
    /// No notice depends on what matched.
    pub fn candidates(
        self,
        request: &FindRequest,
        skip: usize,
        count: usize,
        deadline: Option<Instant>,
    ) -> Result<Reply> {
        let pattern = compile(&request.query).map_err(|error| error.to_string());
        let (scope, pattern) = match (self.scope(request.within.as_deref())?, pattern) {
            (Ok(scope), Ok(pattern)) => (scope, pattern),
            (Err(message), _) | (_, Err(message)) => return Ok(self.refusal(message)),
        };
        let found = self.search_lines(&pattern, &scope, LONGEST_LINE, deadline, count)?;
        let total: usize = found.groups.iter().map(|(_, lines)| lines.len()).sum();
        let (mut results, mut to_skip, mut taken, mut bytes) = (Vec::new(), skip, 0, 0);
        for (node, numbers) in &found.groups {
            let (skipped, numbers) = numbers.split_at(to_skip.min(numbers.len()));
            to_skip -= skipped.len();
            if numbers.is_empty() || taken == count || bytes > QUOTED_BYTES {
                continue;
            }
            let text = self.graph.source(&node.path)?;
            let file: Vec<_> = text.lines().collect();
            let mut lines = Vec::new();
            for &line in numbers.iter().take(count - taken) {
                let code = file.get(line as usize - 1).copied().unwrap_or_default();
                lines.push(MatchingLine { line, code: Some(code.to_owned()) });
                bytes += code.len();
                if bytes > QUOTED_BYTES {
                    break;
                }
            }
            taken += lines.len();
            results.push(Finding { lines, ..self.viewpoint.definition(node).into() });
        }
        let left = total.saturating_sub(skip + taken);
        let omitted =
            Vec::from_iter((left > 0).then(|| Omitted { list: List::Lines, count: left, next_step: "skip".into() }));
        let notice = (found.overlong > 0)
            .then(|| format!("{} lines of over {LONGEST_LINE} bytes were not searched.", found.overlong));
        let findings = Findings { results, omitted, incomplete: found.unsearched > 0, ..Findings::default() };
        Ok(self.reply(Answer::Find(findings), notice.into_iter().collect()))
    }
}

/// For each masked line, whether `pattern` matches it whatever lies under its masks.
///
/// So a match may not reach into a mask: `key = (guess|\*)` would be a candidate only if the guess were right. Nor may
/// it ask about the character beside one, as `key = \B|guess` does.
pub fn match_masked(pattern: &str, lines: &[String]) -> std::result::Result<Vec<bool>, PatternError> {
    compile(pattern)?;
    let syntax = regex_automata::util::syntax::parse(pattern).map_err(|error| PatternError(error.to_string()))?;
    let regex = meta::Builder::new().build_from_hir(&syntax).map_err(|error| PatternError(error.to_string()))?;
    let margin = usize::from(syntax.properties().look_set().contains_word());
    let matches = |line: &String| {
        // A mask beside asterisks of the line's own could lie anywhere among them.
        let mut masks = Vec::new();
        while let Some(found) = line[masks.last().map_or(0, |mask: &(usize, usize)| mask.1)..].find(MASK) {
            let start = masks.last().map_or(0, |mask| mask.1) + found;
            masks.push((start, line.len() - line[start..].trim_start_matches('*').len()));
        }
        let starts = [0].into_iter().chain(masks.iter().map(|mask| mask.1 + margin));
        let ends = masks.iter().map(|mask| mask.0.checked_sub(margin)).chain([Some(line.len())]);
        let mut spans = starts.zip(ends).filter_map(|(start, end)| Some(start..end?));
        spans.any(|span| !span.is_empty() && regex.is_match(Input::new(line).span(span)))
    };
    Ok(lines.iter().map(matches).collect())
}
