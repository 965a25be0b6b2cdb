//! Asks the driver a question, and leaves in its reply only what the host's mask leaves of the same lines in their file.

use graphify_api::boundary::{
    Form, Masked, Origin, Outcome, Question, Quoting, Surroundings, Worktree, drop_masked_mentions, quotations,
};
use graphify_api::limits::MAX_ROWS;
use graphify_api::wire::MASK;
use graphify_api::{Answer, FindMode, FindRequest, Finding, Findings, List, Omitted, Reply, Request, push};
use serde_json::json;

use crate::driver::{self, Error, LONGEST_RUN_SECS};
use crate::host;

/// How many matching lines are counted beyond those that are shown. Each has to pass the mask to be counted.
const COUNTED_LINES: usize = 100;

/// The JSON of this many bytes of text fits in an argument, however it is escaped.
const BATCH_BYTES: usize = 16_000;

pub fn ask(question: Question) -> Result<Outcome, Error> {
    let screen = Screen { question, ends_ms: host::now_ms() + u64::from(LONGEST_RUN_SECS) * 1000 };
    match &screen.question.request {
        Request::Find(find) if find.mode == FindMode::Regex => screen.search(find),
        request => Ok(screen.ask(request.clone())?.0),
    }
}

struct Screen {
    question: Question,
    /// After this, the driver is not started again.
    ends_ms: u64,
}

impl Screen {
    fn is_late(&self) -> bool {
        host::now_ms() >= self.ends_ms
    }

    fn ensure_time(&self) -> Result<(), Error> {
        if self.is_late() { Err(Error::TimedOut(LONGEST_RUN_SECS)) } else { Ok(()) }
    }

    /// The outcome, and for each quoted line whether the mask has hidden any of it.
    fn ask(&self, request: Request) -> Result<(Outcome, Vec<bool>), Error> {
        let Quoting { reply, worktree, origins, mut surroundings } =
            match driver::ask(Question { request, ..self.question.clone() })? {
                Outcome::Quoting(quoting) => *quoting,
                outcome => return Ok((outcome, Vec::new())),
            };
        let worktree = self.question.worktree.as_ref().filter(|_| worktree);
        let mut answer = json!(reply.answer);
        let mut quoted = quotations(&mut answer);
        let (mut rest, mut touched) = (origins.as_slice(), Vec::new());
        loop {
            let passages: Vec<_> = surroundings.passages.iter().map(Masked::from).collect();
            let (covered, uncovered) = rest.split_at_checked(surroundings.of.len()).ok_or(Error::Mismatch)?;
            for (origin, passage) in covered.iter().zip(&surroundings.of) {
                let quotation = quoted.get_mut(origin.quotation).ok_or(Error::Mismatch)?;
                *quotation.text = match (passage.and_then(|place| passages.get(place)), quotation.form) {
                    (Some(passage), Form::Line) => passage.line(origin.first, quotation.text),
                    (Some(passage), Form::Signature | Form::Text) => passage.words(quotation.text),
                    (None, _) => MASK.to_owned(),
                };
                touched.extend((quotation.form == Form::Line).then(|| push::hash(quotation.text) != origin.hash));
            }
            rest = uncovered;
            if rest.is_empty() {
                break;
            }
            surroundings = self.surroundings(worktree, rest)?;
        }
        drop_masked_mentions(&mut answer);
        let answer = serde_json::from_value(answer).map_err(|_| Error::Mismatch)?;
        Ok((Reply { answer, ..reply }.into(), touched))
    }

    fn surroundings(&self, worktree: Option<&Worktree>, origins: &[Origin]) -> Result<Surroundings, Error> {
        self.ensure_time()?;
        let batch = &origins[..batch(origins.iter().map(|origin| origin.path.len() + 20))];
        let set = if self.question.all { self.question.siblings.clone() } else { Vec::new() };
        driver::surroundings(self.question.repo.clone(), set, worktree.cloned(), batch.to_vec())
    }

