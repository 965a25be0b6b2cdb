//! Patterns and conditions. The grammar leaves both as flat runs of tokens.

use super::vocabulary::Operation;
use super::walker::{Walker, word};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{ExprId, Space};

impl Walker<'_> {
    /// The conditions of an `if`, a `guard` or a `while`.
    pub fn conditions(&mut self, node: Node<'_>) {
        let tokens: Vec<_> = node.tokens().skip(1).take_while(|token| !matches!(token.kind(), "{" | "else")).collect();
        let mut depth = 0;
        let ends_clause = |token: &Node<'_>| {
            depth += i32::from(token.kind() == "(") - i32::from(token.kind() == ")");
            depth == 0 && token.kind() == ","
        };
        for clause in tokens.split(ends_clause) {
            match clause.iter().position(|token| token.kind() == "=") {
                Some(at) => {
                    let values = clause[at + 1..].iter().filter(|token| token.kind() != "?");
                    let value = values.fold(ExprId::UNKNOWN, |_, &value| self.expr(value));
                    self.pattern(&clause[..at], value, false);
                }
                // `if let name` unwraps a variable, which changes nothing here.
                None => clause.iter().for_each(|&token| _ = self.expr(token)),
            }
        }
    }

    /// Matches `subject` against a pattern. With `binds`, a plain name declares a variable.
    pub fn pattern(&mut self, tokens: &[Node<'_>], subject: ExprId, binds: bool) {
        let (Some(&first), Some(&last)) = (tokens.first(), tokens.last()) else { return };
        let (tail, init) = (&tokens[1..], &tokens[..tokens.len() - 1]);
        self.nested(first.start(), |walker| match (first.kind(), last.kind()) {
            ("case", _) => walker.pattern(tail, subject, false),
            ("value_binding_pattern", _) => walker.pattern(tail, subject, true),
            (_, "?") => walker.pattern(init, subject, binds),
            (_, "type_annotation") => {
                let ty = walker.ty(last);
                walker.b.expect(subject, ty);
                walker.pattern(init, ty, binds);
            }
            _ if init.last().is_some_and(|keyword| keyword.kind() == "as") => {
                let ty = walker.ty(last);
                walker.pattern(&init[..init.len() - 1], ty, binds);
            }
            (_, ")") => walker.destructure(tokens, subject, binds),
            ("pattern" | "switch_pattern", _) => walker.pattern(&first.tokens().collect::<Vec<_>>(), subject, binds),
            ("simple_identifier", _) if binds && tail.is_empty() => walker.b.declare(word(first), subject),
            (_, "simple_identifier") if !tail.is_empty() => {
                let case = walker.case(tokens, subject, Space::FIELD);
                walker.b.reference(case, last.start());
            }
            _ => {
                let value = walker.expr(last);
                walker.b.expect(value, subject);
            }
        });
    }

    /// The member that `.name` or `Type.name` means, with the subject's type arguments.
    fn case(&mut self, path: &[Node<'_>], subject: ExprId, space: Space) -> ExprId {
        let written = path.first().filter(|first| first.kind() == "user_type").map(|&written| self.ty(written));
        let value = written.map_or(subject, |written| self.b.narrow(subject, written));
        let ty = self.b.type_of(value);
        self.b.member(ty, path.last().map_or("", |&name| word(name)), space)
    }

    /// A tuple, or an enum's case with its payload.
    fn destructure(&mut self, tokens: &[Node<'_>], subject: ExprId, binds: bool) {
        let (path, list) = tokens.split_at(tokens.iter().position(|token| token.kind() == "(").unwrap_or(0));
        let items: Vec<_> = list.iter().filter(|token| token.kind() == "pattern").collect();
        let whole = match path.last() {
            None if items.len() > 1 => subject,
            Some(name) if name.text() != "some" => {
                let case = self.case(path, subject, Space::VALUE);
                self.b.op(Operation::Payload, &[case])
            }
            _ => self.b.tuple(&[subject]),
        };
        for (index, &&item) in items.iter().enumerate() {
            let part = self.b.item(whole, index);
            self.pattern(&[item], part, binds);
        }
    }
}
