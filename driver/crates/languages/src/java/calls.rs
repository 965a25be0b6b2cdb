//! Calls, constructions, lambdas and method references.
//!
//! A lambda takes its types from its place, and that may be an argument of a generic call, which takes its own from
//! further out. Such a call is wrapped in an anonymous variable, since only a definition can be given a context.

use super::rewrite::{SUPER_CALL, THIS_CALL};
use super::vocabulary::Operation;
use super::walker::Walker;
use crate::shared::jvm::flags::{GIVES_NOTHING, GIVES_VALUE, METHOD_REFERENCE};
use crate::shared::syntax::Node;
use graphify_facts::{Arg, DefId, Expr, ExprId, Flags, Head, Kind, Name, Passing, Relation, Space};

impl Walker<'_> {
    pub fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
        let callee = if node.field("object").is_some() {
            let receiver = self.receiver(node);
            self.b.member(receiver, name.text(), Space::VALUE)
        } else {
            match name.text() {
                SUPER_CALL => self.b.base_of_this(),
                THIS_CALL => self.own_constructor(),
                name => self.look_up(name, Space::VALUE),
            }
        };
        let (types, args) = (self.type_arguments(node), self.arguments(node));
        self.call(callee, &args, &types, name.start())
    }

    /// Every parameter has a type, so a call need not offer its arguments to value flow, which would cost much room.
    fn call(&mut self, callee: ExprId, args: &[Arg], types: &[ExprId], at: u32) -> ExprId {
        if !types.is_empty() {
            return self.b.call_with(callee, args, types, at);
        }
        let call = self.b.invoke(callee, args);
        self.b.site(Relation::Calls, call, at);
        call
    }

    pub fn arguments(&mut self, call: Node<'_>) -> Vec<Arg> {
        call.field("arguments").into_iter().flat_map(Node::children).map(|arg| self.poly(arg).into()).collect()
    }

    pub fn creation(&mut self, node: Node<'_>) -> ExprId {
        let Some(written) = node.field("type") else { return ExprId::UNKNOWN };
        let class = match node.tokens().next().filter(|first| first.kind() != "new") {
            Some(outer) => {
                let outer = self.expr(outer);
                self.b.member(outer, written.first().unwrap_or(written).text(), Space::TYPE)
            }
            None => self.class_path(written),
        };
        let (types, args) = (self.type_arguments(written), self.arguments(node));
        let call = self.call(class, &args, &types, written.start());
        let types: Vec<_> = types.into_iter().map(Arg::from).collect();
        let ty = self.b.instance(class, &types);
        match node.child("class_body") {
            Some(body) => self.anonymous_class(body, ty),
            None if types.is_empty() && written.kind() == "generic_type" => self.b.op(Operation::Diamond, &[ty, call]),
            None => ty,
        }
    }

    /// `this(...)` or `super(...)`.
    pub fn constructor_invocation(&mut self, node: Node<'_>) {
        let Some(keyword) = node.field("constructor") else { return };
        self.field_expr(node, "object");
        let callee = if keyword.kind() == "this" { self.own_constructor() } else { self.b.base_of_this() };
        let args = self.arguments(node);
        self.b.call(callee, &args, keyword.start());
    }

    pub fn own_constructor(&mut self) -> ExprId {
        let of = self.b.this();
        self.b.intern(Expr::Member { of, name: Name::CONSTRUCTOR, space: Space::VALUE })
    }

    pub fn lambda(&mut self, node: Node<'_>) -> ExprId {
        let (Some(parameters), Some(body)) = (node.field("parameters"), node.field("body")) else {
            return ExprId::UNKNOWN;
        };
        self.b.open(Head::anonymous(Kind::Function, node.start()));
        if parameters.kind() == "identifier" {
            self.b.param(parameters.text(), ExprId::UNKNOWN, Passing::Required);
        } else {
            self.parameters(parameters);
        }
        let outer = std::mem::take(&mut self.returns);
        if body.kind() == "block" {
            self.statements(body);
        } else {
            self.return_value(body);
        }
        let returns = std::mem::replace(&mut self.returns, outer);
        self.mark(match body.kind() {
            "method_invocation" | "object_creation_expression" | "assignment_expression" | "update_expression" => {
                Flags::NONE
            }
            _ if !returns.is_empty() => GIVES_VALUE,
            _ => GIVES_NOTHING.when(body.children().last().is_none_or(|last| last.kind() == "expression_statement")),
        });
        let result = self.either(&returns);
        self.b.returned(result);
        self.b.close()
    }

    pub fn method_reference(&mut self, node: Node<'_>) -> ExprId {
        let Some(name) = node.tokens().last() else { return ExprId::UNKNOWN };
        let receiver = self.receiver(node);
        let function = self.b.open(Head::anonymous(Kind::Function, node.start()).flags(METHOD_REFERENCE));
        let is_constructor = name.kind() == "new";
        let method = if is_constructor { Name::CONSTRUCTOR } else { Name::of(name.text()) };
        let member = self.b.intern(Expr::Member { of: receiver, name: method, space: Space::VALUE });
        let context = self.b.intern(Expr::Context(function));
        let referenced = self.b.op(Operation::Referenced, &[member, context]);
        self.b.reference(referenced, name.start());
        let result =
            if is_constructor { self.b.instance(receiver, &[]) } else { self.b.op(Operation::Result, &[referenced]) };
        self.b.returned(result);
        self.b.close()
    }

    /// The anonymous definition that `value` is, if it is one.
    pub fn awaiting(&self, value: ExprId) -> Option<DefId> {
        match self.b.expr(value) {
            Expr::Def(def) if self.b.facts().def(def).name == Name::NONE => Some(def),
            _ => None,
        }
    }

    /// An expression in a place that expects a type of it, which a call hands on to its lambdas.
    pub fn poly(&mut self, node: Node<'_>) -> ExprId {
        let value = self.expr(node);
        let call = match self.b.expr(value) {
            _ if !matches!(node.kind(), "method_invocation" | "object_creation_expression") => return value,
            Expr::Op { op, operands } if op == Operation::Diamond.into() => {
                self.b.facts().items(operands).last().copied().unwrap_or(value)
            }
            _ => value,
        };
        let Expr::Call { args, .. } = self.b.expr(call) else { return value };
        let lambdas: Vec<_> = self.b.facts().args(args).iter().filter_map(|arg| self.awaiting(arg.value)).collect();
        if lambdas.is_empty() {
            return value;
        }
        let (wrapper, context) = self.b.placeholder(node.start(), value);
        for lambda in lambdas {
            let expected = self.b.facts().def(lambda).context;
            self.b.def_mut(lambda).context = self.b.op(Operation::Targeted, &[expected, call, context]);
        }
        wrapper
    }

    /// The value of a ternary or a switch, whose place gives its type to the lambdas among `values`.
    pub fn conditional(&mut self, node: Node<'_>, values: &[ExprId]) -> ExprId {
        if values.iter().all(|&value| self.awaiting(value).is_none()) {
            return self.either(values);
        }
        let (wrapper, context) = self.b.placeholder(node.start(), ExprId::UNKNOWN);
        values.iter().for_each(|&value| self.b.expect(value, context));
        wrapper
    }
}
