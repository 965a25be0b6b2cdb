//! Peckboard's masking of secrets in a command's output. It knows no syntax, so it spoils JSON and base64 freely.

use std::ops::Range;

const MASK: &str = "********";
const SECRET_WORDS: [&str; 11] = [
    "TOKEN",
    "SECRET",
    "PASSWORD",
    "PASSWD",
    "API_KEY",
    "APIKEY",
    "CREDENTIAL",
    "AUTH",
    "PRIVATE_KEY",
    "ACCESS_KEY",
    "BEARER",
];
const SHORTEST_VALUE: usize = 4;
/// A value with this many letters and digits is also found in another case or with separators.
const SHORTEST_LOOSE_VALUE: usize = 6;
const WIDEST_GAP: usize = 3;

/// Whether a variable of the host's own environment counts as a secret.
pub(crate) fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    SECRET_WORDS.iter().any(|word| name.contains(word))
}

pub(crate) fn mask(text: &str, secrets: &[String]) -> String {
    let mut spans = Vec::new();
    for secret in secrets.iter().filter(|secret| secret.chars().count() >= SHORTEST_VALUE) {
        spans.extend(text.match_indices(secret.as_str()).map(|(start, found)| start..start + found.len()));
        spans.extend(loose_matches(text, secret));
    }
    spans.sort_by_key(|span| span.start);
    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    for span in spans {
        if span.start >= done {
            masked.push_str(&text[done..span.start]);
            masked.push_str(MASK);
        }
        done = done.max(span.end);
    }
    masked + &text[done..]
}

fn loose_matches(text: &str, secret: &str) -> Vec<Range<usize>> {
    let letters: Vec<char> = secret.chars().filter(char::is_ascii_alphanumeric).collect();
    if letters.len() < SHORTEST_LOOSE_VALUE {
        return Vec::new();
    }
    text.match_indices(|c: char| c.eq_ignore_ascii_case(&letters[0]))
        .filter_map(|(start, _)| Some(start..start + loose_length(&text[start..], &letters)?))
        .collect()
}

/// The length of the start of `text` that spells `letters`.
fn loose_length(text: &str, letters: &[char]) -> Option<usize> {
    let mut rest = text.chars();
    for letter in letters {
        rest.by_ref()
            .take(WIDEST_GAP + 1)
            .find(char::is_ascii_alphanumeric)
            .filter(|c| c.eq_ignore_ascii_case(letter))?;
    }
    Some(text.len() - rest.as_str().len())
}
