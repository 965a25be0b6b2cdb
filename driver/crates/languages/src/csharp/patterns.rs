//! What declares variables inside an expression: patterns, deconstructions and queries.

use super::types::identifier;
use super::vocabulary::ENUMERABLE;
use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{ExprId, Space};

impl Walker<'_> {
    pub fn pattern(&mut self, node: Node<'_>, tested: ExprId) {
        self.nested(node.start(), |walker| {
            let written = walker.field_type(node, "type");
            let value = if written.is_known() { written } else { tested };
            for part in node.children().filter(|part| part.role() != "type") {
                match part.kind() {
                    "identifier" if part.role() == "name" => walker.b.declare(identifier(part), value),
                    "parenthesized_variable_designation" => walker.store(part, value),
                    "positional_pattern_clause" => {
                        for (at, inner) in part.children().filter_map(|it| it.children().last()).enumerate() {
                            let item = walker.b.item(value, at);
                            walker.pattern(inner, item);
                        }
                    }
                    "property_pattern_clause" => part.children().for_each(|it| walker.property_pattern(it, value)),
                    kind if !kind.ends_with("_pattern") => _ = walker.expr(part),
                    kind if node.kind() == "list_pattern" && kind != "slice_pattern" => {
                        let element = walker.b.element(value);
                        walker.pattern(part, element);
                    }
                    _ => walker.pattern(part, value),
                }
            }
        });
    }

    fn property_pattern(&mut self, node: Node<'_>, mut value: ExprId) {
        let (Some(path), Some(inner)) = (node.first(), node.children().nth(1)) else { return };
        for name in path.text().split('.') {
            value = self.b.member(value, name.trim(), Space::FIELD);
            self.b.reference(value, path.start());
        }
        self.pattern(inner, value);
    }

    /// The left side of an assignment, which may take `value` apart and declare variables for its parts.
    pub fn store(&mut self, target: Node<'_>, value: ExprId) {
        self.nested(target.start(), |walker| match target.kind() {
            "declaration_expression" => walker.pattern(target, value),
            "identifier" if target.role() == "name" => walker.b.declare(identifier(target), value),
            "argument" => target.children().last().into_iter().for_each(|inner| walker.store(inner, value)),
            "tuple_expression" | "parenthesized_variable_designation" => {
                for (at, part) in target.children().enumerate() {
                    let item = walker.b.item(value, at);
                    walker.store(part, item);
                }
            }
            _ => _ = walker.expr(target),
        });
    }

    pub fn query(&mut self, node: Node<'_>) -> ExprId {
        let mut selected = ExprId::UNKNOWN;
        for clause in node.children() {
            let mut operands = clause.children().filter(|part| part.role().is_empty());
            match (clause.kind(), clause.field("name")) {
                ("from_clause" | "join_clause", Some(name)) => {
                    let source = operands.next().map_or(ExprId::UNKNOWN, |source| self.expr(source));
                    let (written, element) = (self.field_type(clause, "type"), self.b.element(source));
                    self.declare(name, written, element);
                    for operand in operands {
                        match operand.field("name").filter(|_| operand.kind() == "join_into_clause") {
                            Some(group) => self.b.declare(identifier(group), source),
                            None => _ = self.expr(operand),
                        }
                    }
                }
                ("let_clause", Some(name)) => {
                    let value = self.last_expr(clause);
                    self.b.declare(identifier(name), value);
                }
                ("select_clause", _) => selected = self.last_expr(clause),
                ("group_clause", _) => {
                    let mut key_and_element: Vec<_> = operands.map(|operand| self.expr(operand)).collect();
                    key_and_element.reverse();
                    selected = self.b.builtin("IGrouping`2", &key_and_element);
                }
                ("identifier", _) => self.b.declare(identifier(clause), selected),
                _ => self.operands(clause),
            }
        }
        self.b.builtin(ENUMERABLE, &[selected])
    }
}