    /// Mode `regex`. The driver's matches are only candidates, since it can see under the mask. What is kept, when to
    /// stop and what to count are decided by the lines that still match, so nothing under the mask has a say.
    fn search(&self, find: &FindRequest) -> Result<Outcome, Error> {
        let wanted = find.row_limit() + COUNTED_LINES + 1;
        let (mut skip, mut results, mut first) = (0, Vec::new(), None);
        let (mut reply, incomplete) = loop {
            let request = Request::Candidates { find: find.clone(), skip, count: wanted - count(&results) };
            let (mut reply, touched) = match self.ask(request)? {
                (Outcome::Answered(reply), touched) => (reply, touched),
                (outcome, _) => return Ok(outcome),
            };
            let Answer::Find(page) = &mut reply.answer else { return Ok(Outcome::Answered(reply)) };
            let page = std::mem::take(page);
            skip += count(&page.results);
            self.keep_matches(&find.query, page.results, &touched, &mut results)?;
            let is_done = page.omitted.is_empty() || count(&results) >= wanted;
            // Only the first page tells of the latest edits.
            let reply = first.take().unwrap_or(reply);
            if is_done || page.incomplete || self.is_late() {
                break (reply, page.incomplete || !is_done);
            }
            first = Some(reply);
        };
        if incomplete {
            reply.notices.push("Not every file could be searched in time; narrow the search with `in`.".to_owned());
        } else if results.is_empty() {
            let notice = "No line of a source file matches. Docs, config and masked values are not searched.";
            reply.notices.push(notice.to_owned());
        }
        reply.answer = Answer::Find(Findings { incomplete, ..cut(results, find.row_limit()) });
        Ok(Outcome::Answered(reply))
    }

    /// Adds to `results` those of a page's lines that match without the help of masked text.
    fn keep_matches(
        &self,
        pattern: &str,
        page: Vec<Finding>,
        touched: &[bool],
        results: &mut Vec<Finding>,
    ) -> Result<(), Error> {
        let lines = page.iter().flat_map(|finding| &finding.lines).zip(touched);
        let doubtful: Vec<_> = lines.filter(|line| *line.1).filter_map(|(line, _)| line.code.clone()).collect();
        let mut verdicts = Vec::new();
        while verdicts.len() < doubtful.len() {
            self.ensure_time()?;
            let rest = &doubtful[verdicts.len()..];
            let batch = rest[..batch(rest.iter().map(String::len))].to_vec();
            verdicts.extend(driver::matches(pattern.to_owned(), batch)?);
        }

        let (mut touched, mut verdicts) = (touched.iter(), verdicts.into_iter());
        for mut finding in page {
            finding.lines.retain(|_| touched.next() == Some(&false) || verdicts.next() == Some(true));
            finding.lines.iter_mut().flat_map(|line| &mut line.code).for_each(|code| *code = code.trim().to_owned());
            match results.last_mut() {
                Some(last) if (&last.at, &last.symbol) == (&finding.at, &finding.symbol) => {
                    last.lines.append(&mut finding.lines)
                }
                _ if finding.lines.is_empty() => {}
                _ => results.push(finding),
            }
        }
        Ok(())
    }
}

/// How many items of these sizes to send at once: at least one.
fn batch(sizes: impl Iterator<Item = usize>) -> usize {
    let totals = sizes.scan(0, |total, size| {
        *total += size + 1;
        Some(*total)
    });
    totals.take_while(|&total| total <= BATCH_BYTES).count().max(1)
}

fn count(results: &[Finding]) -> usize {
    results.iter().map(|finding| finding.lines.len()).sum()
}

/// The first `limit` lines, and an account of the rest.
fn cut(mut results: Vec<Finding>, limit: usize) -> Findings {
    let total = count(&results);
    let mut room = limit;
    results.retain_mut(|finding| {
        finding.lines.truncate(room);
        room -= finding.lines.len();
        !finding.lines.is_empty()
    });
    let left = total.saturating_sub(limit);
    let next_step = if left > COUNTED_LINES {
        "there are more than these; narrow the pattern, or narrow it with in".to_owned()
    } else if total <= MAX_ROWS as usize {
        format!("set limit to {total}")
    } else {
        "narrow the pattern, or narrow it with in".to_owned()
    };
    let omitted = (left > 0).then_some(Omitted { list: List::Lines, count: left.min(COUNTED_LINES), next_step });
    Findings { results, omitted: omitted.into_iter().collect(), ..Findings::default() }
}
