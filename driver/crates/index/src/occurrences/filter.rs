//! A Bloom filter for each source file, by which a search for mentions opens only the files that may have one.

use graphify_facts::Name;
use graphify_languages::Dialect;

use super::is_word_byte;

/// With three probes, about one file in 200 is opened for a word that it does not have.
const BITS_PER_WORD: usize = 16;
const PROBES: u64 = 3;

/// The filter of the words in a file's strings, or of all its words if it is no code or was only partly read.
pub(crate) fn word_filter(dialect: Dialect, text: &str, is_whole: bool) -> Vec<u8> {
    let mut hashes: Vec<Name> = match is_whole.then(|| dialect.literals(text)).flatten() {
        Some(literals) => {
            let strings = literals.into_iter().filter(|literal| !literal.is_comment);
            strings.flat_map(|string| words(&text[string.bytes])).collect()
        }
        None => words(text).collect(),
    };
    hashes.sort_unstable();
    hashes.dedup();
    let mut filter = vec![0; hashes.len() * BITS_PER_WORD / 8];
    for hash in hashes {
        probes(hash, filter.len()).for_each(|(byte, bit)| filter[byte] |= bit);
    }
    filter
}

/// Whether the text behind `filter` may have the word with this hash.
pub(super) fn may_have(filter: &[u8], word: Name) -> bool {
    !filter.is_empty() && probes(word, filter.len()).all(|(byte, bit)| filter[byte] & bit != 0)
}

/// The hash of each word of a text.
pub(super) fn words(text: &str) -> impl Iterator<Item = Name> {
    split(text).map(Name::of)
}

pub(super) fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_ascii() && !is_word_byte(c as u8)).filter(|word| !word.is_empty())
}

fn probes(Name(hash): Name, bytes: usize) -> impl Iterator<Item = (usize, u8)> {
    let places = (0..PROBES).map(move |probe| hash.rotate_left(21 * probe as u32) % (bytes as u64 * 8));
    places.map(|place| ((place / 8) as usize, 1 << (place % 8)))
}
