//! Names, selections, applications and operators, any of which may be a call.

use super::vocabulary::{APPLIED, BARE, Operation, TERM};
use super::walker::{Walker, spelled};
use crate::shared::jvm;
use crate::shared::syntax::Node;
use graphify_facts::{Arg, Expr, ExprId, Kind, Name, Space};

/// What a name or a selection is, before it is known how it is used.
enum Term<'t> {
    Value(ExprId),
    Named { receiver: Option<ExprId>, name: Node<'t> },
}

/// The `+` of `+=`. Without a method of its own, `a += b` means `a = a + b`.
fn assigned_with(operator: &str) -> Option<&str> {
    operator.strip_suffix('=').filter(|plain| !matches!(*plain, "<" | ">") && !plain.starts_with('='))
}

impl Walker<'_> {
    /// The value of a keyword or a local.
    pub fn known_value(&mut self, name: &str) -> Option<ExprId> {
        match name {
            "this" => Some(self.templates.last().map_or(ExprId::UNKNOWN, |template| template.this)),
            "super" => Some(self.b.base_of_this()),
            "_root_" => Some(jvm::qualified(&mut self.b, &[])),
            _ => self.local(name),
        }
    }

    /// `Outer.this`.
    pub fn outer_this(&self, class: &str) -> ExprId {
        let outer = self.templates.iter().rfind(|it| self.b.facts().def(it.class).name == Name::of(class));
        outer.map_or(ExprId::UNKNOWN, |template| template.this)
    }

    fn term<'t>(&mut self, node: Node<'t>) -> Term<'t> {
        match (node.kind(), node.first(), node.children().last()) {
            ("identifier" | "operator_identifier", ..) => {
                self.known_value(spelled(node)).map_or(Term::Named { receiver: None, name: node }, Term::Value)
            }
            ("field_expression" | "postfix_expression", Some(receiver), Some(name)) => match name.text() {
                "this" => Term::Value(self.outer_this(spelled(receiver))),
                "super" => Term::Value(match self.b.expr(self.outer_this(spelled(receiver))) {
                    Expr::This(class) => self.b.intern(Expr::Super(class)),
                    _ => ExprId::UNKNOWN,
                }),
                _ => Term::Named { receiver: Some(self.operand(receiver)), name },
            },
            _ => Term::Value(self.operand(node)),
        }
    }

    fn named(&mut self, receiver: Option<ExprId>, name: Node<'_>, space: Space) -> ExprId {
        match receiver {
            Some(receiver) => self.b.member(receiver, spelled(name), space),
            None => self.look_up(spelled(name), space),
        }
    }

    /// A term with its type arguments, and with the argument list that follows it, if one does.
    pub fn selection(&mut self, node: Node<'_>, list: Option<Node<'_>>) -> ExprId {
        let written = node.field("type_arguments");
        let node = if written.is_some() { node.first().unwrap_or(node) } else { node };
        let term = self.term(node);
        let types = written.map(|list| self.types_in(list)).unwrap_or_default();
        match (term, list, &types[..]) {
            (Term::Value(_), None, &[base]) if node.text() == "super" => base,
            (Term::Named { name, .. }, None, &[ty]) if name.text() == "asInstanceOf" => ty,
            (Term::Value(value), None, _) => value,
            (Term::Value(value), Some(list), _) => {
                let args = self.arguments(list);
                self.apply(node, value, &args, &types)
            }
            (Term::Named { receiver, name }, Some(list), _) => {
                let (callee, args) = (self.named(receiver, name, APPLIED), self.arguments(list));
                self.b.call_with(callee, &args, &types, name.start())
            }
            (Term::Named { receiver, name }, None, _) => {
                let term = self.named(receiver, name, TERM);
                if receiver != Some(ExprId::UNKNOWN) {
                    let referred = self.b.op(Operation::Named, &[term]);
                    self.b.reference(referred, name.start());
                }
                // `Codec[Int]` runs an `apply` that takes only types.
                let is_applied = !types.is_empty() && name.text().starts_with(char::is_uppercase);
                let callee = self.named(receiver, name, if is_applied { APPLIED } else { BARE });
                let call = self.b.call_with(callee, &[], &types, name.start());
                if is_applied { call } else { self.b.op(Operation::Read, &[term, call]) }
            }
        }
    }

    /// Gives arguments to the value of `node`.
    fn apply(&mut self, node: Node<'_>, value: ExprId, args: &[Arg], types: &[ExprId]) -> ExprId {
        if node.text() == "this" && self.b.current_kind() == Kind::Constructor {
            let callee = self.b.intern(Expr::Member { of: value, name: Name::CONSTRUCTOR, space: TERM });
            return self.b.call(callee, args, node.start());
        }
        let callee = self.b.op(Operation::Apply, &[value]);
        if !matches!(node.kind(), "call_expression" | "instance_expression") {
            return self.b.call_with(callee, args, types, node.start());
        }
        let (result, site) = (self.b.invoke(callee, args), self.b.op(Operation::ApplyResult, &[value]));
        self.b.call(site, args, node.end());
        result
    }

    pub fn call(&mut self, node: Node<'_>) -> ExprId {
        let (Some(function), Some(list)) = (node.field("function"), node.field("arguments")) else {
            return ExprId::UNKNOWN;
        };
        if list.child("using").is_none() {
            return self.selection(function, Some(list));
        }
        self.arguments(list);
        self.operand(function)
    }

    /// A list in parentheses, or any other single argument.
    pub fn arguments(&mut self, list: Node<'_>) -> Vec<Arg> {
        match list.kind() {
            "arguments" | "tuple_expression" => list.children().map(|arg| self.argument(arg)).collect(),
            _ => vec![self.operand(list).into()],
        }
    }

    fn argument(&mut self, node: Node<'_>) -> Arg {
        match (node.kind(), node.first()) {
            ("assignment_expression", Some(name)) if name.kind() == "identifier" => {
                Arg { label: Name::of(spelled(name)), value: self.field_expr(node, "right") }
            }
            ("vararg", _) => Arg { label: Name::SPREAD, value: self.expr(node) },
            _ => self.expr(node).into(),
        }
    }

    /// `method _`.
    pub fn method_value(&mut self, node: Node<'_>) -> ExprId {
        match node.first().map(|method| self.term(method)) {
            Some(Term::Named { receiver, name }) => {
                let method = self.named(receiver, name, TERM);
                self.b.reference(method, name.start());
                method
            }
            Some(Term::Value(value)) => value,
            None => ExprId::UNKNOWN,
        }
    }

    pub fn infix(&mut self, node: Node<'_>) -> ExprId {
        let inner = |node: &Node<'_>| node.kind() == "infix_expression";
        let chain: Vec<_> = std::iter::successors(Some(node), |node| node.field("left").filter(inner)).collect();
        let first = chain.last().and_then(|innermost| innermost.field("left"));
        let first = first.map_or(ExprId::UNKNOWN, |first| self.operand(first));
        chain.into_iter().rev().fold(first, |left, step| {
            let (Some(operator), Some(right)) = (step.field("operator"), step.field("right")) else { return left };
            let (receiver, args) = match spelled(operator) {
                "==" | "!=" | "eq" | "ne" => {
                    self.operand(right);
                    return self.library_type("Boolean", &[]);
                }
                "->" => {
                    let right = self.operand(right);
                    return self.b.tuple(&[left, right]);
                }
                name if name.ends_with(':') => (self.operand(right), vec![left.into()]),
                _ => (left, self.arguments(right)),
            };
            let mut callee = self.b.member(receiver, spelled(operator), APPLIED);
            if let Some(plain) = assigned_with(spelled(operator)) {
                let plain = self.b.member(receiver, plain, APPLIED);
                callee = self.b.op(Operation::LookUp, &[callee, plain]);
            }
            self.b.call(callee, &args, operator.start())
        })
    }

    pub fn prefix(&mut self, node: Node<'_>) -> ExprId {
        let (Some(operator), Some(operand)) = (node.tokens().next(), node.first()) else { return ExprId::UNKNOWN };
        let operand = self.operand(operand);
        let callee = self.b.member(operand, &["unary_", operator.text()].concat(), BARE);
        self.b.call(callee, &[], node.start())
    }

    /// `a(i) = v` calls `update`, and `a.x = v` calls `x_=` unless `x` is a variable.
    pub fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let Some(left) = node.field("left") else { return ExprId::UNKNOWN };
        if let (Some(target), Some(list)) = (left.field("function"), left.field("arguments")) {
            let (target, mut args) = (self.operand(target), self.arguments(list));
            args.push(self.field_expr(node, "right").into());
            let callee = self.b.member(target, "update", APPLIED);
            return self.b.call(callee, &args, list.start());
        }
        let (term, value) = (self.term(left), self.field_expr(node, "right"));
        if let Term::Named { receiver, name } = term {
            let variable = self.named(receiver, name, TERM);
            let referred = self.b.op(Operation::Named, &[variable]);
            self.b.reference(referred, name.start());
            self.b.expect(value, variable);
            let setter = [spelled(name), "_="].concat();
            let setter = match receiver {
                Some(receiver) => self.b.member(receiver, &setter, TERM),
                None => self.look_up(&setter, TERM),
            };
            let callee = self.b.op(Operation::Optional, &[setter]);
            self.b.call(callee, &[value.into()], name.start());
        }
        ExprId::NOTHING
    }
}
