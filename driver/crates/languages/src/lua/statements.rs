//! Statements, and what each path through them leaves in the locals.

use super::definitions::{is_path, owner_and_name};
use super::luacats::Annotations;
use super::rules::EXPORT;
use super::tables::string_text;
use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{DefId, Expr, ExprId, Space};

impl<'t> Walker<'_, 't> {
    /// Reads the children of `node`. Says whether control can reach their end.
    pub fn statements(&mut self, node: Node<'t>) -> bool {
        node.children().fold(true, |continues, child| self.nested(child.start(), |w| w.statement(child)) & continues)
    }

    pub fn block(&mut self, block: Option<Node<'t>>) -> bool {
        block.is_none_or(|block| self.in_block(|w| w.statements(block)))
    }

    fn statement(&mut self, node: Node<'t>) -> bool {
        let is_local = node.child("local").is_some();
        match node.kind() {
            "function_declaration" => {
                node.field("name").into_iter().for_each(|it| self.define(it, node, node, is_local))
            }
            "variable_declaration" => {
                self.assignment(node.child("assignment_statement").unwrap_or(node), node, is_local)
            }
            "assignment_statement" => self.assignment(node, node, false),
            "return_statement" => {
                let values = self.values(node.first());
                let value = values.first().copied().unwrap_or(ExprId::NOTHING);
                if self.b.in_body() {
                    self.b.returned(value)
                } else {
                    self.set(DefId::FILE, EXPORT, value)
                }
                return false;
            }
            "if_statement" => return self.branches(node),
            "do_statement" => return self.block(node.field("body")),
            "for_statement" => self.in_block(|w| {
                node.field("clause").into_iter().for_each(|clause| w.loop_variables(clause));
                w.maybe(|w| w.block(node.field("body")));
            }),
            // The condition of `repeat` sees the locals of its body.
            "while_statement" | "repeat_statement" => _ = self.maybe(|w| w.block(Some(node))),
            "block" | "ERROR" => return self.statements(node),
            "goto_statement" | "label_statement" => {}
            _ => _ = self.expr(node),
        }
        true
    }

    fn values(&mut self, list: Option<Node<'t>>) -> Vec<ExprId> {
        list.into_iter().flat_map(Node::children).map(|value| self.expr(value)).collect()
    }

    fn branches(&mut self, node: Node<'t>) -> bool {
        let mut arms = Vec::from_iter(node.child("else_statement").is_none().then(Default::default));
        for clause in std::iter::once(node).chain(node.fields("alternative")) {
            self.optional_expr(clause.field("condition"));
            arms.extend(self.arm(|w| w.block(clause.field("consequence").or(clause.field("body")))));
        }
        self.b.join(&arms);
        !arms.is_empty()
    }

    fn loop_variables(&mut self, clause: Node<'t>) {
        let Some(names) = clause.child("variable_list") else {
            clause.children().skip(1).for_each(|bound| _ = self.expr(bound));
            return self.local(clause.field("name").map_or("", Node::text), ExprId::NOTHING);
        };
        let values = self.values(clause.child("expression_list"));
        for (index, name) in names.fields("name").enumerate() {
            let value = self.several(values.first().copied(), index).unwrap_or_default();
            self.local(name.text(), value);
        }
    }

    /// One of the values of a library call that gives several.
    fn several(&self, result: Option<ExprId>, index: usize) -> Option<ExprId> {
        let Expr::Tuple(values) = self.b.expr(result?) else { return None };
        self.b.facts().items(values).get(index).copied()
    }

    fn assignment(&mut self, node: Node<'t>, statement: Node<'t>, is_local: bool) {
        let targets: Vec<_> = node.child("variable_list").into_iter().flat_map(|list| list.fields("name")).collect();
        let list = node.child("expression_list");
        let is_only_nil = list.is_none_or(|list| list.text() == "nil");
        if is_local && is_only_nil {
            return targets.into_iter().for_each(|name| self.forward(name));
        }
        let source = list.and_then(Node::first).filter(|first| list.is_some_and(|list| list.end() == first.end()));
        let values = match (&targets[..], source) {
            (&[target], Some(source)) if source.kind() == "function_definition" && is_path(target) => {
                return self.define(target, source, statement, is_local);
            }
            (&[target], Some(source)) if self.is_definition(target, is_local) => {
                vec![self.variable(target, source, statement)]
            }
            (&[target], Some(source)) if let Some(name) = self.class_name(target, source) => {
                vec![self.class_in_table(name, source, statement)]
            }
            (&[_], Some(source)) => {
                let annotations = Annotations::above(self.text, statement.start());
                let (written, value) = (self.annotated(annotations.first("type"), source.start()), self.expr(source));
                vec![self.b.or(written, value)]
            }
            _ => self.values(list),
        };
        for (index, target) in targets.into_iter().enumerate() {
            let value = self.several(values.first().copied(), index).or(values.get(index).copied());
            self.assign(target, value.unwrap_or_default(), is_local);
        }
    }

    /// Whether assigning to `target` makes a variable of the file.
    fn is_definition(&self, target: Node<'t>, is_local: bool) -> bool {
        let is_new = is_local || !self.b.is_local(target.text()) || self.owners.contains_key(target.text());
        target.kind() == "identifier" && is_new && self.b.current() == DefId::FILE
    }

    /// `Circle`, if `shapes.Circle = class()` makes a class at the top of the file.
    fn class_name(&self, target: Node<'t>, source: Node<'t>) -> Option<Node<'t>> {
        let is_made = source.field("name").is_some_and(|callee| !matches!(callee.text(), "require" | "setmetatable"));
        let is_class = source.kind() == "function_call" && is_made && self.owners.get(target.text()) == Some(&true);
        owner_and_name(target).filter(|_| is_class && self.b.current() == DefId::FILE).map(|(_, name)| name)
    }

    fn assign(&mut self, target: Node<'t>, value: ExprId, is_local: bool) {
        let Some(owner) = target.field("table") else { return self.bind_name(target.text(), value, is_local) };
        let (of, key) = (self.path(owner), target.field("field"));
        match owner_and_name(target).map(|(_, name)| name.text()).or(key.and_then(string_text)) {
            Some(name) => {
                let member = self.b.member(of, name, Space::VALUE);
                self.b.assigns(member, value);
                self.b.reference(member, target.start());
                if !self.assign_field(target, of, name, value) {
                    self.store(of, name, value);
                }
            }
            None => {
                self.optional_expr(key);
                self.store_element(of, value);
            }
        }
    }
}
