//! Rewrites `new(value)`, which the grammar does not know, into `(value)`. Pointers are transparent, so it is the same.

use crate::shared::rewrite::{Rewrite, is_word_char};

/// How the types start that are not written as a name.
const LITERALS: [&str; 7] = ["[", "map[", "struct", "interface", "chan ", "<-chan", "func("];

pub fn rewrite(text: &str) -> String {
    let mut out = Rewrite::of(text);
    for (at, call) in text.match_indices("new(") {
        let (before, argument) = (&text[..at], &text[at + call.len()..]);
        let is_declared = before.ends_with("func ") || before.ends_with(") ");
        if !is_declared
            && !before.ends_with(|c| is_word_char(c) || c == '.')
            && !is_type(argument.trim_start_matches('*'))
        {
            out.blank(at..at + "new".len());
        }
    }
    out.finish()
}

/// Whether the argument at the start of `text` can be read as a type.
fn is_type(text: &str) -> bool {
    let after_name = text.trim_start_matches(|c| is_word_char(c) || c == '.');
    LITERALS.iter().any(|literal| text.starts_with(literal))
        || (after_name.starts_with([')', '[']) && !text.starts_with(char::is_numeric))
}
