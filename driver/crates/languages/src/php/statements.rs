//! Statements, and what each path through them leaves in the variables.

use super::docblocks::Docblock;
use super::names::FUNCTION;
use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{DefId, ExprId, Kind};

impl<'t> Walker<'_, 't> {
    /// Reads the children of `node`. Says whether control can reach their end.
    pub fn block(&mut self, node: Node<'t>) -> bool {
        node.children().fold(true, |continues, child| self.statement(child) & continues)
    }

    /// Reads a statement, or an expression for its effects. Says whether control can reach its end.
    pub fn statement(&mut self, node: Node<'t>) -> bool {
        self.nested(node.start(), |w| {
            match node.kind() {
                "namespace_definition" => w.namespace(node),
                "namespace_use_declaration" => w.imports(node),
                "class_declaration" => _ = w.class(node, Kind::Class),
                "interface_declaration" => _ = w.class(node, Kind::Interface),
                "trait_declaration" => _ = w.class(node, Kind::Trait),
                "enum_declaration" => _ = w.class(node, Kind::Enum),
                "const_declaration" => w.constants(node),
                "function_definition" => {
                    let function = w.function(node, node.field("name"));
                    w.publish(node.field("name").map_or("", Node::text), FUNCTION, function);
                }
                _ => return w.executable(node),
            }
            true
        })
    }

    fn executable(&mut self, node: Node<'t>) -> bool {
        let doc = Docblock::before(self.text, node.start());
        self.documented_variables(doc, node.start());
        match node.kind() {
            "compound_statement" | "colon_block" | "declare_statement" | "ERROR" => return self.block(node),
            "expression_statement" => return node.first().is_none_or(|expr| self.expression_statement(expr, doc)),
            "if_statement" => return self.branches(node),
            "return_statement" => {
                let value = node.first().map_or(ExprId::NOTHING, |value| self.expr(value));
                self.b.returned(value);
                if self.b.current() == DefId::FILE {
                    self.b.def_mut(DefId::FILE).inferred = value;
                }
                return false;
            }
            "exit_statement" | "continue_statement" => {
                self.block(node);
                return false;
            }
            "while_statement" => {
                let learned = self.optional_test(node.field("condition"));
                self.maybe(|w| {
                    w.assume(&learned.if_true);
                    node.field("body").map(|body| w.statement(body))
                });
            }
            "foreach_statement" => self.for_each(node, doc),
            "switch_statement" => self.switch(node),
            "try_statement" => return self.attempt(node),
            "for_statement" | "do_statement" => _ = self.maybe(|w| w.block(node)),
            "goto_statement" | "named_label_statement" | "text" => {}
            _ => _ = self.expr(node),
        }
        true
    }

    /// Applies `@var Type $name`.
    pub fn documented_variables(&mut self, doc: Docblock<'t>, at: u32) {
        for (ty, name) in doc.typed("var").filter(|(_, name)| !name.is_empty()) {
            let value = self.doc_type(ty, at);
            self.set_variable(name, value);
        }
    }

    fn expression_statement(&mut self, node: Node<'t>, doc: Docblock<'t>) -> bool {
        self.expr(node);
        let assigned = node.field("left").filter(|_| node.kind() == "assignment_expression");
        if let Some(target) = assigned.filter(|target| target.kind() == "variable_name")
            && let Some((ty, _)) = doc.typed("var").find(|&(_, name)| name.is_empty() || name == target.text())
        {
            let value = self.doc_type(ty, node.start());
            self.set_variable(target.text(), value);
        }
        node.kind() != "throw_expression"
    }

    fn branches(&mut self, node: Node<'t>) -> bool {
        let (fork, mut arms, mut falls_through) = (self.b.fork(), Vec::new(), true);
        let mut chain = Some(node);
        while let Some(statement) = chain.take() {
            for clause in std::iter::once(statement).chain(statement.fields("alternative")) {
                let Some(body) = clause.field("body") else { continue };
                match clause.field("condition") {
                    Some(condition) => {
                        let learned = self.test(condition);
                        let arm = self.arm(|w| {
                            w.assume(&learned.if_true);
                            w.statement(body)
                        });
                        arms.extend(arm.map(|arm| self.b.since(fork, arm)));
                        self.assume(&learned.if_false);
                    }
                    None if body.kind() == "if_statement" => chain = Some(body),
                    None => falls_through = self.statement(body),
                }
            }
        }
        arms.extend(Some(self.b.rewind(fork)).filter(|_| falls_through));
        self.b.join(&arms);
        !arms.is_empty()
    }

    fn for_each(&mut self, node: Node<'t>, doc: Docblock<'t>) {
        let mut parts = node.children();
        let iterated = self.optional_expr(parts.next());
        let mut target = parts.next();
        if let Some(pair) = target.filter(|target| target.kind() == "pair") {
            pair.first().into_iter().for_each(|key| self.assign(key, ExprId::UNKNOWN));
            target = pair.children().nth(1);
        }
        let element = self.b.element(iterated);
        target.into_iter().for_each(|target| self.assign(target, element));
        self.documented_variables(doc, node.start());
        self.maybe(|w| parts.for_each(|body| _ = w.statement(body)));
    }

    fn switch(&mut self, node: Node<'t>) {
        self.optional_expr(node.field("condition"));
        let mut arms = vec![Default::default()];
        for case in node.field("body").into_iter().flat_map(Node::children) {
            arms.extend(self.arm(|w| {
                let learned = w.optional_test(case.field("value"));
                w.assume(&learned.if_true);
                let body = case.children().filter(|child| child.role() != "value");
                body.fold(true, |continues, child| w.statement(child) & continues)
            }));
        }
        self.b.join(&arms);
    }

    fn attempt(&mut self, node: Node<'t>) -> bool {
        let completes = node.field("body").is_none_or(|body| self.statement(body));
        let mut arms = Vec::from_iter(completes.then(Default::default));
        for clause in node.children().filter(|clause| clause.kind() == "catch_clause") {
            arms.extend(self.arm(|w| {
                let caught = w.declared_type(clause.field("type"), None, clause.start());
                clause.field("name").into_iter().for_each(|name| w.assign(name, caught));
                clause.field("body").is_none_or(|body| w.statement(body))
            }));
        }
        self.b.join(&arms);
        let finally = node.child("finally_clause").is_none_or(|clause| self.block(clause));
        finally && !arms.is_empty()
    }
}
