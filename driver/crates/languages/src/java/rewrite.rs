//! Rewrites the Java that the grammar does not know into Java that it does. Every byte keeps its offset.
//!
//! Only a file that did not parse is rewritten. Comments and strings are not told from code, since no change here can
//! end one, and their text is read from the file as it was written.

use crate::shared::rewrite::{self, Rewrite};

/// What stands for the dots in the type of a record pattern, which the grammar wants to be one name.
pub const PATTERN_DOT: char = '$';
/// What `super(...)` and `this(...)` call instead, since the grammar wants them to come before any statement.
pub const SUPER_CALL: &str = "$uper";
pub const THIS_CALL: &str = "$his";

/// How many bytes of a pattern are looked at.
const MAX_PATTERN: usize = 1_000;

pub fn rewrite(text: &str) -> String {
    let mut out = Rewrite::of(text);
    let mut at = 0;
    while at < out.len() {
        let (before, rest) = out.split_at_mut(at);
        let (word, after) = rest.split_at_mut(word_length(rest));
        at += word.len().max(1);
        match (&*word, before.last()) {
            ([], _) | (_, Some(b'.')) => {}
            (_, Some(b'@')) if after.trim_ascii_start().starts_with(b"...") => {
                let annotation = before.len() - 1..at;
                out.blank(annotation);
            }
            (b"super" | b"this", _) if after.trim_ascii_start().starts_with(b"(") => word[0] = b'$',
            (b"import", _) if after.starts_with(b" module ") => word[..2].copy_from_slice(b"//"),
            (b"case", _) => pattern(after, true),
            (b"instanceof", _) => pattern(after, false),
            _ => {}
        }
    }
    out.finish()
}

fn is_word(byte: u8) -> bool {
    rewrite::is_word(byte) || byte == b'$'
}

fn word_length(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| is_word(byte)).count()
}

/// Rewrites the pattern at the start of `text`. Of the several that a label may have, the first is kept.
fn pattern(text: &mut [u8], is_label: bool) {
    let (mut at, mut depth, mut further) = (0, 0_usize, None);
    while let Some(&byte) = text.get(at).filter(|_| at < MAX_PATTERN) {
        let length = text[at..].iter().take_while(|&&byte| is_word(byte) || byte == b'.').count();
        let (before, rest) = text.split_at_mut(at);
        let (name, after) = rest.split_at_mut(length);
        match (&*name, byte) {
            (b"case" | b"instanceof", _) => break,
            (b"when", _) if depth == 0 => break,
            (b"final", _) => name.fill(b' '),
            ([_, ..], _) if matches!(after.first(), Some(b'(' | b'<')) && is_record(after) => {
                name.iter_mut().filter(|byte| **byte == b'.').for_each(|dot| *dot = PATTERN_DOT as u8);
            }
            ([_, ..], _) => {}
            (_, b'(' | b'<') => depth += 1,
            (_, b')' | b'>') if depth > 0 => depth -= 1,
            (_, b',') if depth > 0 => {}
            (_, b',') if is_label && (before.ends_with(b" _") || before.ends_with(b")")) => {
                further.get_or_insert(at);
            }
            (_, b'?' | b'[' | b']') if depth > 0 || byte != b'?' => {}
            _ if byte.is_ascii_whitespace() => {}
            _ => break,
        }
        at += length.max(1);
    }
    if let Some(comma) = further {
        text[comma..at].fill(b' ');
    }
}

/// Whether a list of components follows the name of a type, after any type arguments.
fn is_record(after: &[u8]) -> bool {
    let mut depth = 0_usize;
    let mut outside_arguments = after.iter().take(MAX_PATTERN).filter(|&&byte| {
        let was_inside = depth > 0;
        depth = (depth + usize::from(byte == b'<')).saturating_sub(usize::from(byte == b'>'));
        !was_inside && depth == 0
    });
    outside_arguments.next() == Some(&b'(')
}
