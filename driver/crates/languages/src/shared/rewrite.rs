//! For the front ends that respell a file before its grammar reads it. Every byte keeps its offset, so positions in
//! the tree are positions in the file.

use std::ops::{Deref, DerefMut, Range};

/// A copy of a text in which bytes can be replaced, and none added or removed.
pub struct Rewrite<'t> {
    original: &'t str,
    bytes: Box<[u8]>,
}

impl<'t> Rewrite<'t> {
    pub fn of(original: &'t str) -> Self {
        Self { original, bytes: original.as_bytes().into() }
    }

    /// Turns `range` into spaces. Its line breaks stay, since they may end a statement.
    pub fn blank(&mut self, range: Range<usize>) {
        self.bytes.get_mut(range).into_iter().flatten().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }

    /// Writes `text` over what stands at `at`.
    pub fn put(&mut self, at: usize, text: &str) {
        self.bytes.iter_mut().skip(at).zip(text.bytes()).for_each(|(byte, new)| *byte = new);
    }

    /// The new text, or the original if a change has cut a character in two.
    pub fn finish(self) -> String {
        String::from_utf8(self.bytes.into()).unwrap_or_else(|_| self.original.to_owned())
    }
}

impl Deref for Rewrite<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl DerefMut for Rewrite<'_> {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }
}

/// Whether a byte can be part of an identifier, a keyword or a number.
pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// [`is_word`] for a character.
pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The length of the comment that starts `source`, in a language where `/* /* these */ nest */`. None if it never ends.
pub fn nested_comment_len(source: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (2, 1_usize);
    while depth > 0 {
        at += memchr::memchr2(b'*', b'/', source.get(at..)?)?;
        (depth, at) = match source[at..] {
            [b'*', b'/', ..] => (depth - 1, at + 2),
            [b'/', b'*', ..] => (depth + 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    Some(at)
}
