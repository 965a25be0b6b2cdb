//! Cuts text into tokens, and gives a view of them in which any index is safe.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tok {
    /// An identifier that is no keyword.
    Word,
    /// `int`, `unsigned`, `void` and the like.
    Type,
    /// `typeof`, which makes a type of the brackets after it.
    TypeOf,
    /// `struct`, `union` or `enum`.
    Tag,
    Const,
    /// Any other specifier that says nothing about linkage.
    Qualifier,
    Static,
    Extern,
    Typedef,
    /// A keyword whose brackets annotate a declaration.
    Attribute,
    For,
    Goto,
    /// Any other keyword of statements and expressions.
    Control,
    Literal,
    /// `.` or `->`.
    Access,
    /// `##`.
    Paste,
    /// An operator of one character, or a bracket.
    Mark(u8),
    /// Any other operator, or a bracket that has no partner.
    Other,
    /// What lies outside the tokens.
    End,
}

impl Tok {
    pub const OPEN: Self = Self::Mark(b'(');
    pub const CLOSE: Self = Self::Mark(b')');
    pub const BLOCK: Self = Self::Mark(b'{');
    pub const BLOCK_END: Self = Self::Mark(b'}');
    pub const INDEX: Self = Self::Mark(b'[');
    pub const INDEX_END: Self = Self::Mark(b']');
    pub const STAR: Self = Self::Mark(b'*');
    pub const COMMA: Self = Self::Mark(b',');
    pub const SEMICOLON: Self = Self::Mark(b';');
    pub const COLON: Self = Self::Mark(b':');
    pub const ASSIGN: Self = Self::Mark(b'=');
    pub const HASH: Self = Self::Mark(b'#');

    pub fn opens(self) -> bool {
        matches!(self, Self::OPEN | Self::BLOCK | Self::INDEX)
    }

    pub fn closes(self) -> bool {
        matches!(self, Self::CLOSE | Self::BLOCK_END | Self::INDEX_END)
    }

    /// A keyword that only a declaration or a type can hold.
    pub fn is_specifier(self) -> bool {
        use Tok::{Const, Extern, Qualifier, Static, Tag, Type, TypeOf, Typedef};
        matches!(self, Type | TypeOf | Tag | Const | Qualifier | Static | Extern | Typedef)
    }

    pub fn is_statement_keyword(self) -> bool {
        matches!(self, Self::For | Self::Goto | Self::Control)
    }

    fn of_word(word: &[u8]) -> Self {
        match word {
            b"void" | b"char" | b"short" | b"int" | b"long" | b"float" | b"double" | b"signed" | b"unsigned"
            | b"_Bool" | b"_Complex" | b"__int128" | b"__signed__" | b"__auto_type" => Self::Type,
            b"typeof" | b"__typeof" | b"__typeof__" | b"typeof_unqual" | b"_BitInt" => Self::TypeOf,
            b"struct" | b"union" | b"enum" => Self::Tag,
            b"const" | b"constexpr" => Self::Const,
            b"volatile" | b"__volatile__" | b"register" | b"auto" | b"inline" | b"__inline" | b"__inline__"
            | b"restrict" | b"__restrict" | b"__restrict__" | b"_Noreturn" | b"_Thread_local" | b"__thread"
            | b"__extension__" => Self::Qualifier,
            b"static" => Self::Static,
            b"extern" => Self::Extern,
            b"typedef" => Self::Typedef,
            b"__attribute__" | b"__attribute" | b"__declspec" | b"_Alignas" | b"alignas" | b"_Pragma" | b"__pragma"
            | b"_Atomic" | b"asm" | b"__asm" | b"__asm__" => Self::Attribute,
            b"for" => Self::For,
            b"goto" => Self::Goto,
            b"if" | b"else" | b"while" | b"do" | b"switch" | b"case" | b"default" | b"return" | b"break"
            | b"continue" | b"sizeof" | b"_Alignof" | b"alignof" | b"__alignof__" | b"_Generic" | b"_Static_assert" => {
                Self::Control
            }
            _ => Self::Word,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Tok,
    /// How many lines end between the token before and this one. Those inside comments, and continued ones, do not.
    pub breaks: u8,
    pub start: u32,
    pub end: u32,
    /// For a bracket, the index of the other one.
    pub partner: u32,
}

pub(crate) struct Lexer<'s> {
    bytes: &'s [u8],
    at: usize,
    breaks: u8,
    /// Where a comment starts that never ends.
    pub open_comment: Option<u32>,
}

impl<'s> Lexer<'s> {
    pub fn new(text: &'s str) -> Self {
        let at = text.len() - text.trim_start_matches('\u{feff}').len();
        Self { bytes: text.as_bytes(), at, breaks: 1, open_comment: None }
    }

