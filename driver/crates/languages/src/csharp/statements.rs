//! Statements. A variable keeps the type that it is declared with, so the flow of control does not matter.

use super::types::identifier;
use super::walker::{Returns, Walker};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::ExprId;

impl Walker<'_> {
    /// A block, or the expression that stands for one.
    pub fn body(&mut self, node: Node<'_>) {
        match node.kind() {
            "block" => self.statement(node),
            _ => self.give(node),
        }
    }

    fn give(&mut self, node: Node<'_>) {
        let value = self.expr(node);
        match self.returns {
            Returns::To(expected) => {
                self.b.expect(value, expected);
                // Only a trace reads this, and of a `dynamic` result nothing is to be known.
                if self.b.facts().def(self.b.current()).ty.is_known() {
                    self.b.returned(value);
                }
            }
            Returns::Inferred { is_async } => {
                let value = if is_async { self.b.builtin("Task`1", &[value]) } else { value };
                self.b.returned(value);
            }
        }
    }

    pub fn statement(&mut self, node: Node<'_>) {
        self.nested(node.start(), |walker| match node.kind() {
            "variable_declaration" => walker.variables(node),
            "local_function_statement" => walker.method(node),
            "return_statement" => node.children().for_each(|value| walker.give(value)),
            "yield_statement" => {
                let value = walker.last_expr(node);
                if let Returns::To(sequence) = walker.returns {
                    let element = walker.b.element(sequence);
                    walker.b.expect(value, element);
                }
            }
            "if_statement" => walker.branches(node),
            "foreach_statement" => walker.in_block(|walker| walker.foreach(node)),
            "switch_statement" => {
                let tested = walker.field_expr(node, "value");
                let sections = node.field("body").into_iter().flat_map(Node::children);
                walker.in_block(|walker| sections.flat_map(Node::children).for_each(|it| walker.case_part(it, tested)));
            }
            "catch_declaration" => {
                let ty = walker.field_type(node, "type");
                node.field("name").into_iter().for_each(|name| walker.b.declare(identifier(name), ty));
            }
            "block" | "for_statement" | "while_statement" | "using_statement" | "fixed_statement" | "catch_clause" => {
                walker.in_block(|walker| node.children().for_each(|child| walker.statement(child)));
            }
            "labeled_statement" => node.children().skip(1).for_each(|child| walker.statement(child)),
            "goto_statement" | "modifier" => {}
            kind if kind.ends_with("_statement") || matches!(kind, "finally_clause" | "ERROR") => {
                node.children().for_each(|child| walker.statement(child));
            }
            _ => _ = walker.expr(node),
        });
    }

    fn case_part(&mut self, node: Node<'_>, tested: ExprId) {
        if node.kind().ends_with("_pattern") { self.pattern(node, tested) } else { self.statement(node) }
    }

    /// What a condition declares outlives its `if`.
    fn branches(&mut self, node: Node<'_>) {
        for branch in
            std::iter::successors(Some(node), |it| it.field("alternative").filter(|_| it.kind() == "if_statement"))
        {
            if branch.kind() == "if_statement" {
                self.field_expr(branch, "condition");
                branch.field("consequence").into_iter().for_each(|body| self.statement(body));
            } else {
                self.statement(branch);
            }
        }
    }

    fn foreach(&mut self, node: Node<'_>) {
        let sequence = self.field_expr(node, "right");
        let (written, element) = (self.field_type(node, "type"), self.b.element(sequence));
        match node.field("left") {
            Some(name) if node.field("type").is_some() => self.declare(name, written, element),
            Some(targets) => self.store(targets, element),
            None => {}
        }
        node.field("body").into_iter().for_each(|body| self.statement(body));
    }

    fn variables(&mut self, node: Node<'_>) {
        let written = self.field_type(node, "type");
        let is_dynamic = node.field("type").is_some_and(|ty| ty.text() == "dynamic");
        for declarator in node.children().filter(|child| child.kind() == "variable_declarator") {
            let value = self.initialiser(declarator, written).filter(|_| !is_dynamic).unwrap_or_default();
            declarator.field("name").into_iter().for_each(|name| self.declare(name, written, value));
        }
    }

    /// Declares a local of the written type, or else of the type of `value`.
    pub fn declare(&mut self, name: Node<'_>, written: ExprId, value: ExprId) {
        let held = if written.is_known() { self.b.sourced(written, value) } else { value };
        self.b.declare(identifier(name), held);
    }

    /// The value after the `=` in `node`, for a place of the type `ty`.
    pub fn initialiser(&mut self, node: Node<'_>, ty: ExprId) -> Option<ExprId> {
        let value = self.expr(node.tokens().skip_while(|token| token.kind() != "=").nth(1)?);
        self.b.expect(value, ty);
        Some(value)
    }
}
