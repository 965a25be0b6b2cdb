//! Rewrites `new(value)`, which the grammar does not know, into `(value)`. Pointers are transparent, so it is the same.

/// How the types start that are not written as a name.
const LITERALS: [&str; 7] = ["[", "map[", "struct", "interface", "chan ", "<-chan", "func("];

pub fn repair(text: &str) -> String {
    let mut out = text.to_owned();
    for (at, call) in text.match_indices("new(") {
        let (before, argument) = (&text[..at], &text[at + call.len()..]);
        let is_declared = before.ends_with("func ") || before.ends_with(") ");
        if !is_declared && !before.ends_with(|c| is_word(c) || c == '.') && !is_type(argument.trim_start_matches('*')) {
            out.replace_range(at..at + call.len(), "   (");
        }
    }
    out
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether the argument at the start of `text` can be read as a type.
fn is_type(text: &str) -> bool {
    let after_name = text.trim_start_matches(|c| is_word(c) || c == '.');
    LITERALS.iter().any(|literal| text.starts_with(literal))
        || (after_name.starts_with([')', '[']) && !text.starts_with(char::is_numeric))
}
