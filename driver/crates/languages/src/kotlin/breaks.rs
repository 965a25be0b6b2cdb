//! Finds the line breaks that end a statement before `(`. The grammar would read on, and see a call.

use super::tokens::is_word;

/// The keywords after which a line break ends nothing.
const LEADING: &str = "if while for when catch else do in is as by throw fun constructor get set";

#[derive(Default)]
pub struct Breaks<'s> {
    /// Each open bracket, with the token before it.
    open: Vec<(&'s str, &'s str)>,
    previous: &'s str,
    /// Where the previous token ends, if a statement can end with it.
    end: Option<usize>,
}

impl<'s> Breaks<'s> {
    /// Takes the next token, which stands at `at`. Gives the place for a semicolon, if it needs one before it.
    pub fn next(&mut self, source: &[u8], token: &'s str, at: usize) -> Option<usize> {
        let is_in_block = self.open.last().is_none_or(|&(bracket, _)| bracket == "{");
        let semicolon = self.end.filter(|&end| token == "(" && is_in_block && source[end..at].contains(&b'\n'));
        let is_leading = |word| LEADING.split(' ').any(|known| known == word);
        let can_end = match token {
            "(" | "[" | "{" => {
                self.open.push((token, self.previous));
                false
            }
            ")" | "]" | "}" => self.open.pop().is_some_and(|(_, before)| token != ")" || !is_leading(before)),
            _ if matches!(self.previous, "class" | "fun") || is_leading(token) => false,
            _ => {
                token.bytes().next().is_some_and(|first| is_word(first) || matches!(first, b'"' | b'\'' | b'`' | b'!'))
            }
        };
        (self.previous, self.end) = (token, can_end.then_some(at + token.len()));
        semicolon
    }
}
