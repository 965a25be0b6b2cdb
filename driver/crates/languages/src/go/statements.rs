//! Statements, and the variables that they declare.

use super::vocabulary::Operation;
use super::walker::{Walker, specs};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{ExprId, Kind};

impl Walker<'_> {
    /// Walks the signature and the body of the current function. Parameters are in scope only in the body.
    pub fn callable<'t>(&mut self, node: Node<'t>, receiver: Option<(Node<'t>, ExprId)>) {
        let variables = self.signature(node);
        let Some(body) = node.field("body") else { return };
        self.scoped(|walker| {
            receiver.into_iter().chain(variables).for_each(|(name, value)| walker.declare(name.text(), value));
            walker.statements(body);
        });
    }

    /// Walks the children of `node`, be they declarations, statements or expressions.
    pub fn statements(&mut self, node: Node<'_>) {
        node.children().for_each(|child| self.statement(child));
    }

    fn statement(&mut self, node: Node<'_>) {
        self.nested(node.start(), |walker| match node.kind() {
            "package_clause" => walker.package_clause(node),
            "import_declaration" => specs(node).for_each(|spec| walker.import(spec)),
            "function_declaration" => walker.function(node),
            "method_declaration" => walker.method(node),
            "type_declaration" => walker.type_declaration(node),
            "const_declaration" => walker.value_declaration(node, Kind::Constant),
            "var_declaration" => walker.value_declaration(node, Kind::Variable),
            "short_var_declaration" | "receive_statement" | "range_clause" => walker.binding(node),
            "assignment_statement" => walker.assignment(node),
            "return_statement" => walker.return_statement(node),
            "if_statement" => walker.scoped(|walker| walker.conditional(node)),
            "type_switch_statement" => walker.scoped(|walker| walker.type_switch(node)),
            "block"
            | "for_statement"
            | "expression_switch_statement"
            | "expression_case"
            | "default_case"
            | "communication_case" => walker.maybe(|walker| walker.scoped(|walker| walker.statements(node))),
            "statement_list" | "for_clause" | "expression_list" | "ERROR" => walker.statements(node),
            kind if kind.ends_with("_statement") => walker.statements(node),
            _ => _ = walker.expr(node),
        });
    }

    /// A statement that declares the names on its left with `:=`, or assigns to them.
    fn binding(&mut self, node: Node<'_>) {
        let (left, right) = (node.field("left"), node.field("right"));
        let count = left.map_or(0, |left| left.children().count());
        let values = if node.kind() == "range_clause" {
            let over = self.field_expr(node, "right");
            let pair = self.b.op(Operation::Range, &[over]);
            let mut values: Vec<_> = (0..count).map(|at| self.b.item(pair, at)).collect();
            if let Some(second) = values.get_mut(1) {
                let element = self.b.element(over);
                *second = self.b.sourced(*second, element);
            }
            values
        } else {
            self.values(right, count)
        };
        let is_declaration = node.child(":=").is_some();
        for (target, value) in left.into_iter().flat_map(Node::children).zip(values) {
            if is_declaration { self.declare(target.text(), value) } else { self.statement(target) }
        }
    }

    /// Walks an expression or a list of them, and gives the `count` values that it stands for.
    pub fn values(&mut self, list: Option<Node<'_>>, count: usize) -> Vec<ExprId> {
        let nodes: Vec<_> = match list {
            Some(list) if list.kind() == "expression_list" => list.children().collect(),
            single => single.into_iter().collect(),
        };
        let mut values: Vec<_> = nodes.iter().map(|&node| self.expr(node)).collect();
        // Any other expression gives a second value only to say whether it worked.
        let is_call = |node: Node<'_>| {
            let inner =
                std::iter::successors(Some(node), |n| n.first().filter(|_| n.kind() == "parenthesized_expression"));
            inner.last().is_some_and(|node| matches!(node.kind(), "call_expression" | "type_conversion_expression"))
        };
        if let (&[node], &[results], 2..) = (&nodes[..], &values[..], count)
            && is_call(node)
        {
            // A trace follows only the first result, which is the one that counts in `value, err := f()`.
            let result = |at| {
                let item = self.b.item(results, at);
                self.b.sourced(item, if at == 0 { results } else { ExprId::NOTHING })
            };
            return (0..count).map(result).collect();
        }
        values.resize(count, ExprId::UNKNOWN);
        values
    }

    /// An `if` with its chain of `else if`, each of which sees the variables of those before it.
    fn conditional(&mut self, node: Node<'_>) {
        let mut next = Some(node);
        while let Some(branch) = next.take() {
            self.start_block();
            for part in branch.children() {
                if part.kind() == "if_statement" { next = Some(part) } else { self.statement(part) }
            }
        }
    }

    fn type_switch(&mut self, node: Node<'_>) {
        if let Some(initializer) = node.field("initializer") {
            self.statement(initializer);
        }
        let tested = self.field_expr(node, "value");
        let alias = node.field("alias").and_then(Node::first);
        for case in node.children().filter(|case| matches!(case.kind(), "type_case" | "default_case")) {
            let fork = self.b.fork();
            self.scoped(|walker| {
                let written = case.children().filter(|ty| ty.role() == "type");
                let types: Vec<_> = written.map(|ty| if ty.text() == "nil" { tested } else { walker.ty(ty) }).collect();
                if let Some(alias) = alias {
                    walker.declare(alias.text(), if let [only] = types[..] { only } else { tested });
                }
                case.children().filter(|part| part.role() != "type").for_each(|part| walker.statement(part));
            });
            let arm = self.b.rewind(fork);
            self.b.join_optional(arm);
        }
    }
}
