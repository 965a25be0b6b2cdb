//! Composite literals, whose keys write to fields and whose elements a trace can read.

use super::fields::layout;
use super::types::type_name;
use super::vocabulary::{KEY, NAMED};
use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Expr, ExprId, Name};

impl Walker<'_> {
    /// Gives a literal of the type `ty`. `written` is that type, where it is written or follows from what is.
    pub fn literal(&mut self, body: Node<'_>, written: Option<Node<'_>>, ty: ExprId) -> ExprId {
        let element_type = written.and_then(|ty| ty.field("element").or_else(|| ty.field("value")));
        let is_positional = body.first().is_some_and(|first| first.field("key").is_none());
        let positions = written.filter(|_| is_positional).map(|ty| self.positions(ty)).unwrap_or_default();
        let mut items = Vec::new();
        for (at, element) in body.children().enumerate() {
            let key = element.field("key").and_then(Node::first);
            let field = key.filter(|key| element_type.is_none() && key.kind() == "identifier");
            let label = match (field, key) {
                (Some(field), _) => Name::of(field.text()),
                (None, Some(key)) => self.map_key(key),
                (None, None) => positions.get(at).copied().unwrap_or(Name::NONE),
            };
            let value = match element.field("value").unwrap_or(element).first() {
                Some(inner) if inner.kind() == "literal_value" => {
                    let ty = self.element_of(ty);
                    self.nested(inner.start(), |walker| walker.literal(inner, element_type, ty))
                }
                Some(inner) => self.expr(inner),
                None => continue,
            };
            if field.is_some() || at < positions.len() {
                self.initialise(ty, label, field, value);
            }
            items.push(Arg { label, value });
        }
        if items.is_empty() { ty } else { self.b.record(&items, ty) }
    }

    /// The fields that the elements of `Point{1, 2}` stand for, if this file has declared them.
    fn positions(&self, written: Node<'_>) -> Vec<Name> {
        if written.kind() == "struct_type" {
            return layout(written);
        }
        let name = type_name(written).filter(|_| !written.text().contains('.'));
        name.and_then(|(name, _)| self.layouts.get(&Name::of(name.text())).cloned()).unwrap_or_default()
    }

    /// Walks a key that is no field's name. Gives its text, if it is a string.
    fn map_key(&mut self, key: Node<'_>) -> Name {
        let value = match key.kind() {
            "literal_value" => self.nested(key.start(), |walker| walker.literal(key, None, ExprId::UNKNOWN)),
            _ => self.expr(key),
        };
        match self.b.facts().sourced(value) {
            Expr::Sourced { source, .. } if let Expr::Str(text) = self.b.expr(source) => text,
            _ => Name::NONE,
        }
    }

    fn element_of(&mut self, container: ExprId) -> ExprId {
        match self.b.expr(container) {
            Expr::Instance { of, args } if matches!(self.b.expr(of), Expr::Builtin(_)) => {
                self.b.facts().args(args).last().map_or(ExprId::UNKNOWN, |held| held.value)
            }
            _ => self.b.element(container),
        }
    }

    fn initialise(&mut self, ty: ExprId, name: Name, key: Option<Node<'_>>, value: ExprId) {
        if let Some(key) = key {
            let named = self.b.intern(Expr::Member { of: ty, name, space: KEY });
            self.b.reference(named, key.start());
        }
        let field = self.b.intern(Expr::Member { of: ty, name, space: NAMED });
        self.store(field, value);
        self.hand_out(value, ty);
    }
}
