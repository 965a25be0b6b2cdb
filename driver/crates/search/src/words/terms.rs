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
        rest = &rest[rest.bytes().position(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())?..];
        if !rest.as_bytes()[0].is_ascii() {
            rest = rest.trim_start_matches(|character: char| !character.is_alphanumeric());
        }
        let (word, after) = rest.split_at(ascii_word(rest.as_bytes()).or_else(|| any_word(rest))?);
        rest = after;
        Some(word)
    });
    words.filter(|word| word.len() <= LONGEST_WORD)
}

/// The length of the word that `text` starts with.
fn any_word(text: &str) -> Option<usize> {
    let mut previous = text.chars().next()?;
    let end = text.char_indices().skip(1).find(|&(at, character)| {
        let after = &text[at + character.len_utf8()..];
        is_boundary(std::mem::replace(&mut previous, character), character, after)
    });
    Some(end.map_or(text.len(), |(at, _)| at))
}

/// The same several times as fast, unless it meets a byte that is not ASCII.
fn ascii_word(text: &[u8]) -> Option<usize> {
    let run = |from: usize, of: fn(&u8) -> bool| from + text[from..].iter().take_while(|byte| of(byte)).count();
    let capitals = run(0, u8::is_ascii_uppercase);
    let end =
        if text.first()?.is_ascii_digit() { run(0, u8::is_ascii_digit) } else { run(capitals, u8::is_ascii_lowercase) };
    let has_next_word = capitals > 1 && !matches!(&text[capitals..end], [] | b"s");
    text.get(end).is_none_or(u8::is_ascii).then(|| if has_next_word { capitals - 1 } else { end })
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
pub(super) fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(&word.to_lowercase()).into_owned()
}

/// Numbers terms in the order met. Code repeats its words, so each is stemmed only once.
#[derive(Default)]
pub(super) struct Dictionary {
    /// By their bytes as one number, which is found without comparing text. Nearly every word is this short.
    short_words: FxHashMap<u128, u32>,
    long_words: FxHashMap<Box<str>, u32>,
    terms: FxHashMap<String, u32>,
}

impl Dictionary {
    /// Appends the number of each term of `text`.
    pub(super) fn append(&mut self, text: &str, numbers: &mut Vec<u32>) {
        for word in split_words(text) {
            let term = || {
                let next = self.terms.len() as u32;
                *self.terms.entry(stem(word)).or_insert(next)
            };
            numbers.push(if word.len() <= size_of::<u128>() {
                let packed = word.bytes().fold(0, |packed, byte| packed << 8 | u128::from(byte));
                *self.short_words.entry(packed).or_insert_with(term)
            } else {
                *self.long_words.entry(word.into()).or_insert_with(term)
            });
        }
    }

    pub(super) fn len(&self) -> usize {
        self.terms.len()
    }

    pub(super) fn into_terms(self) -> impl Iterator<Item = (String, u32)> {
        self.terms.into_iter()
    }
}
