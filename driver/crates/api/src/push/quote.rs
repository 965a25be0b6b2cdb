//! Repo text as it is put into a prompt or a message.

use std::fmt::Write;

/// A JSON string of at most `chars` characters of `text`. With no line end and no `<` in it, a name can neither end
/// one of our blocks nor pass for a line of one.
pub(super) fn quoted(text: &str, chars: usize) -> String {
    let cut = text.chars().nth(chars).map(|_| '…');
    let json = serde_json::Value::from(text.chars().take(chars).chain(cut).collect::<String>()).to_string();
    let mut quoted = String::with_capacity(json.len());
    for character in json.chars() {
        if character.is_control() || matches!(character, '<' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            let _ = write!(quoted, "\\u{:04x}", u32::from(character));
        } else {
            quoted.push(character);
        }
    }
    quoted
}
