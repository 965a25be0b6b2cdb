//! Token trees, as `macro_rules!` sees its rules and its arguments.

use crate::shared::rewrite::{is_word_char, nested_comment_len};

/// Deeper brackets than this are not read.
const MAX_DEPTH: u32 = 64;
/// The marks that are one token although they have several characters, the longest first.
const JOINED: [&str; 22] = [
    "..=", "...", "::", "=>", "->", "..", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "^=", "&=",
    "|=", "<<", ">>",
];

#[derive(Debug)]
pub struct Token<'t> {
    /// For a group, all of it with its brackets.
    pub text: &'t str,
    pub inner: Option<Vec<Token<'t>>>,
}

impl Token<'_> {
    pub fn is_identifier(&self) -> bool {
        self.text.starts_with(|c: char| is_word_char(c) && !c.is_ascii_digit()) && !self.is_literal()
    }

    pub fn is_literal(&self) -> bool {
        let is_quoted = self.text.len() > 1 && self.text.ends_with(['"', '\'', '#']);
        self.inner.is_none()
            && (is_quoted
                || self.text.starts_with(|c: char| c.is_ascii_digit())
                || matches!(self.text, "true" | "false"))
    }
}

/// `None` if the brackets do not pair.
pub fn read(mut text: &str) -> Option<Vec<Token<'_>>> {
    let tokens = until_bracket(&mut text, 0)?;
    text.is_empty().then_some(tokens)
}

fn until_bracket<'t>(rest: &mut &'t str, depth: u32) -> Option<Vec<Token<'t>>> {
    let mut tokens = Vec::new();
    loop {
        skip_blanks(rest);
        let start = *rest;
        let inner = match start.chars().next() {
            None | Some(')' | ']' | '}') => return Some(tokens),
            Some('(' | '[' | '{') if depth < MAX_DEPTH => {
                *rest = &start[1..];
                let inner = until_bracket(rest, depth + 1)?;
                *rest = rest.get(1..)?;
                Some(inner)
            }
            Some('(' | '[' | '{') => return None,
            Some(first) => {
                *rest = start.get(length(start, first)?..)?;
                None
            }
        };
        tokens.push(Token { text: &start[..start.len() - rest.len()], inner });
    }
}

fn skip_blanks(rest: &mut &str) {
    loop {
        *rest = rest.trim_start();
        let comment = match rest.get(..2) {
            Some("//") => rest.find('\n').unwrap_or(rest.len()),
            Some("/*") => nested_comment_len(rest.as_bytes()).unwrap_or(rest.len()),
            _ => return,
        };
        *rest = rest.get(comment.max(2)..).unwrap_or_default();
    }
}

/// The length of the token that `text` starts with, which is no bracket.
fn length(text: &str, first: char) -> Option<usize> {
    let word = |from: usize| from + text[from..].find(|c| !is_word_char(c)).unwrap_or(text.len() - from);
    match first {
        '"' => quoted(text, 0, '"'),
        // A lifetime, unless a quote closes it as in `'a'`.
        '\'' if word(1) > 1 && !text[word(1)..].starts_with('\'') => Some(word(1)),
        '\'' => quoted(text, 0, '\''),
        _ if is_word_char(first) => {
            let (prefix, after) = text.split_at(word(0));
            let hashes = after.len() - after.trim_start_matches('#').len();
            match (prefix, after[hashes..].chars().next()) {
                ("r" | "br" | "cr", Some('"')) => {
                    let (body, closing) = (prefix.len() + hashes + 1, ["\"", &after[..hashes]].concat());
                    Some(body + text[body..].find(&closing)? + closing.len())
                }
                ("r", _) if hashes == 1 => Some(word(2)),
                ("b" | "c", Some(quote @ ('"' | '\''))) if hashes == 0 => quoted(text, 1, quote),
                // `1.5`
                _ if first.is_ascii_digit()
                    && after.strip_prefix('.').is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit())) =>
                {
                    Some(word(prefix.len() + 1))
                }
                _ => Some(prefix.len()),
            }
        }
        _ => Some(JOINED.iter().find(|mark| text.starts_with(**mark)).map_or(first.len_utf8(), |mark| mark.len())),
    }
}

fn quoted(text: &str, open: usize, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    let closes = |c: char| {
        let is_plain = !is_escaped;
        is_escaped = is_plain && c == '\\';
        is_plain && c == quote
    };
    Some(open + 2 + text[open + 1..].find(closes)?)
}
