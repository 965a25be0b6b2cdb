//! Traits and impls.

use super::types::last_segment;
use super::vocabulary::{ASSOCIATED, BLANKET_IMPLS, FAMILY, FOR_REFERENCE, IMPLEMENTED};
use super::walker::{Item, Walker, identifier};
use crate::shared::syntax::Node;
use graphify_facts::{Arg, Entry, Expr, ExprId, Flags, Kind, Name, Reach, Relation, Space};

impl Walker<'_> {
    pub fn trait_item(&mut self, item: Item<'_, '_>) {
        let node = item.node;
        let Some(name) = node.field("name") else { return };
        self.open_item(item, item.head(Kind::Trait, identifier(name), name.start()));
        let outer = std::mem::take(&mut self.associated);
        self.declare_generics(node);

        // The block keeps associated types from being found by their plain names.
        self.b.open_block();
        let mut params = Vec::new();
        for (member, name) in members(node, "associated_type") {
            let param = self.b.open_type_param(identifier(name), name.start());
            self.b.def_mut(param).flags = Flags::HIDDEN | ASSOCIATED;
            let meaning = self.b.close();
            self.associated.push((Name::of(identifier(name)), meaning));
            params.push((param, member));
        }
        self.b.close_block();
        for (param, member) in params {
            self.bounds(param, member);
        }

        self.constrain_generics(node);
        for bound in node.field("bounds").into_iter().flat_map(Node::children) {
            let base = self.ty(bound);
            if base.is_known() {
                self.b.base(Relation::Inherits, base, bound.start());
            }
        }
        self.body(node);
        self.associated = outer;
        self.b.close();
    }

    pub fn impl_item(&mut self, item: Item<'_, '_>) {
        let node = item.node;
        let Some(written) = node.field("type") else { return };
        let is_indirect = |ty: &Node<'_>| ty.kind() == "reference_type";
        let layers = std::iter::successors(Some(written), |ty| is_indirect(ty).then(|| ty.field("type"))?);
        let target = layers.last().unwrap_or(written);
        let unnamed = match target.kind() {
            "array_type" => Some("Slice"),
            "pointer_type" => Some("Pointer"),
            "tuple_type" | "unit_type" => Some("Tuple"),
            "function_type" => Some("Fn"),
            _ => None,
        };
        let name = unnamed.unwrap_or(identifier(last_segment(target)));
        let mut params = node.field("type_parameters").into_iter().flat_map(Node::children);
        let is_blanket = params.any(|param| param.field("name").is_some_and(|param| param.text() == target.text()));

        let flags = FOR_REFERENCE.when(is_indirect(&written));
        let extension = self.open_item(item, item.head(Kind::Extension, name, target.start()).flags(flags));
        if is_blanket {
            self.b.share(FAMILY.extensions_of(Name::ANY));
        }
        let outer = std::mem::take(&mut self.associated);
        self.generics(node);
        let ty = self.ty(written);
        self.b.typed(ty);
        if let Some(implemented) = node.field("trait").filter(|_| node.child("!").is_none()) {
            self.implements(node, implemented);
            let name = Name::of(identifier(last_segment(implemented)));
            self.note_import(name);
            if is_blanket && !is_indirect(&written) {
                self.b.publish(BLANKET_IMPLS, name, Space::TYPE, extension);
            }
        }
        self.body(node);
        self.associated = outer;
        self.b.close();
        if node.field("trait").is_none() {
            let entry = self.b.entry(IMPLEMENTED.child(Name::of(name)), Space::TYPE, ExprId::UNKNOWN);
            self.b.bind(Entry { reach: Reach::Nowhere, ..entry });
        }
    }

    /// Adds the trait as a base, with the impl's associated types among its arguments.
    fn implements(&mut self, node: Node<'_>, implemented: Node<'_>) {
        let base = self.ty(implemented);
        let Expr::Instance { of, args } = self.b.expr(base) else { return };
        let mut args = self.b.facts().args(args).to_vec();
        for (member, name) in members(node, "type_item").filter(|(member, _)| member.field("type_parameters").is_none())
        {
            let (label, value) = (Name::of(identifier(name)), self.field_type(member, "type"));
            let meaning = self.b.type_of(value);
            self.associated.push((label, meaning));
            args.push(Arg { label, value });
        }
        let base = self.b.instance(of, &args);
        self.b.base(Relation::Implements, base, implemented.start());
    }
}

/// The members of one kind in a trait or an impl, each with its name.
fn members<'t>(node: Node<'t>, kind: &'static str) -> impl Iterator<Item = (Node<'t>, Node<'t>)> {
    let all = node.field("body").into_iter().flat_map(Node::children);
    all.filter(move |member| member.kind() == kind).filter_map(|member| Some((member, member.field("name")?)))
}
