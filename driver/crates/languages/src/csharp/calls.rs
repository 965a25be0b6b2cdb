//! Calls, constructions, initialisers and lambdas.
//!
//! `new()` and `[a, b]` take their type from their place. Only a definition can be given a context, so an anonymous
//! variable stands for each of them.

use super::types::{identifier, name_of};
use super::vocabulary::{ANY_ARITY, GIVES_NOTHING, GIVES_VALUE, INDEXER, INVOKED, Operation};
use super::walker::{Returns, Walker, has_modifier};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Expr, ExprId, Head, Kind, Name, Passing, Space};

impl Walker<'_> {
    pub fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let (Some(function), arguments) = (node.field("function"), node.field("arguments")) else {
            return ExprId::UNKNOWN;
        };
        let (callee, name) = match (function.kind(), function.field("name")) {
            ("identifier", _) if function.text() == "nameof" => {
                self.arguments(arguments);
                let named = arguments.and_then(Node::first).map_or("", Node::text);
                let ty = self.keyword_type("string");
                return self.b.string(named.rsplit('.').next().unwrap_or(named), ty);
            }
            ("identifier" | "generic_name", _) => (self.b.name(identifier(function), INVOKED), function),
            ("member_access_expression" | "member_binding_expression", Some(name)) => {
                let receiver = self.receiver(function);
                (self.b.member(receiver, identifier(name), INVOKED), name)
            }
            _ => (self.expr(function), function),
        };
        let types = self.type_arguments(name);
        let call = self.call(callee, arguments, &types, name.start());
        self.publish_setting(identifier(name), call);
        call
    }

    /// A call, whose `out var` arguments take the types of their parameters.
    pub fn call(&mut self, callee: ExprId, list: Option<Node<'_>>, types: &[ExprId], at: u32) -> ExprId {
        let args = self.arguments(list);
        let call = self.b.call_with(callee, &args, types, at);
        for ((index, argument), arg) in (0..).zip(list.into_iter().flat_map(Node::children)).zip(args) {
            if let Some(name) = argument.child("declaration_expression").and_then(|declared| declared.field("name")) {
                let expected = self.b.intern(Expr::Expected { call, index });
                self.declare(name, arg.value, expected);
            }
        }
        call
    }

    fn arguments(&mut self, list: Option<Node<'_>>) -> Vec<Arg> {
        let argument = |node: Node<'_>| {
            let value = match node.tokens().last() {
                Some(declared) if declared.kind() == "declaration_expression" => self.field_type(declared, "type"),
                value => value.map_or(ExprId::UNKNOWN, |value| self.expr(value)),
            };
            Arg { label: node.field("name").map_or(Name::NONE, name_of), value }
        };
        list.into_iter().flat_map(Node::children).map(argument).collect()
    }

    /// `: this(...)` or `: base(...)`.
    pub fn constructor_initialiser(&mut self, node: Node<'_>) {
        let callee = if node.child("this").is_some() {
            let of = self.b.this();
            self.b.intern(Expr::Member { of, name: Name::CONSTRUCTOR, space: Space::VALUE })
        } else {
            self.b.base_of_this()
        };
        self.call(callee, node.child("argument_list"), &[], node.start());
    }

    pub fn index(&mut self, receiver: ExprId, list: Node<'_>) -> ExprId {
        let args = self.arguments(Some(list));
        if list.first().and_then(Node::first).is_some_and(|index| index.kind() == "range_expression") {
            return receiver;
        }
        let indexer = self.b.member(receiver, INDEXER, Space::VALUE);
        let call = self.b.invoke(indexer, &args);
        let chosen = self.b.op(Operation::Chosen, &[call]);
        self.b.reference(chosen, list.start());
        call
    }

    pub fn awaited(&mut self, task: ExprId) -> ExprId {
        ["GetAwaiter", "GetResult"].iter().fold(task, |value, name| {
            let method = self.b.member(value, name, INVOKED);
            self.b.invoke(method, &[])
        })
    }

    pub fn creation(&mut self, node: Node<'_>) -> ExprId {
        let Some(written) = node.field("type") else { return ExprId::UNKNOWN };
        let (class, types) = match written.kind() {
            "predefined_type" | "nullable_type" => (self.expr(written), Vec::new()),
            _ => self.type_name(written, ""),
        };
        let call = self.call(class, node.field("arguments"), &types, written.start());
        self.publish_setting(written.text(), call);
        let ty = self.instance(class, &types);
        self.fill(node.field("initializer"), ty);
        self.b.sourced(ty, call)
    }

    /// An anonymous variable that holds `value`, and the type that its place expects.
    fn placeholder(&mut self, value: ExprId, at: u32) -> (ExprId, ExprId) {
        let variable = self.b.open(Head::anonymous(Kind::Variable, at));
        self.b.typed(value);
        (self.b.close(), self.b.intern(Expr::Context(variable)))
    }

    pub fn targeted_creation(&mut self, node: Node<'_>) -> ExprId {
        let (value, ty) = self.placeholder(ExprId::UNKNOWN, node.start());
        let class = self.b.type_of(ty);
        self.call(class, node.child("argument_list"), &[], node.start());
        self.fill(node.child("initializer_expression"), ty);
        value
    }

    pub fn collection(&mut self, node: Node<'_>) -> ExprId {
        let (value, ty) = self.placeholder(ExprId::UNKNOWN, node.start());
        self.fill(Some(node), ty);
        self.with_strings(node, value)
    }

    /// The initialiser of an object or a collection of the type `ty`.
    pub fn fill(&mut self, initialiser: Option<Node<'_>>, ty: ExprId) {
        for item in initialiser.into_iter().flat_map(Node::children) {
            match item.kind() {
                "assignment_expression" => self.set_member(ty, item),
                "initializer_expression" => {
                    let args: Vec<_> = item.children().map(|arg| self.expr(arg).into()).collect();
                    let add = self.b.member(ty, "Add", INVOKED);
                    self.b.invoke(add, &args);
                }
                _ => {
                    let (value, element) = (self.expr(item), self.b.element(ty));
                    self.b.expect(value, element);
                }
            }
        }
    }

    /// `Name = value` or `[key] = value`, in the initialiser of `object`.
    pub fn set_member(&mut self, object: ExprId, node: Node<'_>) {
        let Some(left) = node.first() else { return };
        let place = match left.kind() {
            "identifier" => self.b.member(object, identifier(left), Space::FIELD),
            _ => self.index(object, left),
        };
        self.b.reference(place, left.start());
        self.initialiser(node, place);
    }

    /// One of the arms of a conditional or a switch. Those that need a type take it from the others, or from the place.
    pub fn either(&mut self, arms: &[ExprId], at: u32) -> ExprId {
        let waits = |arm| matches!(self.b.expr(arm), Expr::Def(def) if self.b.facts().def(def).name == Name::NONE);
        let (waiting, typed): (Vec<_>, Vec<_>) = arms.iter().copied().partition(|&arm| waits(arm));
        let typed = typed.into_iter().reduce(|first, second| self.b.or(first, second)).unwrap_or_default();
        if waiting.is_empty() {
            return typed;
        }
        let (value, context) = self.placeholder(typed, at);
        let expected = self.b.or(context, typed);
        waiting.into_iter().for_each(|arm| self.b.expect(arm, expected));
        value
    }

    pub fn lambda(&mut self, node: Node<'_>) -> ExprId {
        let (list, Some(body)) = (node.field("parameters"), node.tokens().last()) else { return ExprId::UNKNOWN };
        let lambda = self.b.open(Head::anonymous(Kind::Function, node.start()));
        self.parameters(list);
        for name in node.children().filter(|child| child.kind() == "implicit_parameter") {
            self.b.param(identifier(name), ExprId::UNKNOWN, Passing::Required);
        }
        let is_async = has_modifier(node, "async");
        let outer = std::mem::replace(&mut self.returns, Returns::Inferred { is_async });
        self.nested(body.start(), |walker| walker.body(body));
        self.returns = outer;
        let value = self.b.close();
        let def = self.b.def_mut(lambda);
        let gives = match body.kind() {
            "block" if !is_async && !def.inferred.is_known() => {
                GIVES_NOTHING.when(body.children().last().is_none_or(|last| last.kind() == "expression_statement"))
            }
            kind => GIVES_VALUE.when(is_async || kind == "block"),
        };
        def.flags |= gives | ANY_ARITY.when(list.is_none());
        value
    }
}
