//! Objects: R6, S4, S7 and reference classes, and lists with named members.

use super::calls::{arguments, callee_name, placed_arguments};
use super::vocabulary::{NAMES, REFERENCE_CLASS};
use super::walker::{Walker, spelled, string};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Entry, Expr, ExprId, Flags, Head, Kind, Name, Reach, Relation};

/// What an S4 class is bound as. Its name is apart from those of variables, and often that of a constructor too.
fn s4_name(class: &str) -> String {
    format!("class {class}")
}

impl Walker<'_> {
    /// Defines the class that `call` makes, if it makes one.
    pub fn class(&mut self, call: Node<'_>, head: Head<'_>) -> Option<ExprId> {
        let maker =
            Some(callee_name(call)).filter(|it| matches!(*it, "R6Class" | "setRefClass" | "setClass" | "new_class"))?;
        self.open_class(head.flags(REFERENCE_CLASS.when(maker == "setRefClass")));
        // A method may assign to a field that is listed after it.
        let lists = arguments(call)
            .filter(|&(label, value)| matches!(label, "public" | "private" | "") && callee_name(value) == "list");
        let listed =
            lists.flat_map(|(_, list)| arguments(list)).filter(|(_, value)| value.field("parameters").is_none());
        let class = self.b.current();
        self.fields.extend(listed.map(|(name, _)| (class, Name::of(name))));
        for (label, value) in arguments(call) {
            match label {
                "inherit" | "contains" | "parent" if callee_name(value) == "c" => {
                    arguments(value).for_each(|(_, base)| self.base(base, maker));
                }
                "inherit" | "contains" | "parent" => self.base(value, maker),
                "public" | "private" | "active" | "methods" | "" if callee_name(value) == "list" => {
                    self.members(value, if label == "active" { Kind::Property } else { Kind::Method });
                }
                _ => _ = self.expr(value),
            }
        }
        let class = self.b.close();
        if let Some(name) =
            arguments(call).next().and_then(|(_, name)| string(name)).filter(|_| maker.starts_with("set"))
        {
            self.bind(&s4_name(name), class);
        }
        Some(class)
    }

    fn open_class(&mut self, head: Head<'_>) {
        self.b.open(head);
        let (this, base) = (self.b.this(), self.b.base_of_this());
        for receiver in ["self", "private", ".self"] {
            self.b.declare(receiver, this);
        }
        self.b.declare("super", base);
    }

    fn base(&mut self, written: Node<'_>, maker: &str) {
        let class = match string(written).filter(|_| maker.starts_with("set")) {
            Some(name) => self.s4_class(name),
            None => self.named(written),
        };
        let base = self.b.instance(class, &[]);
        self.b.base(Relation::Inherits, base, written.start());
    }

    pub fn s4_class(&mut self, name: &str) -> ExprId {
        self.b.name(&s4_name(name), NAMES)
    }

    /// Reads `call` if it is `Class$methods(name = function)` or `Class$set("public", "name", function)`.
    pub fn added_methods(&mut self, call: Node<'_>) -> Option<ExprId> {
        let callee = call.field("function").filter(|callee| callee.kind() == "extract_operator")?;
        let (owner, verb) = (callee.field("lhs")?, callee.field("rhs")?.text());
        let values: Vec<_> = arguments(call).map(|(_, value)| value).collect();
        let (list, single) = match (verb, &values[..]) {
            ("methods", &[list]) if callee_name(list) == "list" => (list, None),
            ("methods", [first, ..]) if first.kind() == "function_definition" => (call, None),
            ("set", &[access, name, value, ..]) if matches!(string(access)?, "public" | "private" | "active") => {
                (call, Some((string(name)?, name.start(), value)))
            }
            _ => return None,
        };
        let head = Head::new(Kind::Extension, spelled(owner)?, owner.start(), call.span());
        let class = self.named(owner);
        let this = self.b.instance(class, &[]);
        self.open_class(head.flags(REFERENCE_CLASS.when(single.is_none())));
        self.b.typed(this);
        match single {
            Some((name, at, value)) => self.member(name, at, value, Kind::Method),
            None => self.members(list, Kind::Method),
        }
        self.b.close();
        Some(class)
    }

    /// A list with named members, which closures use as an object.
    pub fn record(&mut self, list: Node<'_>) -> ExprId {
        self.b.open(Head::anonymous(Kind::Class, list.start()));
        self.members(list, Kind::Method);
        let class = self.b.close();
        self.b.instance(class, &[])
    }

    fn members(&mut self, list: Node<'_>, kind: Kind) {
        placed_arguments(list).for_each(|(start, (name, value))| self.member(name, start, value, kind));
    }

    fn member(&mut self, name: &str, start: u32, value: Node<'_>, kind: Kind) {
        let Some(parameters) = value.field("parameters").filter(|_| !name.is_empty()) else {
            if !name.is_empty() && self.b.facts().def(self.b.current()).node.is_some() {
                let head = Head::new(Kind::Field, name, start, start..value.end());
                self.b.open(head.signature(start..value.start()).space(NAMES));
                let held = self.expr(value);
                self.b.returned(held);
                self.b.close();
                return;
            }
            let value = self.expr(value);
            return self.b.bind(self.b.entry(Name::of(name), NAMES, value));
        };
        if self.b.facts().def(self.b.current()).flags.has(REFERENCE_CLASS) {
            let base = self.b.base_of_this();
            let overridden = self.b.member(base, name, NAMES);
            self.b.declare("callSuper", overridden);
        }
        let kind = if name == "initialize" { Kind::Constructor } else { kind };
        let head = Head::new(kind, name, start, start..value.end()).signature(start..parameters.end());
        self.nested(start, |walker| {
            walker.function(
                value,
                head.space(NAMES)
                    .flags(Flags::ENTRY.when(matches!(name, "finalize" | "print" | "format" | "show" | "deep_clone"))),
            )
        });
    }

    /// `owner$name <- value`, which stands at `at`. On `self` it may give the class a field.
    pub fn set_member(&mut self, owner: ExprId, name: &str, value: ExprId, at: u32) {
        let (key, member) = (Name::of(name), self.b.member(owner, name, NAMES));
        self.b.reference(member, at);
        self.b.assigns(member, value);
        if let Expr::This(scope) = self.b.expr(owner)
            && !self.fields.contains(&(scope, key))
        {
            self.b.bind(Entry { scope, reach: Reach::Outside, ..self.b.entry(key, NAMES, value) });
        }
        self.b.refine_member(owner, name, NAMES, value);
    }
}