    fn peek(&self, ahead: usize) -> u8 {
        self.bytes.get(self.at + ahead).copied().unwrap_or_default()
    }

    fn skip_blanks(&mut self) {
        while let Some(&byte) = self.bytes.get(self.at) {
            match byte {
                b'\n' => {
                    self.breaks = self.breaks.saturating_add(1);
                    self.at += 1;
                }
                0..=b' ' => self.at += 1,
                b'\\' => {
                    self.at += 1;
                    while matches!(self.peek(0), b' ' | b'\t' | b'\r') {
                        self.at += 1;
                    }
                    self.at += usize::from(self.peek(0) == b'\n');
                }
                b'/' if self.peek(1) == b'*' => {
                    let body = &self.bytes[self.at + 2..];
                    let end = memchr::memchr_iter(b'/', body).find(|&slash| body[..slash].ends_with(b"*"));
                    self.open_comment = end.is_none().then_some(self.at as u32);
                    self.at = end.map_or(self.bytes.len(), |slash| self.at + slash + 3);
                }
                b'/' if self.peek(1) == b'/' => {
                    let rest = &self.bytes[self.at..];
                    let is_continued = |end: usize| rest[..end].ends_with(b"\\") || rest[..end].ends_with(b"\\\r");
                    self.at += memchr::memchr_iter(b'\n', rest).find(|&end| !is_continued(end)).unwrap_or(rest.len());
                }
                _ => break,
            }
        }
    }

    /// Skips the `"tag(...)tag"` of a raw string, whose tag has at most 16 characters. Says whether there is one.
    fn skip_raw(&mut self) -> bool {
        let rest = &self.bytes[self.at + 1..];
        let Some(open) = rest.iter().take(17).position(|&byte| byte == b'(') else { return false };
        let closing = [b")", &rest[..open], b"\""].concat();
        self.at += 1 + memchr::memmem::find(rest, &closing).map_or(rest.len(), |at| at + closing.len());
        true
    }

