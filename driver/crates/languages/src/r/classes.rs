//! Objects: R6 and reference classes, and lists with named members.

use super::NAMES;
use super::calls::{arguments, callee_name, placed_arguments};
use super::walker::Walker;
use crate::syntax::Node;
use crate::walk::Walk;
use graphify_facts::{Entry, Expr, ExprId, Head, Kind, Name, Reach, Relation};

impl Walker<'_> {
    /// Defines the class that `call` makes, if it makes one.
    pub fn class(&mut self, call: Node<'_>, head: Head<'_>) -> Option<ExprId> {
        let is_reference_class = match callee_name(call) {
            "R6Class" => false,
            "setRefClass" => true,
            _ => return None,
        };
        self.b.open(head);
        let (this, base) = (self.b.this(), self.b.base_of_this());
        for receiver in ["self", "private", ".self"] {
            self.b.declare(receiver, this);
        }
        self.b.declare("super", base);
        for (label, value) in arguments(call) {
            match label {
                "inherit" | "contains" => {
                    let class = self.named(value);
                    let base = self.b.instance(class, &[]);
                    self.b.base(Relation::Inherits, base, value.start());
                }
                "public" | "private" | "active" | "methods" | "" if callee_name(value) == "list" => {
                    // The methods of a reference class call each other by their plain names.
                    for (name, _) in arguments(value).filter(|_| is_reference_class && label == "methods") {
                        let method = self.b.member(this, name, NAMES);
                        self.b.declare(name, method);
                    }
                    self.members(value, if label == "active" { Kind::Property } else { Kind::Method });
                }
                _ => _ = self.expr(value),
            }
        }
        Some(self.b.close())
    }

    /// A list with named members, which closures use as an object.
    pub fn record(&mut self, list: Node<'_>) -> ExprId {
        self.b.open(Head::anonymous(Kind::Class, list.start()));
        self.members(list, Kind::Method);
        let class = self.b.close();
        self.b.instance(class, &[])
    }

    fn members(&mut self, list: Node<'_>, kind: Kind) {
        for (start, (name, value)) in placed_arguments(list) {
            match value.field("parameters").filter(|_| !name.is_empty()) {
                Some(parameters) => {
                    let kind = if name == "initialize" { Kind::Constructor } else { kind };
                    let head = Head::new(kind, name, start, start..value.end()).signature(start..parameters.end());
                    self.nested(start, |walker| walker.function(value, head.space(NAMES)));
                }
                None => {
                    let value = self.expr(value);
                    self.b.bind(self.b.entry(Name::of(name), NAMES, value));
                }
            }
        }
    }

    /// `owner$name <- value`. On `self` it gives the class a field.
    pub fn set_member(&mut self, owner: ExprId, name: &str, value: ExprId) {
        if let Expr::This(scope) = self.b.expr(owner) {
            self.b.bind(Entry { scope, reach: Reach::Outside, ..self.b.entry(Name::of(name), NAMES, value) });
        }
        self.b.refine_member(owner, name, NAMES, value);
    }
}
