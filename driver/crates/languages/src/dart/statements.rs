//! Statements. Each says whether control can reach its end, since a promotion outlives an `if` that leaves.

use super::walker::{Walker, children_of, operands};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::ExprId;

impl Walker<'_> {
    pub fn statement(&mut self, node: Node<'_>) -> bool {
        self.nested(node.start(), |w| {
            match node.kind() {
                "block" | "finally_clause" => return w.in_block(|w| w.statements(node.children())),
                "labeled_statement" => _ = w.statements(node.children().skip(1)),
                "if_statement" => return w.if_chain(node),
                "expression_statement" => {
                    w.operand(node);
                    return node.child("throw_expression").is_none();
                }
                "break_statement" | "continue_statement" | "rethrow_statement" => return false,
                "return_statement" => {
                    w.result(node);
                    return false;
                }
                "yield_statement" => w.result(node),
                "local_variable_declaration" => node.children().for_each(|part| w.locals(part)),
                "local_function_declaration" => w.member(node, node, node.child("function_body")),
                "for_statement" => w.for_loop(node, |w, body| _ = w.statement(body)),
                "while_statement" => w.in_block(|w| w.while_holds(node, |w, body| _ = w.statement(body))),
                "do_statement" => _ = w.statements(node.children()),
                "switch_statement" => w.switch(node),
                "try_statement" => w.try_statement(node),
                "ERROR" => _ = w.statements(node.children()),
                _ => _ = w.expr(node),
            }
            true
        })
    }

    fn statements<'t>(&mut self, nodes: impl Iterator<Item = Node<'t>>) -> bool {
        nodes.fold(true, |continues, node| self.statement(node) & continues)
    }

    /// Takes the expression inside `node` as a result of the open function.
    pub fn result(&mut self, node: Node<'_>) {
        let value = operands(node).next().map(|value| self.expr(value));
        self.results.extend(value);
    }

    fn locals(&mut self, node: Node<'_>) {
        match node.kind() {
            "initialized_variable_declaration" => {
                let written = self.written_type(node);
                for variable in std::iter::once(node).chain(children_of(node, "initialized_identifier")) {
                    let value = self.field_expr(variable, "value");
                    let name = variable.field("name").map_or("", Node::text);
                    self.b.expect(value, written.unwrap_or_default());
                    self.b.declare(name, written.unwrap_or(value));
                }
            }
            "pattern_variable_declaration" => {
                let value = operands(node).last().map_or(ExprId::UNKNOWN, |value| self.expr(value));
                self.guarded_pattern(node, None, value);
            }
            _ => _ = self.expr(node),
        }
    }

    fn if_chain(&mut self, first: Node<'_>) -> bool {
        // What the tests showed on the way into each arm that control leaves.
        let (mut exits, mut failed, mut exit) = (0, Vec::new(), Vec::new());
        self.in_block(|w| {
            let mut next = Some(first);
            while let Some(node) = next.filter(|node| node.kind() == "if_statement") {
                let mut continues = true;
                let shown = w.consequence(node, |w, arm| continues = w.statement(arm));
                if continues {
                    exits += 1;
                    exit = shown.holds;
                }
                w.promote(&shown.fails);
                failed.extend(shown.fails);
                next = node.field("alternative");
            }
            if next.is_none_or(|last| w.statement(last)) {
                exits += 1;
                exit = failed;
            }
        });
        if exits == 1 {
            self.promote(&exit);
        }
        exits > 0
    }

    /// Declares the variables of a loop, in a statement or a collection, and `walk`s its body.
    pub fn for_loop<'t>(&mut self, node: Node<'t>, walk: impl FnOnce(&mut Self, Node<'t>)) {
        self.in_block(|w| {
            node.fields("init").for_each(|init| _ = w.statement(init));
            if let Some(sequence) = node.field("value") {
                let sequence = w.expr(sequence);
                let element = w.b.element(sequence);
                let element = w.written_type(node).unwrap_or(element);
                match node.field("name") {
                    Some(name) => w.b.declare(name.text(), element),
                    None => w.guarded_pattern(node, None, element),
                }
            }
            w.while_holds(node, walk);
            w.each_of(node.fields("update"));
        });
    }

    fn while_holds<'t>(&mut self, node: Node<'t>, walk: impl FnOnce(&mut Self, Node<'t>)) {
        if let Some(test) = node.field("condition") {
            let shown = self.condition(test);
            self.promote(&shown.holds);
        }
        if let Some(body) = node.field("body") {
            walk(self, body);
        }
    }

    fn switch(&mut self, node: Node<'_>) {
        let subject = self.field_expr(node, "condition");
        let mut shares_body = false;
        for case in node.field("body").into_iter().flat_map(Node::children) {
            let mut body = case.tokens().skip_while(|token| token.kind() != ":").skip(1).peekable();
            let is_empty = body.peek().is_none();
            self.in_block(|w| {
                w.guarded_pattern(case, node.field("condition").filter(|_| !shares_body), subject);
                w.statements(body);
            });
            shares_body = is_empty;
        }
    }

    fn try_statement(&mut self, node: Node<'_>) {
        let (mut caught, mut clause) = (ExprId::UNKNOWN, None::<Node<'_>>);
        for part in node.children() {
            match part.kind() {
                "type" => caught = self.ty(part),
                "catch_clause" => clause = Some(part),
                _ => self.in_block(|w| {
                    let values = [std::mem::take(&mut caught), w.b.builtin("Object", &[])];
                    for (name, value) in clause.take().into_iter().flat_map(Node::children).zip(values) {
                        w.b.declare(name.text(), value);
                    }
                    w.statement(part);
                }),
            }
        }
    }
}
