//! Finds the name that a declaration declares, among types, attributes and macros that are not known.

use super::tokens::{Code, Tok};
use std::ops::Range;

/// Tokens are given by their indices.
#[derive(Clone, Copy, Debug)]
pub(super) enum Declarator {
    /// A variable, or the name of a typedef.
    Object {
        name: usize,
    },
    Function {
        name: usize,
        parameters: usize,
    },
    /// A macro with arguments stands where the name should, as in `DEFINE_LOCK(name)` or `int PREFIXED(name)(void)`.
    Macro {
        name: usize,
    },
}

impl Declarator {
    pub fn name(self) -> usize {
        match self {
            Self::Object { name } | Self::Function { name, .. } | Self::Macro { name } => name,
        }
    }
}

/// What a pair of round brackets can be.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Brackets {
    Arguments,
    /// Names alone, which may be types, old-style parameters or arguments.
    Names,
    Parameters,
}

impl Code<'_, '_> {
    /// Reads a declaration up to its initialiser or body. `has_type` says that the type stands before `range`.
    pub(super) fn declarator(self, mut range: Range<usize>, mut has_type: bool) -> Option<Declarator> {
        while let Some(open) = self.level(range.clone()).find(|&at| self.wraps_pointer(at, range.end)) {
            (range, has_type) = (self.inside(open), true);
        }
        self.function(range.clone(), has_type).or_else(|| self.object(range, has_type))
    }

    /// Whether these are the first brackets of `(*name)(int)` or `(CALL *name)[2]`.
    pub(super) fn wraps_pointer(self, open: usize, end: usize) -> bool {
        self.kind(open) == Tok::OPEN
            && (self.kind(open + 1) == Tok::STAR
                || (self.kind(open + 1), self.kind(open + 2)) == (Tok::Word, Tok::STAR))
            && !matches!(self.before(open), Tok::Attribute | Tok::TypeOf)
            && self.after(open) < end
            && match self.kind(self.after(open)) {
                Tok::OPEN | Tok::INDEX => true,
                Tok::Word => self.kind(open + 1) == Tok::STAR && self.is_doubled(self.after(open) + 1),
                _ => false,
            }
    }

    /// Whether these are the brackets of `OF((int a))`, which old compilers are given without their contents.
    fn is_doubled(self, open: usize) -> bool {
        (self.kind(open), self.kind(open + 1)) == (Tok::OPEN, Tok::OPEN) && self.after(open + 1) + 1 == self.after(open)
    }

    pub(super) fn brackets(self, open: usize) -> Brackets {
        let mut found = if self.inside(open).is_empty() { Brackets::Parameters } else { Brackets::Names };
        for part in self.list(self.inside(open)) {
            let (first, second) = (self.kind(part.start), self.kind(part.start + 1));
            let is_operand = |at| match self.kind(at) {
                Tok::Mark(mark) => !b"*([".contains(&mark),
                kind => matches!(kind, Tok::Literal | Tok::Access) || kind.is_statement_keyword(),
            };
            if self.level(part).any(is_operand) || matches!(first, Tok::STAR | Tok::OPEN) {
                return Brackets::Arguments;
            }
            if first.is_specifier() || (first == Tok::Word && !matches!(second, Tok::COMMA | Tok::CLOSE)) {
                found = Brackets::Parameters;
            }
        }
        found
    }

    /// Macros with arguments stand both before and after a function's name. The name is the last one that has a type
    /// before it and parameters after it.
    fn function(self, range: Range<usize>, mut has_type: bool) -> Option<Declarator> {
        let (mut best, mut leading) = (None, None);
        for at in self.level(range.clone()) {
            let is_applied = self.kind(at + 1) == Tok::OPEN && at + 1 < range.end;
            match self.kind(at) {
                Tok::Word if is_applied && !has_type => leading = Some(at),
                Tok::OPEN if has_type => match self.function_before(at, range.start) {
                    Some((found, Brackets::Parameters)) => best = Some(found),
                    Some((found, Brackets::Names)) => best = best.or(Some(found)),
                    _ => {}
                },
                Tok::OPEN => has_type = self.before(at) != Tok::Attribute,
                Tok::Word | Tok::Type | Tok::Tag | Tok::STAR => has_type = true,
                _ => {}
            }
        }
        let is_last = |&name: &usize| self.level(name + 1..range.end).all(|at| self.is_annotation(at));
        best.or(leading.filter(is_last).map(|name| Declarator::Macro { name }))
    }

