//! Respells the names of Scala 2 that are keywords in Scala 3. Only a file that did not parse is rewritten.

use crate::shared::rewrite::{Rewrite, is_word_char};

/// Modifiers before another word, as in `inline def`, and names anywhere else, as in `inline(text)`.
const MODIFIERS: [&str; 5] = ["inline", "opaque", "open", "transparent", "infix"];
/// Names only in a file that declares them: `val enum`, `def f(given: Int)`.
const KEYWORDS: [&str; 5] = ["enum", "given", "export", "then", "extension"];

pub fn rewrite(text: &str) -> String {
    let mut out = Rewrite::of(text);
    for word in MODIFIERS.into_iter().chain(KEYWORDS) {
        let is_whole =
            |&(before, after): &(&str, &str)| !before.ends_with(is_word_char) && !after.starts_with(is_word_char);
        let uses = text.match_indices(word).map(|(at, _)| (&text[..at], &text[at + word.len()..])).filter(is_whole);
        let is_declared = |(before, after): (&str, &str)| {
            ["def ", "val ", "var "].iter().any(|keyword| before.ends_with(keyword)) || after.starts_with(": ")
        };
        let is_modifier = MODIFIERS.contains(&word);
        if is_modifier || uses.clone().any(is_declared) {
            let names = uses
                .filter(|(_, after)| !is_modifier || !after.trim_start_matches(' ').starts_with(char::is_alphabetic));
            names.for_each(|(before, _)| out.put(before.len() + 1, "Z"));
        }
    }
    out.finish()
}
