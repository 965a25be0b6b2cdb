//! Written types, and type parameters.

use super::vocabulary::Operation;
use super::walker::{Walker, after, word};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Expr, ExprId, Flags, Head, Kind, Name, Passing, Space};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry as Slot;

pub fn is_type(node: Node<'_>) -> bool {
    node.kind().ends_with("_type") || node.kind() == "metatype"
}

fn written_types<'t>(node: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    node.children().filter(|&part| is_type(part))
}

impl Walker<'_> {
    /// A value of the type that `node` is or holds.
    pub fn ty(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node.start(), |walker| match node.kind() {
            "user_type" => walker.user_type(node, true),
            "array_type" | "dictionary_type" => {
                let args = walker.types_in(node);
                walker.b.builtin(if node.kind() == "array_type" { "Array" } else { "Dictionary" }, &args)
            }
            "protocol_composition_type" => {
                let parts = walker.types_in(node);
                walker.b.intersection(&parts)
            }
            "tuple_type" => {
                let items: Vec<_> = node.children().map(|it| (it.child("simple_identifier"), walker.ty(it))).collect();
                walker.tuple(&items)
            }
            "function_type" => walker.function_type(node),
            kind => {
                let inner = written_types(node).next().map_or(ExprId::UNKNOWN, |inner| walker.ty(inner));
                if kind == "metatype" { walker.b.type_of(inner) } else { inner }
            }
        })
    }

    /// [`Walker::ty`] for a base, which gets an edge of its own and so no reference.
    pub fn base_type(&mut self, node: Node<'_>) -> ExprId {
        if node.kind() == "user_type" { self.user_type(node, false) } else { self.ty(node) }
    }

    fn types_in(&mut self, node: Node<'_>) -> Vec<ExprId> {
        written_types(node).map(|part| self.ty(part)).collect()
    }

    fn user_type(&mut self, node: Node<'_>, is_marked: bool) -> ExprId {
        let (named, args) = self.type_path(node, is_marked);
        let args: Vec<_> = args.into_iter().map(Arg::from).collect();
        match args[..] {
            [wrapped] if node.first().is_some_and(|name| name.text() == "Optional") => wrapped.value,
            _ => self.b.instance(named, &args),
        }
    }

    /// The type that a dotted name means, and the type arguments at its end.
    pub fn type_path(&mut self, node: Node<'_>, is_marked: bool) -> (ExprId, Vec<ExprId>) {
        let (mut named, mut args) = (None, Vec::new());
        for part in node.children() {
            if part.kind() == "type_arguments" {
                args = self.types_in(part);
                continue;
            }
            args.clear();
            let next = match (named, word(part)) {
                (None, "Self") => {
                    let own = self.self_type();
                    self.b.type_of(own)
                }
                (None, name) => self.b.name(name, Space::TYPE),
                (Some(outer), "Type" | "Protocol") => self.b.type_of(outer),
                (Some(outer), name) => self.b.member(outer, name, Space::TYPE),
            };
            if is_marked && matches!(self.b.expr(next), Expr::Name { .. } | Expr::Member { .. } | Expr::Def(_)) {
                self.b.reference(next, part.start());
            }
            named = Some(next);
        }
        (named.unwrap_or_default(), args)
    }

    /// A value of `Self`.
    pub fn self_type(&mut self) -> ExprId {
        let this = self.b.this();
        self.b.op(Operation::SelfType, &[this])
    }

    /// A tuple with labels is also a struct that has them as its fields.
    pub fn tuple(&mut self, items: &[(Option<Node<'_>>, ExprId)]) -> ExprId {
        if let [(_, only)] = items {
            return *only;
        }
        let tuple = self.b.tuple(&items.iter().map(|&(_, value)| value).collect::<Vec<_>>());
        let Some(first) = items.iter().find_map(|&(label, _)| label) else { return tuple };
        self.b.open(Head::anonymous(Kind::Struct, first.start()));
        self.b.inherit_generics();
        for (label, value) in items.iter().filter_map(|&(label, value)| Some((label?, value))) {
            self.b.bind(self.b.entry(Name::of(word(label)), Space::FIELD, value));
        }
        let fields = self.b.close();
        let fields = self.b.instance(fields, &[]);
        self.b.intersection(&[tuple, fields])
    }

    fn function_type(&mut self, node: Node<'_>) -> ExprId {
        let params = node.field("params").into_iter().flat_map(Node::children);
        let params: Vec<_> = params.map(|param| self.ty(param)).collect();
        let result = after(node, "->").map_or(ExprId::UNKNOWN, |result| self.ty(result));
        let function = self.b.open(Head::anonymous(Kind::Function, node.start()).flags(Flags::ABSTRACT));
        // A function type is no closure, so it must not take on the context of a call that is given a value of it.
        self.b.def_mut(function).context = ExprId::NOTHING;
        for param in params {
            self.b.param("", param, Passing::Required);
        }
        self.b.typed(result);
        self.b.close()
    }

    /// Gives the current definition its type parameters and associated types, with their bounds.
    pub fn generics(&mut self, node: Node<'_>) {
        let list = node.child("type_parameters");
        let associated = node.child("protocol_body").into_iter().flat_map(Node::children);
        let written = (list.into_iter().flat_map(Node::children).filter(|it| it.kind() == "type_parameter"))
            .chain(associated.filter(|it| it.kind() == "associatedtype_declaration"));
        let mut params = FxHashMap::default();
        let mut bounds = Vec::new();
        for param in written {
            let Some(name) = param.child("type_identifier") else { continue };
            bounds.extend(after(param, ":").map(|bound| (word(name), bound)));
            if let Slot::Vacant(slot) = params.entry(word(name)) {
                slot.insert(self.b.open_type_param(word(name), name.start()));
                let value = self.b.close();
                // Extensions find a type's parameters as its members.
                if self.b.current_kind().is_type() {
                    self.b.bind(self.b.entry(Name::of(word(name)), Space::TYPE, value));
                }
            }
        }
        let mut bounds: Vec<_> = bounds.into_iter().map(|(name, bound)| (name, self.ty(bound))).collect();
        bounds.extend(self.constraints(node));
        for (name, bound) in bounds {
            if let Some(&param) = params.get(name) {
                self.b.bound_of(param, bound);
            }
        }
    }

    /// Each name that a declaration's `where` clause constrains, with the type that it must be.
    pub fn constraints<'t>(&mut self, node: Node<'t>) -> Vec<(&'t str, ExprId)> {
        let clauses = node.child("type_constraints").into_iter().flat_map(Node::children).filter_map(Node::first);
        let pairs = clauses.filter_map(|it| Some((it.field("constrained_type")?, written_types(it).last()?)));
        pairs.map(|(name, bound)| (name.text(), self.ty(bound))).collect()
    }
}
