//! Patterns, and the `let` that binds one.

use super::vocabulary::Operation;
use super::walker::{Walker, identifier, is_capitalised};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{ExprId, Space};

/// Where a part of a tuple stands. Those after `..` count from its end.
enum Position {
    FromStart(usize),
    FromEnd(usize),
}

impl Walker<'_> {
    pub fn let_declaration(&mut self, node: Node<'_>) {
        let written = self.field_type(node, "type");
        let given = node.field("value").map_or(ExprId::UNKNOWN, |value| self.expr_as(value, written));
        self.field_expr(node, "alternative");
        let value = match node.field("type") {
            Some(ty) if ty.text().contains('_') => self.same(&[written, given]),
            Some(_) => self.b.sourced(written, given),
            None => given,
        };
        if let Some(pattern) = node.field("pattern") {
            self.pattern(pattern, value);
        }
    }

    /// The one type that all of `values` have.
    pub fn same(&mut self, values: &[ExprId]) -> ExprId {
        /// Further values of a long `match` or array say nothing new.
        const ENOUGH: usize = 8;
        let says_something = |value: &ExprId| !matches!(*value, ExprId::UNKNOWN | ExprId::NOTHING);
        let mut telling: Vec<_> = values.iter().copied().filter(says_something).take(ENOUGH).collect();
        telling.dedup();
        match telling[..] {
            [] if values.contains(&ExprId::UNKNOWN) => ExprId::UNKNOWN,
            [] => ExprId::NOTHING,
            [only] => only,
            _ => {
                let (ty, any) = (self.b.op(Operation::Same, &telling), self.b.union(&telling));
                self.b.sourced(ty, any)
            }
        }
    }

    /// Declares the variables of a pattern that matches `value`.
    pub fn pattern(&mut self, node: Node<'_>, value: ExprId) {
        self.nested(node.start(), |walker| {
            match node.kind() {
                "identifier" if !is_capitalised(node.text()) => walker.b.declare(identifier(node), value),
                "identifier" | "scoped_identifier" => drop(walker.expr(node)),
                "tuple_pattern" if node.child(",").is_some() => {
                    walker.positions(node, |walker, position| match position {
                        Position::FromStart(index) => walker.b.item(value, index),
                        Position::FromEnd(count) => {
                            let count = walker.operand(&count.to_string());
                            walker.b.op(Operation::FromEnd, &[value, count])
                        }
                    });
                }
                "tuple_struct_pattern" => {
                    let path = walker.pattern_path(node, Space::VALUE);
                    walker.positions(node, |walker, position| match position {
                        Position::FromStart(index) => walker.field_of(path, value, &index.to_string()),
                        Position::FromEnd(_) => ExprId::UNKNOWN,
                    });
                }
                "struct_pattern" => walker.struct_pattern(node, value),
                "slice_pattern" => {
                    let element = walker.b.element(value);
                    for part in node.children() {
                        walker.pattern(
                            part,
                            if part.child("remaining_field_pattern").is_some() { value } else { element },
                        );
                    }
                }
                "tuple_pattern" | "or_pattern" | "captured_pattern" | "ref_pattern" | "mut_pattern"
                | "reference_pattern" => node.children().for_each(|part| walker.pattern(part, value)),
                _ => {}
            }
            ExprId::NOTHING
        });
    }

    fn pattern_path(&mut self, pattern: Node<'_>, space: Space) -> ExprId {
        let Some(path) = pattern.field("type") else { return ExprId::UNKNOWN };
        let named = self.path(path, space);
        self.refer(named, path.start());
        named
    }

    /// Matches the parts of a tuple.
    fn positions(&mut self, node: Node<'_>, part_at: impl Fn(&mut Self, Position) -> ExprId) {
        let mut is_counted = true;
        let parts = node.tokens().filter(|part| part.role() != "type" && !matches!(part.kind(), "(" | "," | ")"));
        let count = parts.clone().count();
        for (index, part) in parts.enumerate().filter(|(_, part)| part.kind() != "_") {
            is_counted &= part.kind() != "remaining_field_pattern";
            let value = part_at(
                self,
                if is_counted { Position::FromStart(index) } else { Position::FromEnd(count - index - 1) },
            );
            self.pattern(part, value);
        }
    }

    fn struct_pattern(&mut self, node: Node<'_>, value: ExprId) {
        let path = self.pattern_path(node, Space::TYPE);
        for field in node.children().filter(|field| field.kind() == "field_pattern") {
            let Some(name) = field.field("name") else { continue };
            node.field("type").into_iter().for_each(|written| _ = self.named_field(written, path, name));
            let value = self.field_of(path, value, identifier(name));
            match field.field("pattern") {
                Some(pattern) => self.pattern(pattern, value),
                None => self.b.declare(identifier(name), value),
            }
        }
    }

    /// A field of `value`, which is the struct or the variant that `path` names.
    pub fn field_of(&mut self, path: ExprId, value: ExprId, name: &str) -> ExprId {
        let name = self.operand(name);
        self.b.op(Operation::Field, &[path, value, name])
    }
}
