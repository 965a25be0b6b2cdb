//! From code or prose to search terms. Passages and questions go the same way, so that they meet.

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

/// A longer run of letters is data.
const LONGEST_WORD: usize = 64;

/// The words of `text`, with names split at underscores, digits and changes of case: `HTTPServer2` gives `HTTP`,
/// `Server` and `2`. A script that is written without spaces gives a word for each character.
pub fn split_words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    let words = std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|character: char| !character.is_alphanumeric());
        let mut previous = rest.chars().next()?;
        let end = rest.char_indices().skip(1).find(|&(at, character)| {
            let after = &rest[at + character.len_utf8()..];
            is_boundary(std::mem::replace(&mut previous, character), character, after)
        });
        let (word, after) = rest.split_at(end.map_or(rest.len(), |(at, _)| at));
        rest = after;
        Some(word)
    });
    words.filter(|word| word.len() <= LONGEST_WORD)
}

fn is_boundary(previous: char, character: char, after: &str) -> bool {
    let is_unspaced = |character| matches!(character, '\u{3040}'..='\u{9fff}');
    let starts_lower = |text: &str| text.starts_with(char::is_lowercase);
    // The last capital of `HTTPServer` starts a word, and that of `URLs` does not.
    let leads_word = || starts_lower(after) && after.strip_prefix('s').is_none_or(starts_lower);
    !character.is_alphanumeric()
        || is_unspaced(previous)
        || is_unspaced(character)
        || previous.is_numeric() != character.is_numeric()
        || (character.is_uppercase() && (!previous.is_uppercase() || leads_word()))
}

/// The term for one word: in lower case, without its English ending.
pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(&word.to_lowercase()).into_owned()
}

/// The stems of the words met so far. Code repeats its words, and stemming is most of the cost of indexing.
#[derive(Default)]
pub(super) struct Stems<'a>(FxHashMap<&'a str, String>);

impl<'a> Stems<'a> {
    /// Appends each term of `text`, and a space after it.
    pub(super) fn append(&mut self, text: &'a str, terms: &mut String) {
        for word in split_words(text) {
            terms.push_str(self.0.entry(word).or_insert_with(|| stem(word)));
            terms.push(' ');
        }
    }
}
