//! The parts of a path between its slashes, and how well a request's part fits a route's.

use crate::shared::url_syntax::replace_between;
use graphify_resolve::HOLE;

/// One part of a route's path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Segment {
    Literal(String),
    /// Text and parameters together, with a hole for each parameter: `{name}.svg`.
    Pattern(String),
    Number,
    Any,
    /// All that follows.
    Rest,
}

/// How well a part of a request fits a segment, the worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// The request's part is unknown, and would have to be that very text.
    Guess,
    Rest,
    Parameter,
    Constrained,
    /// The text itself, and a format after it.
    Formatted,
    Literal,
}

impl Segment {
    pub fn parse(text: &str) -> Self {
        match replace_between(text, '{', '}', |_| HOLE.into()) {
            _ if text.contains("{*") => Self::Rest,
            plain if !plain.contains(HOLE) => Self::Literal(plain.to_lowercase()),
            pattern if pattern.contains(|c| c != HOLE) => Self::Pattern(pattern.to_lowercase()),
            _ if text.starts_with("{#") => Self::Number,
            _ => Self::Any,
        }
    }

    /// `part` is in lower case, with a hole for each piece that is not known.
    pub fn fit(&self, part: &str) -> Option<Fit> {
        let is_unknown = part.chars().all(|c| c == HOLE);
        match self {
            Self::Rest => Some(Fit::Rest),
            Self::Any => Some(Fit::Parameter),
            Self::Number if is_unknown => Some(Fit::Parameter),
            Self::Number => part.chars().all(|c| c == HOLE || c.is_ascii_digit()).then_some(Fit::Constrained),
            Self::Literal(_) | Self::Pattern(_) if is_unknown => Some(Fit::Guess),
            // `users{query}` is `users`, and a format may follow it: `users.json`.
            Self::Literal(text) if part.trim_matches(HOLE) == text => Some(Fit::Literal),
            Self::Literal(text) if stem(part) == text => Some(Fit::Formatted),
            // `v{version}` can be little else than `v1` or `v2`.
            Self::Literal(text) if is_numbered(part, text) => Some(Fit::Constrained),
            Self::Literal(text) => covers(part, text).then_some(Fit::Guess),
            Self::Pattern(pattern) => (covers(pattern, part) || covers(part, pattern)).then_some(Fit::Constrained),
        }
    }
}

/// A request's part without the unknown text around it, and without a format.
pub(super) fn stem(part: &str) -> &str {
    let part = part.trim_matches(HOLE);
    part.rsplit_once('.')
        .filter(|(_, format)| matches!(*format, "json" | "xml" | "rss" | "atom" | "html" | "js" | "csv" | "txt"))
        .map_or(part, |(stem, _)| stem)
}

/// Whether `part` is `text` with a hole for the number that it ends in.
fn is_numbered(part: &str, text: &str) -> bool {
    let word = text.trim_end_matches(|c: char| c.is_ascii_digit());
    !word.is_empty() && word != text && part.strip_suffix(HOLE) == Some(word)
}

/// Whether the holes of `pattern` can be filled so that it is `text`.
fn covers(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split(HOLE);
    let (Some(first), Some(last)) = (pieces.next(), pieces.next_back()) else { return pattern == text };
    let between = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    between.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}
