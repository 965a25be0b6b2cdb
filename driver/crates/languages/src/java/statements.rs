//! Statements, local variables and patterns. A variable keeps its declared type, so control flow matters only to scope.

use super::rewrite::PATTERN_DOT;
use super::vocabulary::Operation;
use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Expr, ExprId, Kind, Space};

/// Whether a condition can declare pattern variables by being false, which keeps them in scope after its statement.
fn binds_when_false(condition: Node<'_>) -> bool {
    let mut pending = vec![condition];
    while let Some(node) = pending.pop() {
        match (node.kind(), node.field("operator").map(Node::kind)) {
            ("unary_expression", Some("!")) => return true,
            ("parenthesized_expression", _) | ("binary_expression", Some("||")) => pending.extend(node.children()),
            _ => {}
        }
    }
    false
}

impl Walker<'_> {
    pub fn statements(&mut self, list: Node<'_>) {
        list.children().for_each(|node| self.statement(node));
    }

    pub fn statement(&mut self, node: Node<'_>) {
        self.nested(node.start(), |walker| match node.kind() {
            "class_declaration" | "record_declaration" => walker.class(node, Kind::Class),
            "interface_declaration" | "annotation_type_declaration" => walker.class(node, Kind::Interface),
            "enum_declaration" => walker.class(node, Kind::Enum),
            "method_declaration" | "constructor_declaration" => _ = walker.method(node, node.field("parameters")),
            "field_declaration" | "constant_declaration" => walker.fields(node),
            "local_variable_declaration" => walker.variables(node, node.fields("declarator")),
            "resource" if node.field("type").is_some() => walker.variables(node, std::iter::once(node)),
            "explicit_constructor_invocation" => walker.constructor_invocation(node),
            "if_statement" => walker.if_chain(node),
            "enhanced_for_statement" => walker.for_each(node),
            "catch_formal_parameter" => walker.caught(node),
            "return_statement" => walker.return_statement(node),
            "yield_statement" => walker.yielded(node),
            "block" | "for_statement" | "catch_clause" => walker.block(node),
            "try_with_resources_statement" => walker.try_with_resources(node),
            "labeled_statement" => node.children().skip(1).for_each(|inner| walker.statement(inner)),
            "expression_statement"
            | "while_statement"
            | "do_statement"
            | "try_statement"
            | "finally_clause"
            | "throw_statement"
            | "assert_statement"
            | "synchronized_statement"
            | "resource_specification"
            | "resource"
            | "ERROR" => walker.statements(node),
            "break_statement" | "continue_statement" | "modifiers" => {}
            _ => _ = walker.expr(node),
        });
    }

    fn block(&mut self, node: Node<'_>) {
        self.b.open_block();
        self.statements(node);
        self.b.close_block();
    }

    fn try_with_resources(&mut self, node: Node<'_>) {
        self.b.open_block();
        node.children().take(2).for_each(|part| self.statement(part));
        self.b.close_block();
        node.children().skip(2).for_each(|handler| self.statement(handler));
    }

    fn variables<'t>(&mut self, declaration: Node<'t>, declarators: impl Iterator<Item = Node<'t>>) {
        let written = self.field_type(declaration, "type");
        for declarator in declarators {
            let ty = self.with_dimensions(written, declarator);
            let value = self.initial_value(declarator, ty);
            let value = if ty.is_known() { self.b.sourced(ty, value) } else { value };
            self.declare(declarator.field("name"), value);
        }
    }

    /// Walks the initialiser of a variable of the type `ty`.
    pub fn initial_value(&mut self, declarator: Node<'_>, ty: ExprId) -> ExprId {
        declarator.field("value").map_or(ExprId::UNKNOWN, |value| self.expr_as(value, ty))
    }

    pub fn declare(&mut self, name: Option<Node<'_>>, value: ExprId) {
        if let Some(name) = name {
            self.b.declare(name.text(), value);
        }
    }

    fn if_chain(&mut self, first: Node<'_>) {
        let mut next = Some(first);
        while let Some(node) = next.filter(|node| node.kind() == "if_statement") {
            let is_scoped = !node.field("condition").is_some_and(binds_when_false);
            if is_scoped {
                self.b.open_block();
            }
            node.children().take(2).for_each(|part| self.statement(part));
            if is_scoped {
                self.b.close_block();
            }
            next = node.field("alternative");
        }
        if let Some(otherwise) = next {
            self.statement(otherwise);
        }
    }

    fn for_each(&mut self, node: Node<'_>) {
        let (written, source) = (self.field_type(node, "type"), self.field_expr(node, "value"));
        let ty = if written.is_known() { self.with_dimensions(written, node) } else { self.b.element(source) };
        self.b.open_block();
        self.declare(node.field("name"), ty);
        node.fields("body").for_each(|body| self.statement(body));
        self.b.close_block();
    }

    /// Whatever is caught is a `Throwable`, even where its own bases cannot be seen.
    fn caught(&mut self, node: Node<'_>) {
        let written = node.child("catch_type").into_iter().flat_map(Node::children);
        let alternatives: Vec<_> = written.map(|ty| self.ty(ty)).collect();
        let parts = [self.either(&alternatives), self.b.builtin("Throwable", &[])];
        let ty = self.b.intersection(&parts);
        self.declare(node.field("name"), ty);
    }

    fn return_statement(&mut self, node: Node<'_>) {
        if let Some(value) = node.first() {
            self.return_value(value);
        }
    }

    pub fn return_value(&mut self, node: Node<'_>) {
        let function = self.b.current();
        let (written, value) = (self.b.facts().def(function).ty, self.poly(node));
        if written.is_known() {
            self.b.expect(value, written);
            return self.b.widen(function, value);
        }
        if self.awaiting(value).is_some() {
            let context = self.b.intern(Expr::Context(function));
            let wanted = self.b.op(Operation::Result, &[context]);
            self.b.expect(value, wanted);
        }
        self.returns.push(value);
    }

    fn yielded(&mut self, statement: Node<'_>) {
        let value = statement.first().map(|value| self.expr(value));
        self.yields.extend(value);
    }

    pub fn switch(&mut self, node: Node<'_>) -> ExprId {
        let subject = self.field_expr(node, "condition");
        let outer = std::mem::take(&mut self.yields);
        self.b.open_block();
        for arm in node.field("body").into_iter().flat_map(Node::children) {
            // Only the cases with a colon share their variables.
            let is_rule = arm.kind() == "switch_rule";
            if is_rule {
                self.b.open_block();
            }
            for part in arm.children() {
                match part.kind() {
                    "expression_statement" if is_rule => self.yielded(part),
                    "switch_label" => self.label(part, subject),
                    _ => self.statement(part),
                }
            }
            if is_rule {
                self.b.close_block();
            }
        }
        self.b.close_block();
        let values = std::mem::replace(&mut self.yields, outer);
        self.conditional(node, &values)
    }

    /// In `case RED`, the name may be a member of the subject's enum, which need not be in scope.
    fn label(&mut self, label: Node<'_>, subject: ExprId) {
        for name in label.children().filter(|it| it.kind() == "identifier") {
            let member = self.b.member(subject, name.text(), Space::FIELD);
            self.b.reference(member, name.start());
        }
        self.statement(label);
    }

    /// Declares the variables of a pattern. `matched` is the value that it is tried on.
    pub fn pattern(&mut self, node: Node<'_>, matched: ExprId) {
        let Some(written) = node.first().filter(|first| first.kind() != "underscore_pattern") else { return };
        let Some(components) = node.child("record_pattern_body") else {
            let ty = self.ty(written);
            return self.declare(node.children().nth(1), if ty.is_known() { ty } else { matched });
        };
        let ty = self.record_type(written);
        for (index, component) in components.children().enumerate() {
            let value = self.b.item(ty, index);
            self.nested(component.start(), |walker| walker.pattern(component, value));
        }
    }

    fn record_type(&mut self, written: Node<'_>) -> ExprId {
        let name = written.first().unwrap_or(written).text();
        if !name.contains(PATTERN_DOT) {
            return self.ty(written);
        }
        let class = self.dotted_class(&name.split(PATTERN_DOT).collect::<Vec<_>>());
        self.b.reference(class, written.start());
        self.with_arguments(class, written)
    }

    /// The nearest type that all of `values` have.
    pub fn either(&mut self, values: &[ExprId]) -> ExprId {
        let typed = |value: &ExprId| self.b.facts().typed(*value);
        match values {
            [] => ExprId::UNKNOWN,
            [only] => *only,
            [first, rest @ ..] if rest.iter().all(|value| typed(value) == typed(first)) => {
                let (ty, any) = (typed(first), self.b.union(values));
                self.b.sourced(ty, any)
            }
            _ => self.b.op(Operation::Either, values),
        }
    }

    /// A variable, or with `space` also a type or a package.
    pub fn variable(&mut self, name: Node<'_>, space: Space) -> ExprId {
        if self.b.is_local(name.text()) {
            return self.b.name(name.text(), Space::FIELD);
        }
        let class = if space.meets(Space::TYPE) { self.local_type(name.text()) } else { None };
        let found = class.unwrap_or_else(|| self.look_up(name.text(), space));
        self.b.reference(found, name.start());
        found
    }
}
