//! Written types and type parameters.

use super::vocabulary::{ARRAY, Primitive, VOID};
use super::walker::{Walker, path};
use crate::shared::jvm;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Expr, ExprId, Name, Space};

impl Walker<'_> {
    /// A value of a written type. Of `var`, Lombok's `val` and `?`, nothing is known.
    pub fn ty(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node.start(), |walker| match node.kind() {
            _ if matches!(node.text(), "var" | "val" | "lombok.val") => ExprId::UNKNOWN,
            "type_identifier" | "scoped_type_identifier" | "generic_type" | "identifier" => {
                let ty = walker.unmarked_type(node);
                if let Expr::Instance { of: class, .. } = walker.b.expr(ty) {
                    walker.b.reference(class, node.start());
                }
                ty
            }
            "array_type" => {
                let element = walker.field_type(node, "element");
                walker.with_dimensions(element, node)
            }
            "annotated_type" | "wildcard" => node.children().last().map_or(ExprId::UNKNOWN, |inner| walker.ty(inner)),
            "void_type" => walker.b.builtin(VOID, &[]),
            "integral_type" | "floating_point_type" | "boolean_type" => {
                Primitive::of_keyword(node.text()).map_or(ExprId::UNKNOWN, |primitive| walker.primitive(primitive))
            }
            _ => ExprId::UNKNOWN,
        })
    }

    pub fn field_type(&mut self, node: Node<'_>, role: &str) -> ExprId {
        node.field(role).map_or(ExprId::UNKNOWN, |ty| self.ty(ty))
    }

    /// The type arguments directly inside `node`.
    pub fn type_arguments(&mut self, node: Node<'_>) -> Vec<ExprId> {
        node.child("type_arguments").into_iter().flat_map(Node::children).map(|arg| self.ty(arg)).collect()
    }

    /// A value of a class type, for a place that makes its own edge to the class.
    pub fn unmarked_type(&mut self, node: Node<'_>) -> ExprId {
        let class = self.class_path(node);
        self.with_arguments(class, node)
    }

    /// A value of `class`, with the type arguments that are written in `node`.
    pub fn with_arguments(&mut self, class: ExprId, node: Node<'_>) -> ExprId {
        let args: Vec<_> = self.type_arguments(node).into_iter().map(Arg::from).collect();
        self.b.instance(class, &args)
    }

    /// The class that a written type names.
    pub fn class_path(&mut self, node: Node<'_>) -> ExprId {
        let (mut parts, mut next) = (Vec::new(), Some(node));
        while let Some(node) = next {
            next = match node.kind() {
                "generic_type" => node.first(),
                "annotated_type" => node.children().last(),
                _ => {
                    parts.push(node.children().last().unwrap_or(node).text());
                    node.first()
                }
            };
        }
        parts.reverse();
        self.dotted_class(&parts)
    }

    /// Marks a reference to the type that a dotted name means.
    pub fn named_type(&mut self, name: Node<'_>) -> ExprId {
        let class = self.dotted_class(&path(name));
        self.b.reference(class, name.start());
        class
    }

    pub fn dotted_class(&mut self, parts: &[&str]) -> ExprId {
        let (local, scope) = (parts.first().and_then(|first| self.local_type(first)), self.scope);
        jvm::dotted_class(&mut self.b, parts, |b, first, space| {
            local.unwrap_or_else(|| b.intern(Expr::Name { scope, name: Name::of(first), space }))
        })
    }

    /// The type parameter or local class of this name, if one is in scope.
    pub fn local_type(&mut self, name: &str) -> Option<ExprId> {
        let found = self.local_types.contains(&Name::of(name)).then(|| self.b.name(name, Space::TYPE));
        found.filter(|&found| matches!(self.b.expr(found), Expr::Def(_)))
    }

    pub fn primitive(&mut self, primitive: Primitive) -> ExprId {
        let class = self.b.intern(Expr::Builtin(primitive.class()));
        self.b.instance(class, &[])
    }

    pub fn array_of(&mut self, element: ExprId) -> ExprId {
        self.b.builtin(ARRAY, &[element])
    }

    /// `element`, in one array for each pair of brackets that `node` has.
    pub fn with_dimensions(&mut self, element: ExprId, node: Node<'_>) -> ExprId {
        let brackets = node.fields("dimensions").flat_map(Node::tokens).filter(|token| token.kind() == "[");
        brackets.fold(element, |element, _| self.array_of(element))
    }

    /// Gives the current definition the type parameters of `declaration`. Any bound may name any of them.
    pub fn type_parameters(&mut self, declaration: Node<'_>) {
        let mut bounded = Vec::new();
        for param in declaration.field("type_parameters").into_iter().flat_map(Node::children) {
            let Some(name) = param.child("type_identifier") else { continue };
            self.local_types.insert(Name::of(name.text()));
            let def = self.b.open_type_param(name.text(), name.start());
            self.b.close();
            bounded.extend(param.child("type_bound").into_iter().flat_map(Node::children).map(|bound| (def, bound)));
        }
        for (def, bound) in bounded {
            let bound = self.ty(bound);
            self.b.bound_of(def, bound);
        }
    }
}
