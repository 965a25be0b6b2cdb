//! BERT's uncased tokenizer: `Retries, unparsed` gives `re ##tries , un ##par ##sed`.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The length of the texts that the model was trained on.
const MOST_TOKENS: usize = 128;
const LONGEST_WORD: usize = 100;
const UNKNOWN: i32 = 100;
const START: i32 = 101;
const END: i32 = 102;

/// The id of each piece. One that continues a word starts with `##`.
pub(super) struct Vocabulary<'a>(FxHashMap<&'a str, i32>);

impl<'a> Vocabulary<'a> {
    pub(super) fn new(lines: &'a str) -> Self {
        Self(lines.lines().zip(0..).collect())
    }

    pub(super) fn tokens(&self, text: &str) -> Vec<i32> {
        let mut spaced = String::new();
        for character in text.to_lowercase().nfd().filter(|&character| !is_combining_mark(character)) {
            if character.is_alphanumeric() && !matches!(character, '\u{3400}'..='\u{9fff}') {
                spaced.push(character);
            } else {
                spaced.extend([' ', character, ' ']);
            }
        }
        let pieces = spaced.split_whitespace().flat_map(|word| self.pieces(word).unwrap_or_else(|| vec![UNKNOWN]));
        [START].into_iter().chain(pieces.take(MOST_TOKENS - 2)).chain([END]).collect()
    }

    /// Takes the longest known piece, again and again.
    fn pieces(&self, word: &str) -> Option<Vec<i32>> {
        let mut rest = Some(word).filter(|word| word.len() <= LONGEST_WORD)?;
        let mut pieces = Vec::new();
        while !rest.is_empty() {
            let mark = if pieces.is_empty() { "" } else { "##" };
            let known = |end| Some((*self.0.get(format!("{mark}{}", rest.get(..end)?).as_str())?, end));
            let (id, end) = (1..=rest.len()).rev().find_map(known)?;
            pieces.push(id);
            rest = &rest[end..];
        }
        Some(pieces)
    }
}
