//! Written types, type parameters and aliases.

use super::walker::{Walker, head, word};
use crate::shared::jvm;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Expr, ExprId, Flags, Head, Kind, Name, Passing, Space};
use rustc_hash::FxHashMap;

fn is_type(node: &Node<'_>) -> bool {
    matches!(node.kind(), "user_type" | "nullable_type" | "function_type" | "parenthesized_type" | "not_nullable_type")
}

impl Walker<'_> {
    /// A value of the type that is written directly inside `node`, if one is.
    pub fn type_in(&mut self, node: Node<'_>) -> ExprId {
        node.children().find(is_type).map_or(ExprId::UNKNOWN, |ty| self.ty(ty))
    }

    fn ty(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node.start(), |walker| match node.kind() {
            "user_type" => {
                let (class, ty) = walker.user_type(node);
                walker.b.reference(class, node.start());
                ty
            }
            "function_type" => walker.function_type(node),
            _ => walker.type_in(node),
        })
    }

    /// The class that a type names, and a value of the type.
    pub fn user_type(&mut self, node: Node<'_>) -> (ExprId, ExprId) {
        let parts: Vec<_> = node.children().filter(|part| part.kind() == "type_identifier").map(word).collect();
        let class = self.class_path(&parts);
        let args: Vec<_> = self.type_arguments(node).into_iter().map(Arg::from).collect();
        (class, self.b.instance(class, &args))
    }

    pub fn type_arguments(&mut self, node: Node<'_>) -> Vec<ExprId> {
        node.child("type_arguments").into_iter().flat_map(Node::children).map(|arg| self.type_in(arg)).collect()
    }

    pub fn class_path(&mut self, parts: &[&str]) -> ExprId {
        jvm::dotted_class(&mut self.b, parts, |b, first, space| {
            let found = b.name(first, space);
            match (b.expr(found), self.heading) {
                (Expr::Name { name, .. }, Some(class)) => {
                    b.intern(Expr::Name { scope: b.facts().def(class).parent, name, space })
                }
                _ => found,
            }
        })
    }

    fn function_type(&mut self, node: Node<'_>) -> ExprId {
        self.b.open(Head::anonymous(Kind::Function, node.start()).flags(Flags::ABSTRACT));
        self.receiver(node);
        for param in node.child("function_type_parameters").into_iter().flat_map(Node::children) {
            if param.kind() != "type_modifiers" {
                let ty = if is_type(&param) { self.ty(param) } else { self.type_in(param) };
                self.b.param("", ty, Passing::Required);
            }
        }
        let result = self.type_in(node);
        self.b.typed(result);
        self.b.close()
    }

    /// Gives the current definition the receiver type of `declaration`, if it has one.
    pub fn receiver(&mut self, declaration: Node<'_>) {
        if let Some(written) = declaration.child("receiver_type") {
            let receiver = self.type_in(written);
            self.b.bound(receiver);
        }
    }

    /// Gives the current definition the type parameters of `declaration`. Any bound may name any of them.
    pub fn type_parameters(&mut self, declaration: Node<'_>) {
        let Some(list) = declaration.child("type_parameters") else { return };
        let mut params = FxHashMap::default();
        for name in list.children().filter_map(|param| param.child("type_identifier")) {
            params.insert(word(name), self.b.open_type_param(word(name), name.start()));
            self.b.close();
        }
        for bounded in list.children().chain(declaration.child("type_constraints").into_iter().flat_map(Node::children))
        {
            let (name, bound) = (bounded.child("type_identifier").map(word), self.type_in(bounded));
            if let Some(&param) = name.and_then(|name| params.get(name)).filter(|_| bound.is_known()) {
                self.b.bound_of(param, bound);
            }
        }
    }

    pub fn alias(&mut self, node: Node<'_>) {
        let (Some(name), modifiers) = (node.child("type_identifier"), self.modifiers(node)) else { return };
        let head = head(Kind::Alias, (word(name), name.start()), node, &modifiers, node.end(), node.end());
        self.define(head.space(Space::TYPE).reach(self.reach(&modifiers)), Name::NONE, |walker, _| {
            walker.annotate(&modifiers);
            walker.type_parameters(node);
            let meant = walker.type_in(node);
            walker.b.typed(meant);
        });
    }
}