    fn is_annotation(self, at: usize) -> bool {
        matches!(self.kind(at), Tok::OPEN | Tok::INDEX | Tok::Attribute) || self.text(at).starts_with("__")
    }

    /// The function whose parameters would be the brackets at `open`.
    fn function_before(self, open: usize, start: usize) -> Option<(Declarator, Brackets)> {
        let last = open.checked_sub(1).filter(|&last| last >= start)?;
        let function = |name, parameters| Some((Declarator::Function { name, parameters }, self.brackets(parameters)));
        let follows_word = last > start && self.before(last) == Tok::Word;
        match self.kind(last) {
            Tok::Word if self.is_doubled(open) => function(last.checked_sub(1).filter(|_| follows_word)?, open + 1),
            // `NO_THROW(name(int a))`
            Tok::Word
                if (self.kind(open + 1), self.kind(open + 2)) == (Tok::Word, Tok::OPEN)
                    && self.after(open + 2) + 1 == self.after(open)
                    && self.brackets(open + 2) == Brackets::Parameters =>
            {
                function(open + 1, open + 2)
            }
            Tok::Word if follows_word && self.is_annotation(last) && self.brackets(open) == Brackets::Names => None,
            Tok::Word => function(last, open),
            Tok::CLOSE if self.before(last) == Tok::Word => {
                let wrapper = self.partner(last).checked_sub(1).filter(|&wrapper| wrapper >= start);
                match wrapper.filter(|&name| self.kind(name) == Tok::Word && self.touches_next(name)) {
                    Some(name) if name > start => Some((Declarator::Macro { name }, Brackets::Parameters)),
                    _ => function(last - 1, open).map(|(found, _)| (found, Brackets::Parameters)),
                }
            }
            _ => None,
        }
    }

    /// The last word after the type, not counting those that are spelled like attribute macros.
    fn object(self, range: Range<usize>, mut has_type: bool) -> Option<Declarator> {
        let (mut name, mut is_sure) = (None, false);
        let mut has_plain_type = has_type;
        for at in self.level(range.clone()) {
            match self.kind(at) {
                Tok::Word if self.before(at) == Tok::Tag => {}
                Tok::Word if self.kind(at + 1) == Tok::OPEN && at + 1 < range.end => has_type = true,
                Tok::Word => {
                    let is_plain = !self.is_capitals(at) && !self.is_annotation(at);
                    if has_type && (is_plain || !is_sure) && (name.is_none() || !self.is_annotation(at)) {
                        (name, is_sure) = (Some(at), is_plain && has_plain_type);
                    }
                    (has_type, has_plain_type) = (true, has_plain_type || is_plain);
                }
                Tok::Type | Tok::TypeOf | Tok::Tag | Tok::STAR | Tok::BLOCK => {
                    (name, is_sure, has_type, has_plain_type) = (None, false, true, true);
                }
                Tok::INDEX | Tok::COLON if name.is_some() => break,
                Tok::OPEN if self.kind(at + 1) == Tok::STAR && self.kind(at + 2) == Tok::Word && name.is_none() => {
                    name = Some(at + 2).filter(|_| self.before(at) != Tok::TypeOf);
                }
                _ => {}
            }
        }
        name.map(|name| Declarator::Object { name })
    }

    /// Each declarator of a declaration, with its tokens and whether it has an initialiser.
    pub(super) fn declarators(self, range: Range<usize>) -> impl Iterator<Item = Part> {
        self.list(range).enumerate().map(move |(index, tokens)| {
            let value = self.level(tokens.clone()).find(|&at| self.kind(at) == Tok::ASSIGN).unwrap_or(tokens.end);
            let head = tokens.start..value;
            Part { declarator: self.declarator(head.clone(), index > 0), head, value: value..tokens.end }
        })
    }
}

/// What stands between the commas of a declaration.
pub(super) struct Part {
    pub declarator: Option<Declarator>,
    pub head: Range<usize>,
    /// The initialiser, from its `=` on.
    pub value: Range<usize>,
}
