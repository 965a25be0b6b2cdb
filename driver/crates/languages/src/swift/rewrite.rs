//! Respells what the grammar cannot read in every place, with every position kept.

use crate::shared::rewrite::{Rewrite, is_word_char};

/// Every branch of an `#if` is whole code, so all of them are read. In a condition, the grammar takes the block after
/// `await` or `consume` for a trailing closure.
const RESPELLINGS: [(&str, &str); 13] = [
    ("#if ", "//  "),
    ("#else", "//   "),
    ("#endif", "//    "),
    ("nonisolated(unsafe) ", "@nonisolated_unsafe "),
    ("-> sending ", "->         "),
    (": sending @", ":         @"),
    ("if await ", "if       "),
    ("while await ", "while       "),
    ("try await ", "try       "),
    (", await ", ",       "),
    ("switch await ", "switch       "),
    ("switch consume ", "switch         "),
    ("[~", "[-"),
];

pub fn rewrite(text: &str) -> String {
    let mut plain = Rewrite::of(text);
    for (written, known) in RESPELLINGS {
        text.match_indices(written).for_each(|(at, _)| plain.put(at, known));
    }
    for (at, _) in text.match_indices("()").filter(|&(at, _)| is_empty_tuple(&text[..at], &text[at + 2..])) {
        plain.put(at, "__");
    }
    for (at, _) in text.match_indices('}') {
        plain[at + 1..][..gap_before_label(&text[at + 1..])].fill(b' ');
    }
    for declaration in text.match_indices("associatedtype ").map(|(at, keyword)| at + keyword.len()) {
        bound_separators(&text[declaration..]).for_each(|at| plain[declaration + at] = b'&');
    }
    plain.finish()
}

/// Whether the `()` between these is a value or a type, and no list of parameters or arguments.
fn is_empty_tuple(before: &str, after: &str) -> bool {
    let (before, after) = (before.trim_end(), after.trim_start());
    (before.ends_with(['(', ',', ':', '='])
        || before.strip_suffix("return").is_some_and(|it| it.ends_with(char::is_whitespace)))
        && !["->", "async", "throws"].iter().any(|word| after.starts_with(word))
}

/// The length of the white space before `label: {`, since a further trailing closure must start on the same line.
fn gap_before_label(text: &str) -> usize {
    let label = text.trim_ascii_start();
    let rest = label.trim_start_matches(is_word_char);
    let is_label = rest.len() < label.len() && rest.starts_with(": {") && !label.starts_with("default:");
    if is_label { text.len() - label.len() } else { 0 }
}

/// The commas in the `Name: A, B` that starts `text`. An associated type's bounds must be written `A & B`.
fn bound_separators(text: &str) -> impl Iterator<Item = usize> {
    let is_bound = |piece: &&str| piece.trim_end().ends_with([':', ',']);
    let len = text.split_inclusive([' ', '\n']).take_while(is_bound).map(str::len).sum();
    text[..len].match_indices(',').map(|(at, _)| at)
}
