//! The types of declarations, and of the expressions that stand before `.` and `->`.

use super::declarators::Declarator;
use super::tokens::{Code, Tok};
use super::vocabulary::{CALLABLE, TAGS};
use super::walker::Walker;
use graphify_facts::{ExprId, Space};
use std::ops::Range;

/// How many tokens of a declaration are searched for its type.
const MAX_SPECIFIERS: usize = 12;
/// How many links of `a->b[0].c` are followed back.
const MAX_CHAIN: u8 = 12;

impl<'s> Walker<'s> {
    /// A value of the record or typedef that these specifiers name. Any other type has no fields, and is unknown.
    pub(super) fn named_type(&mut self, code: Code<'_, 's>, specifiers: Range<usize>) -> ExprId {
        let mut named = None;
        for at in code.level(specifiers).take(MAX_SPECIFIERS) {
            match code.kind(at) {
                Tok::Tag if code.kind(at + 1) == Tok::Word && code.text(at) != "enum" => {
                    named = Some((at + 1, TAGS));
                    break;
                }
                Tok::Tag | Tok::Type | Tok::TypeOf => return ExprId::UNKNOWN,
                Tok::STAR | Tok::COMMA => break,
                // In `API local __must_check node_t CALL`, the others are macros.
                Tok::Word if code.text(at).starts_with("__") || code.is_applied(at) => {}
                Tok::Word if named.is_none_or(|(first, _)| code.is_capitals(first) || !code.is_capitals(at)) => {
                    named = Some((at, Space::TYPE))
                }
                _ => {}
            }
        }
        named.filter(|&(at, space)| space == TAGS || !self.b.is_local(code.text(at))).map_or(
            ExprId::UNKNOWN,
            |(at, space)| {
                let class = self.look_up(code.text(at), space);
                self.b.instance(class, &[])
            },
        )
    }

    /// What a declarator holds, given the type of its specifiers. In `node_t *(*next)(void)` that is no `node_t`.
    pub(super) fn held(code: Code<'_, 's>, declarator: Declarator, base: ExprId) -> ExprId {
        let is_plain = matches!(declarator, Declarator::Object { name } if code.kind(name + 1) != Tok::CLOSE
            || code.kind(name + 2) != Tok::OPEN);
        if is_plain { base } else { ExprId::UNKNOWN }
    }

    /// The field whose name stands at `at`, after a `.` or `->`.
    pub(super) fn field(&mut self, code: Code<'_, 's>, at: usize) -> ExprId {
        self.ending_at(code, at, MAX_CHAIN)
    }

    /// What the braces that open at `at` fill, if they are an initialiser.
    pub(super) fn filled_by(&mut self, code: Code<'_, 's>, at: usize) -> ExprId {
        match code.before(at) {
            Tok::ASSIGN => self.ending_at(code, at.wrapping_sub(2), MAX_CHAIN),
            // An element of the array around it.
            Tok::BLOCK | Tok::COMMA => self.filling,
            Tok::CLOSE if code.kind(at + 1) == Tok::Access => self.named_type(code, code.inside(code.partner(at - 1))),
            _ => ExprId::UNKNOWN,
        }
    }

    /// The value of the postfix expression whose last token is `last`.
    fn ending_at(&mut self, code: Code<'_, 's>, last: usize, links: u8) -> ExprId {
        let Some(links) = links.checked_sub(1) else { return ExprId::UNKNOWN };
        let text = code.text(last);
        match (code.kind(last), code.before(last)) {
            (Tok::Word, Tok::Access) => {
                let owner = self.ending_at(code, last.wrapping_sub(2), links);
                self.b.member(owner, text, Space::VALUE)
            }
            (Tok::Word, Tok::Paste) => ExprId::UNKNOWN,
            (Tok::Word, _) if self.b.is_local(text) => self.b.name(text, Space::VALUE),
            (Tok::Word, _) => self.look_up(text, Space::VALUE),
            // `{ .size = 1, [2].size = 3 }`
            (Tok::BLOCK | Tok::COMMA, _) => self.filling,
            (Tok::INDEX_END, _) => self.ending_at(code, code.partner(last).wrapping_sub(1), links),
            (Tok::CLOSE, _) => self.bracketed(code, code.partner(last), links),
            _ => ExprId::UNKNOWN,
        }
    }

    /// The value that ends with the round brackets at `open`: a call, a cast, or what they hold.
    fn bracketed(&mut self, code: Code<'_, 's>, open: usize, links: u8) -> ExprId {
        let inside = code.inside(open);
        if code.before(open) == Tok::Word {
            let is_function = code.before(open - 1) != Tok::Access && !self.b.is_local(code.text(open - 1));
            let callee =
                if is_function { self.look_up(code.text(open - 1), CALLABLE) } else { return ExprId::UNKNOWN };
            return self.application(callee, code, open);
        }
        let first = code.level(inside.clone()).find(|&at| code.kind(at) != Tok::STAR).unwrap_or(inside.end);
        if code.kind(first) == Tok::OPEN && code.before(code.partner(first)) == Tok::STAR {
            return self.named_type(code, code.inside(first));
        }
        let is_operand = |at| {
            matches!(code.kind(at), Tok::Word | Tok::Access | Tok::OPEN | Tok::INDEX | Tok::STAR | Tok::Mark(b'&'))
        };
        if code.before(open) == Tok::CLOSE || !code.level(inside.clone()).take(MAX_SPECIFIERS).all(is_operand) {
            return ExprId::UNKNOWN;
        }
        self.ending_at(code, inside.end.wrapping_sub(1), links)
    }
}
