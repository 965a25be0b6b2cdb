//! Values, variables and assignments.

use super::GRAMMAR;
use super::directives::{is_constant, literal};
use super::vocabulary::{CONSTANT, FAMILY, INSTANCE, Operation};
use super::walker::{Context, Walker};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{DefId, Expr, ExprId, Name};

impl Walker<'_> {
    pub fn expression(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node.start(), |walker| walker.value(node))
    }

    pub fn optional(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::NOTHING, |node| self.expression(node))
    }

    fn value(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" => self.identifier(node),
            "call" => self.send(node),
            "constant" | "scope_resolution" => self.read_constant(node),
            "instance_variable" | "class_variable" | "global_variable" => self.variable(node),
            "self" => self.context.this,
            "nil" | "true" | "false" => ExprId::NOTHING,
            "assignment" | "operator_assignment" => self.assignment(node),
            "binary" => self.binary(node),
            "class" | "module" => self.class_statement(node),
            "singleton_class" => self.singleton_class(node),
            "method" | "singleton_method" => self.method_statement(node),
            "yield" => self.yielded(node),
            "super" => {
                let (callee, args) = (self.overridden(), self.forwarded.clone());
                let call = self.b.call(callee, &args, node.start());
                self.pass_to_superclass(call);
                call
            }
            "alias" => {
                let name = |role| node.field(role).map(|name| literal(name).unwrap_or(name.text()));
                name("name").zip(name("alias")).inspect(|(new, old)| self.alias(new, self.context.side, old));
                ExprId::NOTHING
            }
            "undef" => ExprId::NOTHING,
            "unary" => match node.field("operator").map_or("", Node::text) {
                "defined?" => ExprId::UNKNOWN,
                "-" => {
                    let operand = self.optional(node.field("operand"));
                    self.operator(operand, "-@", &[], node.start())
                }
                _ => self.of_class("Object", node),
            },
            "element_reference" => {
                let (of, keys) = self.indexed(node);
                let value = self.operator(of, "[]", &keys, node.start());
                self.keyed(of, node.children().nth(1), value)
            }
            "lambda" => {
                let this = self.context.lambda_receiver.unwrap_or(self.context.this);
                let context = Context { this, lambda_receiver: None, ..self.context };
                let result = self.within(context, |walker| walker.block(node, None));
                self.b.builtin("Proc", &[result])
            }
            "array" | "right_assignment_list" | "argument_list" => self.array(node),
            "hash" => self.hash(node.children()),
            "pair" => self.hash(std::iter::once(node)),
            "string" | "chained_string" => self.text("String", node),
            "subshell" | "character" => self.of_class("String", node),
            "simple_symbol" | "delimited_symbol" | "hash_key_symbol" => self.text("Symbol", node),
            "string_array" => self.words("String", node),
            "symbol_array" => self.words("Symbol", node),
            "integer" => self.b.builtin("Integer", &[]),
            "float" => self.b.builtin("Float", &[]),
            "regex" => self.of_class("Regexp", node),
            "range" => self.of_class("Range", node),
            "heredoc_beginning" => {
                self.heredoc(node);
                self.b.builtin("String", &[])
            }
            _ => self.control(node),
        }
    }

    /// A value of one of Ruby's classes, whatever the parts of `node` are.
    fn of_class(&mut self, class: &str, node: Node<'_>) -> ExprId {
        node.children().for_each(|part| _ = self.expression(part));
        self.b.builtin(class, &[])
    }

    /// The grammar keeps the body of a here document outside the tree, so each interpolation is parsed alone.
    fn heredoc(&mut self, opening: Node<'_>) {
        let (text, marker) = (self.text, opening.text().trim_start_matches(['<', '~', '-']));
        let from = (opening.end() as usize).max(self.heredoc_end);
        let Some((rest_of_line, body)) = text.get(from..).and_then(|rest| rest.split_once('\n')) else { return };
        let (start, terminator) = (from + rest_of_line.len() + 1, marker.trim_matches(['"', '\'', '`']));
        let length = body.split_inclusive('\n').take_while(|line| line.trim() != terminator).map(str::len).sum();
        self.heredoc_end = start + length;
        let (mut depth, mut opened) = (0, 0);
        for (at, brace) in body[..length].match_indices(['{', '}']).filter(|_| !marker.starts_with('\'')) {
            match (brace, depth) {
                ("{", 0) if body[..at].ends_with('#') && !body[..at].ends_with("\\#") => (depth, opened) = (1, at + 1),
                (_, 0) => {}
                ("{", _) => depth += 1,
                (_, 1) => {
                    depth = 0;
                    GRAMMAR.parse(&body[opened..at], (start + opened) as i32).map(|tree| self.expression(tree.root()));
                }
                _ => depth -= 1,
            }
        }
    }

    /// `options[:site]` is what callers give as `site:`, if `options` is a parameter. Otherwise it is `value`.
    pub fn keyed(&mut self, hash: ExprId, key: Option<Node<'_>>, value: ExprId) -> ExprId {
        match (self.b.expr(hash), key.and_then(literal)) {
            (Expr::Param { .. }, Some(key)) => {
                let key = self.b.literal(key);
                self.b.op(Operation::Keyed, &[hash, key, value])
            }
            _ => value,
        }
    }

    /// The receiver and the keys of `receiver[keys]`.
    fn indexed(&mut self, node: Node<'_>) -> (ExprId, Vec<ExprId>) {
        let of = self.optional(node.field("object"));
        (of, node.children().skip(1).map(|key| self.expression(key)).collect())
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let chain = std::iter::successors(Some(node), |node| node.field("left").filter(|it| it.kind() == "binary"));
        let chain: Vec<_> = chain.collect();
        let first = chain.last().and_then(|innermost| innermost.field("left"));
        let mut value = self.optional(first);
        let start = value;
        for link in chain.into_iter().rev() {
            let Some(operator) = link.field("operator") else { continue };
            let is_and = matches!(operator.text(), "&&" | "and");
            value = if is_and || matches!(operator.text(), "||" | "or") {
                let right = self.perhaps(|walker| {
                    link.field("left").inspect(|&left| walker.assume(left, is_and));
                    walker.optional(link.field("right"))
                });
                if is_and { right } else { self.b.union(&[value, right]) }
            } else {
                let right = self.optional(link.field("right"));
                if let Some(list) = first.filter(|_| operator.text() == "<<") {
                    self.fill(list, start, "Array", &[right]);
                }
                let result = self.operator(value, operator.text(), &[right], operator.start());
                let is_text = |part| matches!(self.b.facts().sourced(part), Expr::Sourced { .. });
                let is_joined = operator.text() == "+" && (is_text(value) || is_text(right));
                if is_joined { self.b.concat(&[value, right], result) } else { result }
            };
        }
        value
    }

    pub fn is_local(&self, name: &str) -> bool {
        if self.context.is_closure { self.b.is_local(name) } else { self.b.is_own_local(name) }
    }

    fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let (Some(left), Some(right)) = (node.field("left"), node.field("right")) else { return self.statements(node) };
        let operator = node.field("operator").map(|operator| (operator.text().trim_end_matches('='), operator.start()));
        if is_constant(left) {
            return self.constant_definition(left, node, Some(right), |walker| walker.expression(right));
        }
        if left.kind() == "identifier" && !self.is_local(left.text()) {
            self.b.declare(left.text(), ExprId::NOTHING);
        }
        if matches!(right.text(), "[]" | "{}" | "Array.new" | "Hash.new" | "Set.new") {
            self.collections.insert(Name::of(left.text()));
        }
        if left.text() == "self.table_name" && self.context.holder != DefId::FILE {
            self.name_table(right);
        }
        let place = self.place(left);
        let Some((operator, at)) = operator else {
            let value = self.expression(right);
            self.store(left, place, value);
            self.assume_assigned(left, value);
            return value;
        };
        let before = match &place {
            Some((of, name, keys)) => self.operator(*of, name, keys, left.start()),
            None => self.expression(left),
        };
        let value = self.perhaps(|walker| walker.expression(right));
        if matches!(operator, "||" | "&&") {
            let either = self.b.union(&[value, before]);
            self.store(left, place, if left.kind() == "identifier" { either } else { value });
            self.assume_assigned(left, either);
            return either;
        }
        let result = self.operator(before, operator, &[value], at);
        self.assume_assigned(left, ExprId::UNKNOWN);
        // A variable's values must not depend on the variable.
        if place.is_some() || left.kind() == "identifier" {
            self.store(left, place, result);
        }
        result
    }

    /// The receiver, the reader's name and the keys of a target that is assigned through a method.
    fn place<'t>(&mut self, target: Node<'t>) -> Option<(ExprId, &'t str, Vec<ExprId>)> {
        match target.kind() {
            "call" => Some((self.optional(target.field("receiver")), target.field("method")?.text(), Vec::new())),
            "element_reference" => {
                let (of, keys) = self.indexed(target);
                Some((of, "[]", keys))
            }
            _ => None,
        }
    }

    pub fn assign(&mut self, target: Node<'_>, value: ExprId) {
        let place = self.place(target);
        self.nested(target.start(), |walker| walker.store(target, place, value));
    }

    fn store(&mut self, target: Node<'_>, place: Option<(ExprId, &str, Vec<ExprId>)>, value: ExprId) {
        if let Some((of, name, mut args)) = place {
            args.push(value);
            // `data["excerpt"] = excerpt` says nothing of what the other keys hold.
            let is_record =
                target.children().nth(1).is_some_and(|key| key.kind() == "string" && literal(key).is_some());
            self.operator(of, &format!("{name}="), &args, target.field("method").unwrap_or(target).start());
            if let Some(hash) = target.field("object").filter(|_| args.len() == 2 && !is_record) {
                self.fill(hash, of, "Hash", &args);
            }
            return;
        }
        match target.kind() {
            "identifier" if self.is_local(target.text()) => _ = self.b.assign(target.text(), value),
            "identifier" => self.b.declare(target.text(), value),
            "instance_variable" | "class_variable" => {
                self.set_variable(target.text(), target.start(), value);
                self.variable(target);
            }
            "global_variable" => self.b.publish(FAMILY, Name::of(target.text()), INSTANCE, value),
            "constant" | "scope_resolution" => _ = self.constant_definition(target, target, None, |_| value),
            "rest_assignment" => {
                let rest = self.b.builtin("Array", &[]);
                target.first().inspect(|&name| self.assign(name, rest));
            }
            _ => {
                // Positions after a splat count from the end.
                let mut value = value;
                for (index, part) in target.children().enumerate() {
                    value = if part.kind() == "rest_assignment" { ExprId::UNKNOWN } else { value };
                    let item = self.b.item(value, index);
                    self.assign(part, item);
                }
            }
        }
    }

    /// A value of the class that `node` names.
    pub fn instance_of(&mut self, node: Node<'_>) -> ExprId {
        let class = if is_constant(node) { self.constant(node, CONSTANT) } else { ExprId::UNKNOWN };
        self.b.instance(class, &[])
    }
}
