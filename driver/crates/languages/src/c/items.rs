//! Cuts a file's code into its top-level declarations, function definitions and uses of macros.

use super::declarators::{Brackets, Declarator, Part};
use super::tokens::{Code, Tok};
use std::ops::Range;

/// How many tokens the declarations of a function's old-style parameters may take.
const MAX_OLD_STYLE: usize = 400;

pub(super) struct Item {
    pub tokens: Range<usize>,
    pub shape: Shape,
}

pub(super) enum Shape {
    /// `body` is the opening brace.
    Function {
        declarator: Declarator,
        body: usize,
    },
    Declaration {
        record: Option<Record>,
        parts: Vec<Part>,
    },
    /// Code that declares nothing that can be named.
    Loose,
}

/// A struct, union or enum with its members.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub keyword: usize,
    pub tag: Option<usize>,
    pub body: usize,
}

/// Also gives the offsets of the blocks that belong to no definition.
pub(super) fn split(code: Code<'_, '_>) -> (Vec<Item>, Vec<u32>) {
    let (mut items, mut lost, mut start) = (Vec::new(), Vec::new(), 0);
    while start < code.len() {
        start = match code.kind(start) {
            Tok::SEMICOLON | Tok::BLOCK_END | Tok::Other => start + 1,
            Tok::Extern if (code.kind(start + 1), code.kind(start + 2)) == (Tok::Literal, Tok::BLOCK) => start + 3,
            _ => {
                let (end, shape) =
                    code.lone_macro(start).map_or_else(|| code.item(start, &mut lost), |end| (end, Shape::Loose));
                items.push(Item { tokens: start..end, shape });
                end.max(start + 1)
            }
        };
    }
    (items, lost)
}

impl Code<'_, '_> {
    /// The end of a macro that needs no semicolon and is no part of the declaration after it.
    fn lone_macro(self, start: usize) -> Option<usize> {
        let is_applied = |at| self.is_applied(at);
        let end = if is_applied(start) { self.after(start + 1) } else { start + 1 };
        let next = self.kind(end);
        let is_apart = match self.breaks(end) {
            0 => false,
            1 if is_applied(end) => is_applied(start) && (self.is_capitals(end) || self.text(end) == self.text(start)),
            1 => next == Tok::Typedef || (is_applied(start) && self.is_capitals(start) && next == Tok::Static),
            _ => next == Tok::Word || next == Tok::End || next.is_specifier(),
        };
        let is_macro = self.kind(start) == Tok::Word
            && if is_applied(start) { self.old_style_body(start + 1).is_none() } else { self.is_capitals(start) };
        (is_apart && is_macro).then_some(end)
    }

    fn item(self, start: usize, lost: &mut Vec<u32>) -> (usize, Shape) {
        let (mut at, mut keyword, mut record, mut has_value) = (start, None, None, false);
        let function = |head: Range<usize>, body| {
            let declarator =
                self.declarator(head, false).filter(|found| !matches!(found, Declarator::Object { .. }))?;
            Some((self.after(body), Shape::Function { declarator, body }))
        };
        loop {
            match self.kind(at) {
                Tok::SEMICOLON | Tok::BLOCK_END | Tok::End => break,
                _ if has_value => {}
                Tok::ASSIGN => has_value = true,
                Tok::Tag => keyword = Some(at),
                Tok::OPEN => {
                    let body = self.old_style_body(at);
                    if let Some(found) = body.and_then(|body| function(start..self.after(at), body)) {
                        return found;
                    }
                }
                Tok::BLOCK => match keyword.take().and_then(|keyword| self.record(keyword, at)) {
                    Some(found) => record = Some(found),
                    None => {
                        return function(start..at, at).unwrap_or_else(|| {
                            lost.push(self.offset(at));
                            (self.after(at), Shape::Loose)
                        });
                    }
                },
                _ => {}
            }
            at = self.after(at);
        }
        // A file that is included in the middle of a body or a table holds statements or values.
        let is_fragment = self.kind(start).is_statement_keyword()
            || self.kind(start) == Tok::Literal
            || self.kind(start + 1) == Tok::COMMA;
        let shape = match is_fragment {
            true => Shape::Loose,
            false => Shape::Declaration { record, parts: self.declarators(start..at).collect() },
        };
        (at + usize::from(self.kind(at) == Tok::SEMICOLON), shape)
    }

    /// The record that starts at this token, if one does.
    pub(super) fn record_at(self, at: usize) -> Option<Record> {
        let keyword = Some(at).filter(|&at| self.kind(at) == Tok::Tag)?;
        let mut ahead = self.level(keyword + 1..self.len());
        let body = ahead.find(|&at| matches!(self.kind(at), Tok::BLOCK | Tok::SEMICOLON | Tok::Tag))?;
        self.record(keyword, body).filter(|_| self.kind(body) == Tok::BLOCK)
    }

    /// The record that starts at `keyword`, unless the brace at `body` starts a function that returns one.
    fn record(self, keyword: usize, body: usize) -> Option<Record> {
        let mut tag = None;
        for at in self.level(keyword + 1..body) {
            match self.kind(at) {
                Tok::Word if self.kind(at + 1) != Tok::OPEN => tag = Some(at),
                Tok::OPEN if tag.is_some() && self.before(at) != Tok::Attribute => return None,
                Tok::Word | Tok::Attribute | Tok::OPEN | Tok::INDEX => {}
                Tok::COLON if self.text(keyword) == "enum" => break,
                _ => return None,
            }
        }
        Some(Record { keyword, tag, body })
    }

    /// The brace of `(a, b) int a; char *b; {`, given its first bracket.
    fn old_style_body(self, open: usize) -> Option<usize> {
        let first = self.after(open);
        let starts_declaration = self.kind(first) == Tok::Word || self.kind(first).is_specifier();
        if !starts_declaration || self.brackets(open) != Brackets::Names {
            return None;
        }
        let ahead = self.level(first..self.len().min(first + MAX_OLD_STYLE));
        let body = ahead.clone().find(|&at| matches!(self.kind(at), Tok::BLOCK | Tok::ASSIGN))?;
        let is_parameter = |at| self.inside(open).take(MAX_OLD_STYLE).any(|name| self.text(name) == self.text(at));
        let end = ahead.take_while(|&at| at < body).find(|&at| self.kind(at) == Tok::SEMICOLON)?;
        let declares_parameter = || {
            let declarator = self.declarators(first..end).next().and_then(|part| part.declarator);
            declarator.is_some_and(|declarator| is_parameter(declarator.name()))
        };
        (self.kind(body) == Tok::BLOCK && self.before(body) == Tok::SEMICOLON && declares_parameter()).then_some(body)
    }
}
