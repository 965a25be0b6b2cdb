//! Finds the line breaks that end a statement before `(`. The grammar would read on, and see a call.

use crate::shared::rewrite::is_word;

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
        let is_new_line = self.end.is_some_and(|end| source[end..at].contains(&b'\n'));
        let semicolon = self.end.filter(|_| token == "(" && is_in_block && is_new_line);
        let is_leading = |word| LEADING.split(' ').any(|known| known == word);
        let can_end = match token {
            "(" | "[" | "{" => {
                self.open.push((token, self.previous));
                false
            }
            ")" | "]" | "}" => self.open.pop().is_some_and(|(_, before)| token != ")" || !is_leading(before)),
            "!" => self.previous == "!",
            // After an operand on the same line, a name is an infix function.
            _ if matches!(self.previous, "class" | "fun")
                || is_leading(token)
                || (self.end.is_some() && !is_new_line) =>
            {
                false
            }
            _ => token.bytes().next().is_some_and(|first| is_word(first) || matches!(first, b'"' | b'\'' | b'`')),
        };
        (self.previous, self.end) = (token, can_end.then_some(at + token.len()));
        semicolon
    }
}
