//! Calls, constructions, cascades and operators.

use super::vocabulary::READ;
use super::walker::{Walker, children_of, operands};
use crate::shared::syntax::Node;
use graphify_facts::{Arg, ExprId, Name};

impl Walker<'_> {
    pub fn call(&mut self, node: Node<'_>) -> ExprId {
        // The first call of a cascade section has a name and no function.
        let mut function = node.field("function").unwrap_or(node);
        let mut types = self.type_arguments(node);
        if function.kind() == "instantiation_expression" {
            types = self.type_arguments(function);
            function = function.field("function").unwrap_or(function);
        }
        if function.kind() == "static_member_shorthand" {
            return self.shorthand(function, node);
        }
        let is_first = node.field("function").is_none();
        let (callee, at) = match (function.kind(), function.field("property")) {
            ("identifier", _) => (self.name(function.text(), READ), function.start()),
            ("cascade_selector", _) if function.child("[").is_none() => {
                (self.b.member(self.cascaded, function.text(), READ), function.start())
            }
            (_, Some(name)) if is_first || function.field("object").is_some() => {
                let of = self.receiver(function);
                (self.b.member(of, name.text(), READ), name.start())
            }
            _ if is_first => (ExprId::UNKNOWN, node.start()),
            _ => (self.expr(function), function.end()),
        };
        let args = self.arguments(node.field("arguments"));
        self.b.call_with(callee, &args, &types, at)
    }

    /// `.name` is a member of the type that its place expects. It is called if `call` holds arguments.
    pub fn shorthand(&mut self, node: Node<'_>, call: Node<'_>) -> ExprId {
        let (placeholder, expected) = self.b.placeholder(node.start(), ExprId::UNKNOWN);
        let (class, name) = (self.b.type_of(expected), node.child("identifier"));
        if call.child("arguments").is_some() {
            self.construct(class, name, call, node.start());
        } else if let Some(name) = name {
            self.used_member(class, name.text(), READ, name.start());
        }
        placeholder
    }

    /// What stands before the `.` or `[` of `node`.
    pub fn receiver(&mut self, node: Node<'_>) -> ExprId {
        node.field("object").map_or(self.cascaded, |object| self.expr(object))
    }

    /// The arguments of a call, or the fields of a record.
    pub fn arguments(&mut self, list: Option<Node<'_>>) -> Vec<Arg> {
        let (mut args, mut label) = (Vec::new(), Name::NONE);
        for node in list.into_iter().flat_map(operands) {
            match node.kind() {
                "named_argument" | "record_field" => args.extend(self.arguments(Some(node))),
                "label" => label = node.first().map_or(Name::NONE, |name| Name::of(name.text())),
                _ => args.push(Arg { label: std::mem::take(&mut label), value: self.expr(node) }),
            }
        }
        args
    }

    /// What the names after `new` or `const` mean. The grammar cannot tell `prefix.Class` from `Class.constructor`.
    pub fn constructed(&mut self, ty: Node<'_>) -> ExprId {
        let mut names = children_of(ty, "type_identifier");
        let named = match (names.next(), names.next()) {
            (Some(first), Some(second)) if second.text() != "new" => {
                let of = self.used_name(first.text(), READ, first.start());
                self.b.member(of, second.text(), READ)
            }
            (Some(only), _) => self.name(only.text(), READ),
            (None, _) => ExprId::UNKNOWN,
        };
        self.instantiated(named, ty)
    }

    /// The class `named`, with the type arguments inside `node`.
    pub fn instantiated(&mut self, named: ExprId, node: Node<'_>) -> ExprId {
        let args = self.type_arguments(node);
        if args.is_empty() {
            return named;
        }
        let value = self.applied(named, &args);
        self.b.type_of(value)
    }

    /// Calls a constructor of `class` with the arguments inside `node`.
    pub fn construct(&mut self, class: ExprId, name: Option<Node<'_>>, node: Node<'_>, at: u32) -> ExprId {
        let (callee, at) = match name.filter(|name| name.text() != "new") {
            Some(name) => (self.b.member(class, name.text(), READ), name.start()),
            None => (class, at),
        };
        let args = self.arguments(node.child("arguments"));
        self.b.call(callee, &args, at)
    }

    pub fn cascade(&mut self, node: Node<'_>) -> ExprId {
        let target = self.operand(node);
        let outer = std::mem::replace(&mut self.cascaded, target);
        for section in children_of(node, "cascade_section") {
            let mut parts = operands(section);
            match (parts.next(), parts.next()) {
                (Some(place), Some(value)) => _ = self.assignment(place, Some(value)),
                (Some(only), None) => _ = self.expr(only),
                (None, _) => {}
            }
        }
        self.cascaded = outer;
        target
    }

    /// An operator is a method. Its use is marked as a reference, since it is no call by name.
    pub fn operator(&mut self, of: ExprId, operator: &str, args: &[Arg], at: u32) -> ExprId {
        if !of.is_known() {
            return of;
        }
        let method = self.used_member(of, operator, READ, at);
        self.b.invoke(method, args)
    }
}
