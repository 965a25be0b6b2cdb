//! The names that a text mentions: each word of a plain list, or a note's `backticked` names and `[[wikilinks]]`.

use graphify_index::RouteName;
use rustc_hash::FxHashSet;

pub(super) struct Mentions<'a> {
    /// Each once, in the order written.
    pub(super) names: Vec<&'a str>,
    /// How many spans hold something else, such as a command, a flag or a number.
    pub(super) others: usize,
}

impl<'a> Mentions<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let spans: Vec<&str> = if text.contains('`') || text.contains("[[") {
            prose(text).flat_map(spans).collect()
        } else {
            let words = text.split(|character: char| character.is_whitespace() || character == ',');
            words.filter(|word| !word.is_empty()).collect()
        };
        let mut names: Vec<&str> = spans.iter().filter_map(|span| name(span)).collect();
        let others = spans.len() - names.len();
        let mut seen = FxHashSet::default();
        names.retain(|name| seen.insert(*name));
        Self { names, others }
    }
}

/// The paragraphs outside fenced code. A span may wrap over lines, and ends with its paragraph.
fn prose(text: &str) -> impl Iterator<Item = &str> {
    let mut paragraphs = Vec::new();
    let (mut start, mut end) = (0, 0);
    let mut open: Option<&str> = None;
    for line in text.split_inclusive('\n') {
        let fence = fence(line.trim());
        if open.is_some() || fence.is_some() || line.trim().is_empty() {
            paragraphs.push(&text[start..end]);
            start = end + line.len();
        }
        end += line.len();
        open = open.map_or(fence, |open| (!line.trim().starts_with(open)).then_some(open));
    }
    paragraphs.into_iter().chain([&text[start..]])
}

/// The marks with which a line opens a block of code.
fn fence(line: &str) -> Option<&str> {
    let mark = ['`', '~'].into_iter().find(|&mark| line.starts_with(mark))?;
    let (marks, info) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (marks.len() >= 3 && !info.contains('`')).then_some(marks)
}

fn spans(mut rest: &str) -> Vec<&str> {
    let mut spans = Vec::new();
    while let Some(start) = rest.find(['`', '[']) {
        let from = &rest[start..];
        let (ticks, after) = from.split_at(from.len() - from.trim_start_matches('`').len());
        let span = if ticks.is_empty() {
            let link = from.strip_prefix("[[").and_then(|link| link.split_once("]]"));
            link.map(|(link, after)| (link.split(['|', '#']).next().unwrap_or(link).trim_matches('`'), after))
        } else {
            after.split_once(ticks)
        };
        spans.extend(span.map(|(span, _)| span));
        rest = span.map_or(&from[ticks.len().max(1)..], |(_, after)| after);
    }
    spans
}

/// The name in a span, without a decorator's `@`, call arguments or type arguments.
fn name(span: &str) -> Option<&str> {
    let span = span.trim().trim_start_matches('@');
    if RouteName::parse(span).is_some_and(|route| route.method.is_some()) {
        return Some(span);
    }
    let name = if span.ends_with([')', '>']) { span.split(['(', '<']).next()? } else { span };
    // Ruby's setters end in `=`, and PHP's namespaces are joined by `\`.
    let is_part = |character: char| character.is_alphanumeric() || "_$.:/\\-!?#~".contains(character);
    let is_name = name.strip_suffix('=').unwrap_or(name).chars().all(is_part)
        && name.chars().any(char::is_alphabetic)
        && !name.starts_with(['-', '/'])
        && !name.contains("://");
    is_name.then_some(name)
}
