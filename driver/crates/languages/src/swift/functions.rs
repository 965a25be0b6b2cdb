//! Functions, initialisers and subscripts, and their parameters.

use super::walker::{Walker, after, is_static, word};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{ExprId, Flags, Kind, Name, Passing, Space};

impl Walker<'_> {
    pub fn function(&mut self, node: Node<'_>) {
        let around = self.b.current_kind();
        let (kind, name) = match node.kind() {
            "init_declaration" => (Kind::Constructor, node.child("init")),
            "deinit_declaration" => (Kind::Method, node.child("deinit")),
            "subscript_declaration" => (Kind::Method, node.child("subscript")),
            "macro_declaration" => (Kind::Macro, node.child("simple_identifier")),
            _ => (if around.has_members() { Kind::Method } else { Kind::Function }, node.field("name")),
        };
        let Some(name) = name else { return };
        let body = node.child("function_body").or_else(|| node.child("computed_property"));
        self.open(kind, node, name, body, Flags::ABSTRACT.when(around == Kind::Interface));
        self.generics(node);
        let result = match after(node, "->") {
            Some(written) => self.ty(written),
            None if kind == Kind::Constructor => self.self_type(),
            None => self.b.tuple(&[]),
        };
        self.b.typed(result);
        self.with_receiver_of(node, |walker| {
            walker.parameters(node);
            match body {
                Some(body) if body.kind() == "computed_property" => walker.accessors(body, result),
                Some(body) => walker.function_body(body),
                None => {}
            }
        });
        let function = self.b.close();
        if name.text() == "callAsFunction" {
            self.b.bind(self.b.entry(Name::CALL, Space::VALUE, function));
        }
    }

    /// In a static member, `self` is the type.
    pub fn with_receiver_of(&mut self, member: Node<'_>, walk: impl FnOnce(&mut Self)) {
        let outer = self.receiver;
        if is_static(member) {
            self.receiver = self.b.type_of(outer);
        }
        walk(self);
        self.receiver = outer;
    }

    /// A body of one expression returns it.
    pub fn function_body(&mut self, body: Node<'_>) {
        let value = body.child("statements").map_or(ExprId::UNKNOWN, |statements| self.expr(statements));
        if value.is_known() {
            self.b.returned(value);
        }
    }

    fn parameters(&mut self, function: Node<'_>) {
        let mut list: Vec<(Node<'_>, Option<Node<'_>>)> = Vec::new();
        for part in function.children() {
            match list.last_mut() {
                _ if part.kind() == "parameter" => list.push((part, None)),
                Some((_, default)) if part.role() == "default_value" => *default = Some(part),
                _ => {}
            }
        }
        let last_required = list.iter().rposition(|(_, default)| default.is_none());
        for (index, &(parameter, default)) in list.iter().enumerate() {
            let (Some(name), Some(written)) = (parameter.field("name"), after(parameter, ":")) else { continue };
            let label = match parameter.field("external_name").map(word) {
                Some("_") => "",
                Some(label) => label,
                None if function.kind() == "subscript_declaration" || name.text() == "_" => "",
                None => word(name),
            };
            let may_trail = last_required < Some(index) && (index + 1 == list.len() || written.text().contains("->"));
            let passing = match default {
                _ if parameter.child("...").is_some() => Passing::Rest,
                None => Passing::Required,
                Some(_) if label.is_empty() || may_trail => Passing::Optional,
                Some(_) => Passing::Labelled,
            };
            let ty = self.ty(written);
            if let Some(default) = default {
                let value = self.expr(default);
                self.b.expect(value, ty);
            }
            self.labelled_param(label, ty, passing);
            let value = if passing == Passing::Rest { self.b.builtin("Array", &[ty]) } else { ty };
            self.b.declare(word(name), value);
        }
    }

    /// Adds a parameter that calls know by `label`, which is no variable.
    pub fn labelled_param(&mut self, label: &str, ty: ExprId, passing: Passing) {
        self.in_block(|walker| walker.b.param(label, ty, passing));
    }
}
