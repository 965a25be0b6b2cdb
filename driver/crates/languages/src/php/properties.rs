//! Properties: declared, promoted, documented, and made by assignment.

use super::classes::{has_modifier, head};
use super::docblocks::Docblock;
use super::names::DATA;
use super::vocabulary::ASSIGNED;
use super::walker::Walker;
use crate::shared::syntax::Node;
use graphify_facts::{DefId, Expr, ExprId, Head, Kind, Name};

/// `$this->name = value`, or the same for a static property.
pub struct Write<'t> {
    of: ExprId,
    name: &'t str,
    at: u32,
    value: ExprId,
}

impl<'t> Walker<'_, 't> {
    pub fn properties(&mut self, node: Node<'t>) {
        let doc = Docblock::before(self.text, node.start());
        let ty = self.declared_type(node.field("type"), doc.last("var"), node.start());
        let hooks = node.child("property_hook_list");
        let kind = match hooks {
            Some(_) => Kind::Property,
            None if has_modifier(node, "static") => Kind::Variable,
            None => Kind::Field,
        };
        for element in node.children().filter(|element| element.kind() == "property_element") {
            let (Some(name), default) = (element.field("name"), element.field("default_value")) else { continue };
            self.open_property(head(kind, node, name), ty);
            self.decorate(node);
            if let Some(default) = default {
                let value = self.expr(default);
                self.b.returned(value);
            }
            for hook in hooks.into_iter().flat_map(Node::children) {
                self.function(hook, None);
            }
            let property = self.b.close();
            if let Some(default) = default {
                self.configured_by(name.text(), default, property);
            }
        }
    }

    /// Opens a property of the open class.
    pub fn open_property(&mut self, head: Head<'_>, ty: ExprId) {
        let (class, field) = (self.b.current(), self.b.open(head.space(DATA)));
        self.b.typed(ty);
        self.fields.insert((class, self.b.facts().def(field).name), field);
    }

    /// `@property Author $author`
    pub fn documented_properties(&mut self, doc: Docblock<'t>) {
        for (ty, name) in doc.typed("property").filter(|(_, name)| !name.is_empty()) {
            let offset = |part: &str| (part.as_ptr().addr() - self.text.as_ptr().addr()) as u32;
            let (at, span) = (offset(name), offset(ty)..offset(name) + name.len() as u32);
            let ty = self.doc_type(ty, at);
            self.open_property(Head::new(Kind::Field, &name[1..], at, span.clone()).signature(span), ty);
            self.b.close();
        }
    }

    /// `private Mailer $mailer` among a constructor's parameters, which writes it.
    pub fn promoted_property(&mut self, class: DefId, parameter: Node<'t>, ty: ExprId, value: ExprId) {
        let Some(name) = parameter.field("name").map(|name| name.child("variable_name").unwrap_or(name)) else {
            return;
        };
        if let Some(field) = self.b.assign_field(class, head(Kind::Field, parameter, name).space(DATA), value) {
            self.b.def_mut(field).ty = ty;
            self.fields.insert((class, self.b.facts().def(field).name), field);
        }
    }

    /// Adds to what the property `name` of `of` may hold.
    pub fn write_property(&mut self, of: ExprId, name: &'t str, at: u32, value: ExprId) {
        let is_own = match self.b.expr(of) {
            Expr::This(_) => true,
            Expr::Def(class) => self.b.enclosing(Kind::is_type) == Some(class),
            Expr::TypeOf(this) => matches!(self.b.expr(this), Expr::This(_)),
            _ => false,
        };
        if is_own {
            self.writes.push(Write { of, name, at, value });
        } else {
            let property = self.b.intern(Expr::Member { of, name: Name::of(name), space: DATA });
            self.b.assigns(property, value);
        }
    }

    /// Gives the properties of the open class what it assigned to them, from the write at `first` on.
    pub fn settle_writes(&mut self, first: usize, may_inherit: bool) {
        let class = self.b.current();
        for Write { of, name, at, value } in self.writes.split_off(first) {
            match self.fields.get(&(class, Name::of(name))) {
                Some(&field) => self.b.widen(field, value),
                None if !may_inherit => {
                    self.b.assign_field(class, Head::new(Kind::Field, name, at, at..at).space(DATA), value);
                }
                None if matches!(self.b.expr(value), Expr::Unknown | Expr::Nothing) => {}
                None => {
                    let property = self.b.intern(Expr::Member { of, name: Name::of(name), space: DATA });
                    self.b.assigns(property, value);
                    self.b.bind(self.b.entry(ASSIGNED.child(Name::of(name)), DATA, value));
                }
            }
        }
    }
}
