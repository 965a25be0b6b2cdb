//! Written types, type parameters, aliases and annotations.

use super::vocabulary::{CONTAINER, Operation, SCALA};
use super::walker::{Place, Walker, head, spelled};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Expr, ExprId, Flags, Head, Kind, Name, Passing, Space};

impl Walker<'_> {
    /// A value of a written type.
    pub fn ty(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node.start(), |walker| match node.kind() {
            "type_identifier" | "stable_type_identifier" | "projected_type" | "generic_type" => {
                let (class, args) = walker.class_and_arguments(node);
                walker.b.reference(class, node.start());
                // Only a type parameter is named without a look-up.
                if let (Expr::Def(_), Some(&last)) = (walker.b.expr(class), args.last()) {
                    return walker.library_type(CONTAINER, &[last]);
                }
                walker.b.instance(class, &args.into_iter().map(Arg::from).collect::<Vec<_>>())
            }
            "function_type" => walker.function_type(node),
            "tuple_type" | "named_tuple_type" => match walker.types_in(node)[..] {
                [only] => only,
                ref items => walker.b.tuple(items),
            },
            "compound_type" => {
                let parts = walker.types_in(node);
                walker.b.intersection(&parts)
            }
            "infix_type" => {
                let sides = [walker.field_type(node, "left"), walker.field_type(node, "right")];
                match node.field("operator").map_or("", spelled) {
                    "|" => walker.b.union(&sides),
                    "&" => walker.b.intersection(&sides),
                    "<:" => sides[1],
                    name => {
                        let class = walker.look_up(name, Space::TYPE);
                        walker.b.instance(class, &sides.map(Arg::from))
                    }
                }
            }
            "singleton_type" => node.first().map_or(ExprId::UNKNOWN, |path| walker.stable_value(path)),
            "annotated_type" | "capturing_type" | "existential_type" | "repeated_parameter_type" => {
                node.first().map_or(ExprId::UNKNOWN, |inner| walker.ty(inner))
            }
            "lazy_parameter_type" | "name_and_type" | "upper_bound" | "context_bound" => {
                walker.field_type(node, "type")
            }
            _ => ExprId::UNKNOWN,
        })
    }

    /// A value of a type of the standard library, whatever the file calls by that name.
    pub fn library_type(&mut self, name: &str, args: &[ExprId]) -> ExprId {
        let library = self.b.intern(Expr::Namespace(SCALA));
        let class = self.b.member(library, name, Space::TYPE);
        self.b.instance(class, &args.iter().copied().map(Arg::from).collect::<Vec<_>>())
    }

    fn stable_value(&mut self, path: Node<'_>) -> ExprId {
        let term = self.stable(path);
        if path.text() == "this" { term } else { self.b.op(Operation::Read, &[term]) }
    }

    pub fn field_type(&mut self, node: Node<'_>, role: &str) -> ExprId {
        node.children().find(|child| child.role() == role).map_or(ExprId::UNKNOWN, |ty| self.ty(ty))
    }

    pub fn types_in(&mut self, list: Node<'_>) -> Vec<ExprId> {
        list.children().filter(|ty| ty.kind() != "refinement").map(|ty| self.ty(ty)).collect()
    }

    /// The class that a written type names, and its type arguments.
    pub fn class_and_arguments(&mut self, node: Node<'_>) -> (ExprId, Vec<ExprId>) {
        let args = node.field("type_arguments").map(|list| self.types_in(list)).unwrap_or_default();
        let node = if node.kind() == "generic_type" { node.first().unwrap_or(node) } else { node };
        let name = spelled(node.children().last().unwrap_or(node));
        let owner = match (node.kind(), node.first()) {
            ("type_identifier", _) => return (self.named_type(name), args),
            ("stable_type_identifier", Some(path)) => self.stable_value(path),
            ("projected_type", Some(owner)) => self.ty(owner),
            _ => {
                let value = self.ty(node);
                return (self.b.type_of(value), args);
            }
        };
        (self.b.member(owner, name, Space::TYPE), args)
    }

    fn named_type(&mut self, name: &str) -> ExprId {
        let param = self.type_params.contains(&Name::of(name)).then(|| self.b.name(name, Space::TYPE));
        param.filter(|&it| matches!(self.b.expr(it), Expr::Def(_))).unwrap_or_else(|| self.look_up(name, Space::TYPE))
    }

    fn function_type(&mut self, node: Node<'_>) -> ExprId {
        self.b.open(Head::anonymous(Kind::Function, node.start()).flags(Flags::ABSTRACT));
        for param in node.field("parameter_types").map(|list| self.types_in(list)).unwrap_or_default() {
            self.b.param("", param, Passing::Required);
        }
        let result = self.field_type(node, "return_type");
        self.b.typed(result);
        self.b.close()
    }

    /// Gives the current definition these type parameters. Any bound may name any of them.
    pub fn type_parameters(&mut self, list: Option<Node<'_>>) -> Vec<ExprId> {
        let (mut params, mut bounds) = (Vec::new(), Vec::new());
        for part in list.into_iter().flat_map(Node::children) {
            let inner = part.kind().ends_with("variant_type_parameter").then(|| part.children());
            for part in std::iter::once(part).chain(inner.into_iter().flatten()) {
                if part.role() == "name" {
                    self.type_params.insert(Name::of(spelled(part)));
                    params.push(self.b.open_type_param(spelled(part), part.start()));
                    self.b.close();
                } else if part.role() == "bound" {
                    bounds.extend(params.last().map(|&param| (param, part)));
                }
            }
        }
        for (param, bound) in bounds {
            let ty = self.ty(bound);
            if bound.kind() == "upper_bound" {
                self.b.bound_of(param, ty);
            }
        }
        params.into_iter().map(|param| self.b.def(param)).collect()
    }

    /// An abstract type stands for its upper bound.
    pub fn alias(&mut self, node: Node<'_>, place: Place) {
        let Some(name) = node.field("name") else { return };
        self.b.open(head(Kind::Alias, node, spelled(name), name.start(), None));
        self.type_parameters(node.field("type_parameters"));
        let meant = node.field("type").or_else(|| node.child("upper_bound")).map_or(ExprId::UNKNOWN, |ty| self.ty(ty));
        self.b.typed(meant);
        let value = self.b.close();
        self.define(place, Name::of(spelled(name)), Space::TYPE, value);
    }

    /// Gives the current definition its annotations.
    pub fn annotate(&mut self, definition: Node<'_>) {
        let annotations = self.annotations(definition);
        self.b.decorate(self.b.current(), &annotations);
    }

    pub fn annotations(&mut self, definition: Node<'_>) -> Vec<ExprId> {
        let read = |annotation: Node<'_>| {
            let name = annotation.field("name")?;
            let (class, _) = self.class_and_arguments(name);
            self.b.reference(class, name.start());
            let args: Vec<_> = annotation.fields("arguments").flat_map(|list| self.arguments(list)).collect();
            Some(if args.is_empty() { class } else { self.b.invoke(class, &args) })
        };
        definition.children().filter(|child| child.kind() == "annotation").filter_map(read).collect()
    }
}
