//! Paths, written types and type parameters.

use super::vocabulary::{METHOD_BOUNDS, Operation};
use super::walker::{Walker, identifier, is_capitalised};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, DefId, Entry, Expr, ExprId, Flags, Head, Kind, Name, Passing, Reach, Space};

/// The identifier that names a path or a type: the `Vec` of `std::vec::Vec<T>`.
pub fn last_segment(node: Node<'_>) -> Node<'_> {
    let inner = std::iter::successors(Some(node), |node| match node.kind() {
        "scoped_identifier" | "scoped_type_identifier" => node.field("name"),
        "generic_type" | "generic_type_with_turbofish" => node.field("type"),
        "dynamic_type" => node.field("trait"),
        "bounded_type" => node.first(),
        _ => None,
    });
    inner.last().unwrap_or(node)
}

impl Walker<'_> {
    /// What a path names. Its last segment is looked for in `space`.
    pub fn path(&mut self, node: Node<'_>, space: Space) -> ExprId {
        match node.kind() {
            "scoped_identifier" | "scoped_type_identifier" => {
                self.nested(node.start(), |walker| walker.scoped(node, space))
            }
            "generic_type" | "generic_type_with_turbofish" => {
                let value = self.ty(node);
                self.b.type_of(value)
            }
            "bracketed_type" => self.bracketed(node),
            "self" => self.current_module(),
            "super" => {
                let module = self.current_module();
                self.b.op(Operation::Super, &[module])
            }
            "crate" => self.crate_root,
            _ => match identifier(node) {
                "$crate" => self.crate_root,
                "Self" => {
                    let this = self.b.this();
                    self.b.type_of(this)
                }
                name if name.starts_with('$') && !self.b.is_local(name) => ExprId::UNKNOWN,
                name => self.b.name(name, space),
            },
        }
    }

    fn current_module(&mut self) -> ExprId {
        self.b.def(self.b.enclosing(|kind| kind == Kind::Module).unwrap_or(DefId::FILE))
    }

    fn scoped(&mut self, node: Node<'_>, space: Space) -> ExprId {
        let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
        let Some(prefix) = node.field("path") else { return self.extern_path(identifier(name)) };
        if prefix.text() == "Self" && space == Space::TYPE {
            let name = Name::of(identifier(name));
            if let Some(&(_, meaning)) = self.associated.iter().find(|(own, _)| *own == name) {
                return meaning;
            }
        }
        if prefix.kind() == "identifier" {
            self.uses(prefix.text());
        }
        let of = self.prefix(prefix);
        self.segment(of, name, space)
    }

    /// What stands before the last `::` of a path. A type that stands there is referred to.
    pub fn prefix(&mut self, node: Node<'_>) -> ExprId {
        let of = self.path(node, Space::TYPE);
        if is_capitalised(last_segment(node).text()) {
            self.refer(of, node.start());
        }
        of
    }

    pub fn segment(&mut self, of: ExprId, name: Node<'_>, space: Space) -> ExprId {
        match name.text() {
            "super" => self.b.op(Operation::Super, &[of]),
            _ => self.b.member(of, identifier(name), space),
        }
    }

    /// Marks a use of what a path names, unless that is a local, a type parameter or `Self`.
    pub fn refer(&mut self, named: ExprId, at: u32) {
        let is_definition = match self.b.expr(named) {
            Expr::Def(def) => self.b.facts().def(def).node.is_some(),
            other => matches!(other, Expr::Name { .. } | Expr::Member { .. }),
        };
        // What the header of an impl names is told by its other edges.
        if is_definition && self.b.current_kind() != Kind::Extension {
            self.b.reference(named, at);
        }
    }

    /// `<Type>` or `<Type as Trait>`.
    fn bracketed(&mut self, node: Node<'_>) -> ExprId {
        let Some(inner) = node.first() else { return ExprId::UNKNOWN };
        if inner.kind() != "qualified_type" {
            let value = self.ty(inner);
            return self.b.type_of(value);
        }
        let (value, seen_as) = (self.field_type(inner, "type"), self.field_type(inner, "alias"));
        let seen_as = self.b.type_of(seen_as);
        self.b.op(Operation::Qualified, &[seen_as, value, ExprId::UNKNOWN])
    }

    pub fn field_type(&mut self, node: Node<'_>, role: &str) -> ExprId {
        node.field(role).map_or(ExprId::UNKNOWN, |ty| self.ty(ty))
    }

    /// A value of the type that is written at `node`.
    pub fn ty(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node.start(), |walker| match node.kind() {
            "type_identifier" if node.text() == "_" => ExprId::UNKNOWN,
            "type_identifier" if node.text() == "Self" => walker.b.this(),
            "type_identifier" | "scoped_type_identifier" => walker.named_type(node, &[]),
            "primitive_type" => walker.b.builtin(node.text(), &[]),
            "generic_type" | "generic_type_with_turbofish" => {
                let args = walker.type_arguments(node);
                node.field("type").map_or(ExprId::UNKNOWN, |name| walker.named_type(name, &args))
            }
            "pointer_type" => {
                let pointee = walker.field_type(node, "type");
                walker.b.builtin("Pointer", &[pointee])
            }
            "reference_type" | "higher_ranked_trait_bound" => walker.field_type(node, "type"),
            "abstract_type" | "dynamic_type" => walker.field_type(node, "trait"),
            "bounded_type" => {
                let parts: Vec<_> = node.children().map(|part| walker.ty(part)).filter(|ty| ty.is_known()).collect();
                walker.b.intersection(&parts)
            }
            "tuple_type" | "unit_type" => match node.children().map(|item| walker.ty(item)).collect::<Vec<_>>()[..] {
                [parenthesised] if node.child(",").is_none() => parenthesised,
                ref items => walker.b.tuple(items),
            },
            "array_type" => {
                let element = walker.field_type(node, "element");
                walker.field_expr(node, "length");
                walker.b.builtin("Slice", &[element])
            }
            "function_type" => walker.function_type(node),
            "never_type" => ExprId::NOTHING,
            _ => ExprId::UNKNOWN,
        })
    }

    fn named_type(&mut self, path: Node<'_>, args: &[Arg]) -> ExprId {
        let named = self.path(path, Space::TYPE);
        self.refer(named, path.start());
        self.b.instance(named, args)
    }

    pub fn type_arguments(&mut self, node: Node<'_>) -> Vec<Arg> {
        let written = node.field("type_arguments").into_iter().flat_map(Node::children);
        let argument = |arg: Node<'_>| match (arg.kind(), arg.field("name")) {
            ("lifetime" | "trait_bounds", _) => None,
            ("type_binding", Some(name)) => {
                Some(Arg { label: Name::of(identifier(name)), value: self.field_type(arg, "type") })
            }
            _ => Some(self.ty(arg).into()),
        };
        written.filter_map(argument).collect()
    }

    fn function_type(&mut self, node: Node<'_>) -> ExprId {
        self.b.open(Head::anonymous(Kind::Function, node.start()).flags(Flags::ABSTRACT));
        for param in node.field("parameters").into_iter().flat_map(Node::children) {
            let ty = if param.kind() == "parameter" { self.field_type(param, "type") } else { self.ty(param) };
            self.b.param("", ty, Passing::Required);
        }
        let result = self.field_type(node, "return_type");
        let is_async = node.field("trait").is_some_and(|name| last_segment(name).text().starts_with("AsyncFn"));
        let result = if is_async { self.b.builtin("Future", &[result]) } else { result };
        self.b.typed(result);
        self.b.close()
    }

    /// Gives the current definition the type parameters of `item`, with their bounds.
    pub fn generics(&mut self, item: Node<'_>) -> Vec<ExprId> {
        let params = self.declare_generics(item);
        self.constrain_generics(item);
        params
    }

    /// All parameters come before any bound, since a bound may name a later one.
    pub fn declare_generics(&mut self, item: Node<'_>) -> Vec<ExprId> {
        let declare = |(_, name): (Node<'_>, Node<'_>)| {
            self.b.open_type_param(identifier(name), name.start());
            self.b.close()
        };
        type_parameters(item).map(declare).collect()
    }

    pub fn constrain_generics(&mut self, item: Node<'_>) {
        for (node, name) in type_parameters(item) {
            if let Some(param) = self.type_parameter(name) {
                self.bounds(param, node);
                self.b.def_mut(param).ty = self.field_type(node, "default_type");
            }
        }
        for predicate in item.child("where_clause").into_iter().flat_map(Node::children) {
            let left = predicate.field("left").map(|left| left.field("type").unwrap_or(left));
            match left.and_then(|left| self.type_parameter(left)) {
                Some(param) => self.bounds(param, predicate),
                None => self.projection_bounds(predicate),
            }
        }
    }

    /// The bounds in `T::Item: Trait` or `<T as Other>::Item: Trait` become entries of `T`.
    fn projection_bounds(&mut self, predicate: Node<'_>) {
        let bounds = self.written_bounds(predicate);
        let Some(left) = predicate.field("left") else { return };
        let owner = left.field("path").map(|path| path.first().and_then(|inner| inner.field("type")).unwrap_or(path));
        let Some(scope) = owner.and_then(|owner| self.type_parameter(owner)) else { return };
        for bound in bounds {
            let entry = self.b.entry(Name::of(last_segment(left).text()), Space::TYPE, bound);
            self.b.bind(Entry { scope, reach: Reach::Nowhere, ..entry });
        }
    }

    fn type_parameter(&mut self, path: Node<'_>) -> Option<DefId> {
        let is_path = matches!(path.kind(), "identifier" | "type_identifier" | "scoped_type_identifier");
        let named = is_path.then(|| self.path(path, Space::TYPE))?;
        let Expr::Def(param) = self.b.expr(named) else { return None };
        (self.b.facts().def(param).kind == Kind::TypeParam).then_some(param)
    }

    /// Adds the bounds that are written in `node` to a type parameter.
    pub fn bounds(&mut self, param: DefId, node: Node<'_>) {
        for bound in self.written_bounds(node) {
            self.b.bound_of(param, bound);
            if self.b.facts().def(param).parent != self.b.current() {
                let entry = self.b.entry(METHOD_BOUNDS, Space::TYPE, bound);
                self.b.bind(Entry { scope: param, reach: Reach::Nowhere, ..entry });
            }
        }
    }

    fn written_bounds(&mut self, node: Node<'_>) -> Vec<ExprId> {
        let bounds = node.field("bounds").into_iter().flat_map(Node::children);
        // The compiler gives these to a type by itself, and they have no members.
        let is_marker = |bound: &Node<'_>| matches!(bound.text(), "Sized" | "Send" | "Sync" | "Unpin");
        bounds.filter(|bound| !is_marker(bound)).map(|bound| self.ty(bound)).filter(|ty| ty.is_known()).collect()
    }
}

/// The type and const parameters of an item, each with its name.
fn type_parameters(item: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    let params = item.field("type_parameters").into_iter().flat_map(Node::children);
    params.filter(|param| param.kind() != "lifetime_parameter").filter_map(|param| Some((param, param.field("name")?)))
}