    /// A literal that is not closed ends with its line, as an apostrophe in the text of an `#error` does.
    fn skip_quoted(&mut self, quote: u8) {
        while let Some(&byte) = self.bytes.get(self.at).filter(|&&byte| byte != b'\n') {
            let escaped = if self.peek(1) == b'\r' { 2 } else { 1 };
            self.at = self.bytes.len().min(self.at + 1 + if byte == b'\\' { escaped } else { 0 });
            if byte == quote {
                break;
            }
        }
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        self.skip_blanks();
        let (start, first) = (self.at, *self.bytes.get(self.at)?);
        self.at += 1;
        let kind = match (first, self.peek(0)) {
            (b'0'..=b'9', _) => {
                while is_word_byte(self.peek(0)) || (matches!(self.peek(0), b'.' | b'\'') && is_word_byte(self.peek(1)))
                {
                    self.at += 1;
                }
                Tok::Literal
            }
            _ if is_word_byte(first) => {
                while is_word_byte(self.peek(0)) {
                    self.at += 1;
                }
                let word = &self.bytes[start..self.at];
                let is_raw = self.peek(0) == b'"' && matches!(word, b"R" | b"LR" | b"uR" | b"UR" | b"u8R");
                if is_raw && self.skip_raw() { Tok::Literal } else { Tok::of_word(word) }
            }
            (b'"' | b'\'', _) => {
                self.skip_quoted(first);
                Tok::Literal
            }
            (b'.', b'.') if self.peek(1) == b'.' => {
                self.at += 2;
                Tok::Other
            }
            (b'.', _) => Tok::Access,
            (b'-', b'>')
            | (b'#', b'#')
            | (b'-', b'-')
            | (b':', b':')
            | (b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=') => {
                self.at += 1;
                match &self.bytes[start..self.at] {
                    b"->" => Tok::Access,
                    b"##" => Tok::Paste,
                    _ => Tok::Other,
                }
            }
            _ => Tok::Mark(first),
        };
        let breaks = std::mem::take(&mut self.breaks);
        Some(Token { kind, breaks, start: start as u32, end: self.at as u32, partner: 0 })
    }
}

/// Tokens whose brackets are paired, with their text.
#[derive(Clone, Copy)]
pub(crate) struct Code<'t, 's> {
    pub tokens: &'t [Token],
    pub source: &'s str,
}

impl<'s> Code<'_, 's> {
    pub fn len(self) -> usize {
        self.tokens.len()
    }

    pub fn kind(self, at: usize) -> Tok {
        self.tokens.get(at).map_or(Tok::End, |token| token.kind)
    }

    pub fn before(self, at: usize) -> Tok {
        self.kind(at.wrapping_sub(1))
    }

    pub fn breaks(self, at: usize) -> u8 {
        self.tokens.get(at).map_or(u8::MAX, |token| token.breaks)
    }

    pub fn text(self, at: usize) -> &'s str {
        let text = self.tokens.get(at).and_then(|token| self.source.get(token.start as usize..token.end as usize));
        text.unwrap_or_default()
    }

    pub fn offset(self, at: usize) -> u32 {
        self.tokens.get(at).map_or(self.source.len() as u32, |token| token.start)
    }

    /// The bytes that these tokens cover.
    pub fn span(self, tokens: Range<usize>) -> Range<u32> {
        let last = self.tokens.get(tokens.end.min(self.len()).wrapping_sub(1));
        let start = self.offset(tokens.start);
        start..last.map_or(start, |last| last.end.max(start))
    }

    /// Whether no blank stands between this token and the next.
    pub fn touches_next(self, at: usize) -> bool {
        self.span(at..at + 1).end == self.offset(at + 1)
    }

    pub fn partner(self, bracket: usize) -> usize {
        self.tokens.get(bracket).map_or(bracket, |token| token.partner as usize)
    }

    /// The next token, past any brackets that this one opens.
    pub fn after(self, at: usize) -> usize {
        if self.kind(at).opens() { self.partner(at).max(at) + 1 } else { at + 1 }
    }

    /// What the brackets that open here hold.
    pub fn inside(self, open: usize) -> Range<usize> {
        open + 1..self.after(open) - 1
    }

    /// The tokens of `range` that lie in none of its brackets. An opening bracket stands for all that it holds.
    pub fn level(self, range: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(range.start), move |&at| Some(self.after(at))).take_while(move |&at| at < range.end)
    }

    /// The parts of `range` between its commas.
    pub fn list(self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> + Clone {
        let commas = self.level(range.clone()).filter(move |&at| self.kind(at) == Tok::COMMA);
        commas.chain([range.end]).scan(range.start, |start, end| Some(std::mem::replace(start, end + 1)..end))
    }

    /// Whether this is a word with round brackets after it.
    pub fn is_applied(self, at: usize) -> bool {
        self.kind(at) == Tok::Word && self.kind(at + 1) == Tok::OPEN
    }

    /// Whether a word is spelled as macros and constants are.
    pub fn is_capitals(self, at: usize) -> bool {
        !self.text(at).bytes().any(|byte| byte.is_ascii_lowercase() || !byte.is_ascii())
    }
}
