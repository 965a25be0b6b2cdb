//! Names that a compiler or a framework derives from other names.

/// `name` with a capital, after `prefix`.
pub fn capitalised(prefix: &str, name: &str) -> String {
    let mut letters = name.chars();
    prefix.chars().chain(letters.next().map(|first| first.to_ascii_uppercase())).chain(letters).collect()
}
