//! Instance, class and global variables, and what is put into collections.
//!
//! An instance variable is a field of each class that assigns it, and its name has its `@`.

use super::directives::{arguments, is_constant};
use super::vocabulary::{CONSTANT, FAMILY, INSTANCE, SINGLETON, VARIABLE};
use super::walker::Walker;
use crate::shared::syntax::Node;
use graphify_facts::{DefId, Entry, Expr, ExprId, Flags, Head, Kind, Name, Reach};

impl Walker<'_> {
    /// Every value that an instance, class or global variable is given.
    pub fn variable(&mut self, node: Node<'_>) -> ExprId {
        let of = self.holder_of(node);
        let value = self.b.member(of, node.text(), VARIABLE);
        if node.kind() != "global_variable" {
            self.b.reference(value, node.start());
        }
        value
    }

    fn holder_of(&mut self, variable: Node<'_>) -> ExprId {
        match variable.kind() {
            "global_variable" => self.b.intern(Expr::Namespace(FAMILY)),
            "class_variable" if self.context.holder != DefId::FILE => self.receiver_on(SINGLETON),
            _ => self.context.this,
        }
    }

    /// After `@story = Story.find(id)` the rest of the method sees that value, whatever other methods assign.
    pub fn assume_assigned(&mut self, variable: Node<'_>, value: ExprId) {
        if variable.kind() == "instance_variable" && self.b.current_kind().is_callable() {
            let (of, name) = (self.context.this, variable.text());
            let any = self.b.intern(Expr::Member { of, name: Name::of(name), space: VARIABLE });
            let is_settled =
                matches!(self.b.expr(value), Expr::Call { .. }) && !self.collections.contains(&Name::of(name));
            let held = if is_settled { self.b.or(value, any) } else { any };
            self.b.refine_member(of, name, VARIABLE, held);
        }
    }

    pub fn set_variable(&mut self, name: &str, at: u32, value: ExprId) {
        let (holder, key) = (self.context.holder, Name::of(name));
        if holder == DefId::FILE {
            return self.b.bind(Entry { scope: holder, ..self.b.entry(key, INSTANCE, value) });
        }
        let is_static = name.starts_with("@@") || matches!(self.b.expr(self.context.this), Expr::TypeOf(_));
        let is_hidden = self.b.facts().def(holder).name == Name::NONE;
        let head = Head::new(Kind::Field, name, at, at..at)
            .flags(Flags::INTERNAL | Flags::STATIC.when(is_static) | Flags::HIDDEN.when(is_hidden))
            .space(VARIABLE)
            .reach(Reach::Nowhere);
        let Some(field) = self.b.assign_field(holder, head, value) else { return };
        let side = if is_static { SINGLETON } else { INSTANCE };
        if !self.methods.contains_key(&(holder, key, side)) {
            let field = self.b.def(field);
            self.add_method(key, side, field);
        }
    }

    /// Notes what is put into a collection of `class`: an element, or a key and a value.
    pub fn fill(&mut self, collection: Node<'_>, value: ExprId, class: &str, parts: &[ExprId]) {
        let name = collection.text();
        let starts_empty = |walker: &Self| walker.collections.contains(&Name::of(name));
        let target = match collection.kind() {
            "identifier" if self.is_local(name) => {
                if starts_empty(self) {
                    let (before, filled) = (self.b.name(name, INSTANCE), self.b.builtin(class, parts));
                    let both = self.b.union(&[before, filled]);
                    self.b.assign(name, both);
                }
                return;
            }
            "instance_variable" | "class_variable" if starts_empty(self) => {
                let filled = self.b.builtin(class, parts);
                return self.set_variable(name, collection.start(), filled);
            }
            "instance_variable" | "class_variable" => {
                let of = self.holder_of(collection);
                self.b.intern(Expr::Member { of, name: Name::of(name), space: VARIABLE })
            }
            _ if is_constant(collection) => self.constant(collection, CONSTANT),
            // `site.pages << page` fills the variable that such a reader gives.
            "identifier" | "call" if arguments(collection).next().is_none() => {
                let Some(of) = self.receiver_of(value) else { return };
                let reader = collection.field("method").unwrap_or(collection).text();
                self.b.intern(Expr::Member { of, name: Name::of(&format!("@{reader}")), space: VARIABLE })
            }
            _ => return self.fill_inner(collection, value, class, parts),
        };
        self.b.fills(target, parts.last().copied().unwrap_or_default());
    }

    /// `table[key] << item` and `(table[key] ||= []) << item` fill the table with collections.
    fn fill_inner(&mut self, collection: Node<'_>, value: ExprId, class: &str, parts: &[ExprId]) {
        let assigned = collection.first().filter(|_| collection.kind() == "parenthesized_statements");
        if let Some(place) = assigned.and_then(|assignment| assignment.field("left")) {
            return self.fill(place, ExprId::UNKNOWN, class, parts);
        }
        let table = collection.field("object").filter(|_| collection.kind() == "element_reference");
        if let Some(table) = table.filter(|table| table.field("object").is_none_or(|it| it.field("object").is_none())) {
            let inner = self.b.builtin(class, parts);
            self.fill(table, self.receiver_of(value).unwrap_or_default(), "Hash", &[ExprId::UNKNOWN, inner]);
        }
    }

    fn receiver_of(&self, call: ExprId) -> Option<ExprId> {
        let Expr::Call { callee, .. } = self.b.expr(call) else { return None };
        let Expr::Member { of, .. } = self.b.expr(callee) else { return None };
        Some(of)
    }
}
