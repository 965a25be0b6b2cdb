//! What the compiler adds to case classes, enums and traits.

use super::vocabulary::{FACTORY, TERM};
use super::walker::{Place, Walker};
use crate::shared::jvm;
use graphify_facts::{DefId, Entry, Expr, ExprId, Flags, Head, Kind, Name, Passing, Space};
use std::ops::Range;

impl Walker<'_> {
    /// `copy`, and the companion's `apply`, for which the class's node stands.
    pub fn case_members(&mut self, class: DefId, constructor: DefId, generics: &[ExprId]) {
        let factory = self.b.open(Head::anonymous(Kind::Function, 0));
        let own = self.own_type(class, generics);
        self.b.typed(own);
        let value = self.b.close();
        self.b.def_mut(factory).params = self.b.facts().def(constructor).params;
        self.b.def_mut(factory).node = self.b.facts().def(class).node;
        self.note(class, FACTORY, TERM, value);

        self.b.open(Head::anonymous(Kind::Function, 0));
        self.b.param("", ExprId::UNKNOWN, Passing::Rest);
        self.b.param("", ExprId::UNKNOWN, Passing::RestLabelled);
        self.b.typed(own);
        let copy = self.b.close();
        self.define(Place::Member(class), Name::fixed("copy"), TERM, copy);
    }

    pub fn enum_members(&mut self, class: DefId) {
        let own = self.own_type(class, &[]);
        let values = self.library_type("Array", &[own]);
        let find = jvm::stand_in(&mut self.b, Kind::Method, None, [("", ExprId::UNKNOWN, Passing::Required)], own);
        for (name, value) in [("values", values), ("valueOf", find), ("fromOrdinal", find)] {
            self.b.bind(Entry { is_static: true, ..self.b.entry(Name::of(name), TERM, value) });
        }
    }

    /// A closure can stand for a trait with one abstract method, and takes its types from that.
    pub fn single_abstract_method(&mut self, class: DefId, entries: Range<usize>) {
        let is_abstract = |member: &Entry| matches!(self.b.expr(member.value), Expr::Def(def) if self.b.facts().def(def).flags.has(Flags::ABSTRACT));
        let mut members = self.members_of(class, entries);
        members.retain(is_abstract);
        if let [only] = members[..] {
            self.b.bind(Entry { name: Name::CALL, space: Space::VALUE, ..only });
        }
    }
}
