//! Attributes of classes and of `self`, which are nodes, and what is put into collections.

use super::vocabulary::{FAMILY, IN_CLASS_BODY, NAMES};
use super::walker::{Walker, visibility};
use graphify_facts::{DefId, Expr as Fact, ExprId, Head, Kind, Name, Reach};
use ruff_python_ast::Expr;
use std::ops::Range;

/// The collections that are often made empty and filled later.
const COLLECTIONS: [&str; 3] = ["list", "set", "dict"];

impl Walker<'_> {
    /// `size: int = 0` in the body of the current class. `__slots__` and its like are no fields.
    pub fn class_attribute(&mut self, name: &str, place: Range<u32>, written: ExprId, value: ExprId) {
        let class = self.b.current();
        let value = if self.in_enum && !name.starts_with('_') { self.b.this() } else { value };
        self.b.expect(value, written);
        match self.field(class, name, place, written, value) {
            Some(field) => {
                let field = self.b.def(field);
                self.publish_relation(field, value);
                self.b.refine(name, field);
            }
            None => {
                let held = if written.is_known() { written } else { value };
                self.b.bind(self.b.entry(Name::of(name), NAMES, held));
                self.b.refine(name, held);
            }
        }
    }

    /// Lets an ORM find `owner = ForeignKey(Owner)` from `Owner`, and `"shop.Owner"` and `"self"` likewise.
    fn publish_relation(&mut self, field: ExprId, value: ExprId) {
        let call = if let Fact::Or(call, _) = self.b.expr(value) { call } else { value };
        if let Some((_, model)) = self.related.take().filter(|(last, model)| *last == call && !model.is_empty()) {
            let model = if model == "self" { self.class_name.to_lowercase() } else { model };
            self.b.publish(FAMILY.child(Name::RELATIONS), Name::of(&model), NAMES, field);
        }
    }

    /// `of.name = value`. On `self` or `cls` it defines a field, and on anything else it writes to one.
    pub fn assign_attribute(&mut self, of: ExprId, name: &str, at: u32, written: ExprId, value: ExprId) {
        let member = self.b.intern(Fact::Member { of, name: Name::of(name), space: NAMES });
        let receiver = match self.b.expr(of) {
            Fact::TypeOf(instance) => self.b.expr(instance),
            receiver => receiver,
        };
        match receiver {
            Fact::This(class) => _ = self.field(class, name, at..at, written, value),
            _ => self.b.assigns(member, value),
        }
        self.b.reference(member, at);
        if of.is_known() && !written.is_known() {
            let held = self.b.assigned(member, value);
            self.b.refine_member(of, name, NAMES, held);
        }
    }

    /// `place` is the statement, or empty where only the name's position is known.
    fn field(&mut self, class: DefId, name: &str, place: Range<u32>, written: ExprId, value: ExprId) -> Option<DefId> {
        if (name.starts_with("__") && name.ends_with("__")) || self.methods.contains(&(class, Name::of(name))) {
            return None;
        }
        let in_body = self.b.current() == class;
        let head = Head::new(Kind::Field, name, place.start, place.clone())
            .signature(self.first_line(place))
            .space(NAMES)
            .flags(visibility(name) | IN_CLASS_BODY.when(in_body))
            .reach(if in_body { Reach::Everywhere } else { Reach::Outside });
        let field = self.b.assign_field(class, head, value)?;
        if written.is_known() {
            self.b.def_mut(field).ty = written;
        }
        Some(field)
    }

    /// Notes what is put into a collection: an element, or a key and a value.
    pub fn fill(&mut self, collection: &Expr, contents: &[ExprId]) {
        let Some(&element) = contents.last() else { return };
        // `table[key].append(x)` and `table.setdefault(key, []).append(x)` fill the table with collections.
        let table = match collection {
            Expr::Subscript(inner) => Some(&*inner.value),
            Expr::Call(call) => {
                call.func.as_attribute_expr().filter(|it| it.attr.as_str() == "setdefault").map(|it| &*it.value)
            }
            _ => None,
        };
        match (table, collection) {
            (Some(table @ (Expr::Name(_) | Expr::Attribute(_))), _) => {
                let inner = self.b.builtin(if contents.len() == 2 { "dict" } else { "list" }, contents);
                self.fill(table, &[ExprId::UNKNOWN, inner]);
            }
            (_, Expr::Name(name)) if self.b.is_local(&name.id) => self.fill_local(&name.id, contents),
            (_, Expr::Name(_) | Expr::Attribute(_)) => {
                let target = self.path_in(None, collection);
                self.b.fills(self.b.unrefined(target), element);
            }
            _ => {}
        }
    }

    fn fill_local(&mut self, name: &str, contents: &[ExprId]) {
        let held = self.b.name(name, NAMES);
        let Fact::Instance { of, args } = self.b.expr(held) else { return };
        let kind = COLLECTIONS.into_iter().find(|kind| self.b.expr(of) == Fact::Builtin(Name::of(kind)));
        let Some(kind) = kind.filter(|&kind| (kind == "dict") == (contents.len() == 2)) else { return };
        let before: Vec<_> = self.b.facts().args(args).iter().map(|arg| arg.value).collect();
        let widen = |(at, &added): (usize, &ExprId)| before.get(at).map_or(added, |&old| self.b.union(&[old, added]));
        let contents: Vec<_> = contents.iter().enumerate().map(widen).collect();
        let filled = self.b.builtin(kind, &contents);
        self.b.assign(name, filled);
    }
}
