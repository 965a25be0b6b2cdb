//! Statements. A variable keeps its type, so branches matter only for the names that they bind.

use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::ExprId;

impl Walker<'_> {
    /// Gives the value of an `if`, a `switch` or a block of one expression.
    pub fn statement(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "statements" => {
                let values = self.in_block(|walker| node.children().map(|it| walker.expr(it)).enumerate().last());
                return values.filter(|&(index, _)| index == 0).map(|(_, only)| only).unwrap_or_default();
            }
            "if_statement" => return self.branches(node),
            "switch_statement" => return self.switch(node),
            "class_declaration" | "protocol_declaration" => self.type_declaration(node),
            "typealias_declaration" => self.alias(node),
            "function_declaration" | "protocol_function_declaration" | "macro_declaration" => self.function(node),
            "init_declaration" | "deinit_declaration" | "subscript_declaration" => self.function(node),
            "property_declaration" => self.locals(node),
            "guard_statement" => {
                // What the conditions bind is for the code below, and not for the `else`.
                self.block_of(node);
                self.conditions(node);
            }
            "while_statement" => self.in_block(|walker| {
                walker.conditions(node);
                walker.block_of(node);
            }),
            "for_statement" => self.in_block(|walker| walker.for_loop(node)),
            "catch_block" => self.in_block(|walker| {
                let error = walker.b.builtin("Error", &[]);
                match node.field("error") {
                    Some(pattern) => walker.pattern(&[pattern], error, false),
                    None => walker.b.declare("error", error),
                }
                node.children().filter(|part| part.role() != "error").for_each(|part| _ = walker.expr(part));
            }),
            "control_transfer_statement" if node.child("return").is_some() => {
                let value = node.field("result").map_or(ExprId::NOTHING, |result| self.expr(result));
                self.b.returned(value);
            }
            "availability_condition" | "operator_declaration" | "precedence_group_declaration" => {}
            "value_argument_label" => {}
            _ => node.children().for_each(|part| _ = self.expr(part)),
        }
        ExprId::UNKNOWN
    }

    fn block_of(&mut self, node: Node<'_>) -> ExprId {
        node.child("statements").map_or(ExprId::UNKNOWN, |block| self.expr(block))
    }

    fn branches(&mut self, first: Node<'_>) -> ExprId {
        let mut values = Vec::new();
        for node in std::iter::successors(Some(first), |node| node.child("if_statement")) {
            let otherwise = node.child("else").map_or(u32::MAX, Node::start);
            let blocks = node.children().filter(|part| part.kind() == "statements");
            self.in_block(|walker| {
                walker.conditions(node);
                values.extend(blocks.clone().filter(|it| it.start() < otherwise).map(|block| walker.expr(block)));
            });
            values.extend(blocks.filter(|it| it.start() > otherwise).map(|block| self.expr(block)));
        }
        self.either(&values)
    }

    fn switch(&mut self, node: Node<'_>) -> ExprId {
        let subject = node.field("expr").map_or(ExprId::UNKNOWN, |subject| self.expr(subject));
        let mut values = Vec::new();
        for entry in node.children().filter(|part| part.role() != "expr") {
            self.in_block(|walker| {
                for part in entry.children() {
                    match part.kind() {
                        "switch_pattern" => walker.pattern(&[part], subject, false),
                        "statements" => values.push(walker.expr(part)),
                        _ => _ = walker.expr(part),
                    }
                }
            });
        }
        self.either(&values)
    }

    fn for_loop(&mut self, node: Node<'_>) {
        let collection = node.field("collection").map_or(ExprId::UNKNOWN, |collection| self.expr(collection));
        let element = match node.child("type_annotation") {
            Some(written) => self.ty(written),
            None => self.b.element(collection),
        };
        if let Some(item) = node.field("item") {
            self.pattern(&[item], element, true);
        }
        if let Some(filter) = node.child("where_clause") {
            self.expr(filter);
        }
        self.block_of(node);
    }
}
