//! Where tokens end, for those who read the text before the grammar does.

use crate::shared::rewrite::{is_word, nested_comment_len};

/// The end of the word, comment, literal or mark that starts at `at`.
pub fn token_end(source: &[u8], at: usize) -> usize {
    let rest = &source[at..];
    let until =
        |skip: usize, stop: u8| skip + rest.iter().skip(skip).take_while(|&&it| it != stop && it != b'\n').count();
    let len = match rest {
        [b'/', b'/', ..] => until(2, b'\n'),
        [b'/', b'*', ..] => nested_comment_len(rest).unwrap_or(rest.len()),
        [b'"', ..] => string_extent(rest).0,
        [b'\'', ..] => until(if rest.get(1) == Some(&b'\\') { 3 } else { 2 }, b'\'') + 1,
        [b'`', ..] => until(1, b'`') + 1,
        [b' ', ..] => rest.iter().take_while(|&&byte| byte == b' ').count(),
        _ => rest.iter().take_while(|&&byte| is_word(byte)).count().max(1),
    };
    at + len.min(rest.len())
}

/// A string's templates hold code, which may hold strings. Gives its length, and how deep those nest.
pub fn string_extent(source: &[u8]) -> (usize, usize) {
    enum Inside {
        Line,
        Raw,
        Code,
    }
    let (mut open, mut at, mut depth) = (Vec::new(), 0, 0);
    while at < source.len() && (at == 0 || !open.is_empty()) {
        let rest = &source[at..];
        let (len, opens, closes) = match (open.last(), rest) {
            (None | Some(Inside::Code), [b'"', b'"', b'"', ..]) => (3, Some(Inside::Raw), false),
            (None | Some(Inside::Code), [b'"', ..]) => (1, Some(Inside::Line), false),
            (Some(Inside::Code), [b'{', ..]) => (1, Some(Inside::Code), false),
            (Some(Inside::Code), [b'}', ..]) | (Some(Inside::Line), [b'"' | b'\n', ..]) => (1, None, true),
            (Some(Inside::Code), _) => (token_end(rest, 0), None, false),
            (Some(Inside::Raw), [b'"', b'"', b'"', ..]) => {
                (rest.iter().take_while(|&&it| it == b'"').count(), None, true)
            }
            (Some(Inside::Line), [b'\\', ..]) => (2, None, false),
            (_, [b'$', b'{', ..]) => (2, Some(Inside::Code), false),
            _ => (1, None, false),
        };
        open.extend(opens);
        open.truncate(open.len() - usize::from(closes));
        depth = depth.max(open.len());
        at += len;
    }
    (at, depth)
}
