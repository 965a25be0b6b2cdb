//! Tracing into lists, maps and object literals, and what is put into them elsewhere.

use super::{MAX_SOURCES, Source, Sources};
use crate::{Call, Evaluator, Term};
use graphify_facts::{Expr, Handover, Kind, Name};

/// The methods by which the languages' own collections give an element.
const LOOK_UPS: &[&str] = &["get", "Get", "fetch", "pop", "shift", "at", "getOrDefault", "GetValueOrDefault"];

impl<'a> Evaluator<'a> {
    /// The items of the literal lists, maps and objects that `term` may be, each with its key or [`Name::NONE`].
    pub fn items(&self, term: Term<'a>) -> Vec<(Name, Term<'a>)> {
        let mut items = Vec::new();
        for &source in self.sources(term) {
            match source {
                Source::Collection(literal) => self.written_items(literal, &mut items),
                Source::Def(object, made) if is_literal(object) => {
                    let entries = object.every_entry().iter();
                    items.extend(
                        entries.map(|entry| (entry.name, Term { unit: object.unit, expr: entry.value, ..made })),
                    );
                }
                _ => {}
            }
        }
        items
    }

    fn written_items(&self, literal: Term<'a>, items: &mut Vec<(Name, Term<'a>)>) {
        let unit = literal.unit;
        match unit.facts.sourced(literal.expr) {
            Expr::Record(args) => items.extend(unit.args(args).iter().map(|arg| (arg.label, literal.with(arg.value)))),
            Expr::Tuple(values) => items.extend(unit.items(values).iter().map(|&it| (Name::NONE, literal.with(it)))),
            // A collection's last type argument is what it holds.
            Expr::Instance { args, .. } => {
                items.extend(unit.args(args).last().map(|it| (Name::NONE, literal.with(it.value))))
            }
            _ => {}
        }
    }

    /// What a literal map or object holds under `key`: `"/users"` for `{ url: "/users" }` and `url`.
    pub fn field(&self, term: Term<'a>, key: &str) -> Option<Term<'a>> {
        self.fields(term, Name::of(key)).pop()
    }

    /// One value for each literal that `term` may be. What a literal spreads into itself counts as its own.
    fn fields(&self, term: Term<'a>, key: Name) -> Vec<Term<'a>> {
        let spread = |spread: Term<'a>| self.deeper(|| self.fields(spread, key))?.pop();
        let in_literal = |source: &Source<'a>| match *source {
            Source::Collection(literal) if let Expr::Record(items) = literal.unit.facts.sourced(literal.expr) => {
                literal.unit.args(items).iter().rev().find_map(|item| match item.label {
                    Name::SPREAD => spread(literal.with(item.value)),
                    label => (label == key).then(|| literal.with(item.value)),
                })
            }
            Source::Def(object, made) if is_literal(object) => {
                let at = |expr| Term { unit: object.unit, expr, ..made };
                let mut spreads = object.unit.items(object.def().bases).iter();
                object
                    .entries(key)
                    .last()
                    .map(|entry| at(entry.value))
                    .or_else(|| spreads.find_map(|&it| spread(at(it))))
            }
            _ => None,
        };
        self.sources(term).iter().filter_map(in_literal).collect()
    }

    pub(super) fn trace_field(&self, of: Term<'a>, key: Name, found: &mut Sources<'a>) -> bool {
        let values = self.fields(of, key);
        values.iter().for_each(|&value| self.follow(value, found));
        !values.is_empty()
    }

    pub(super) fn trace_elements(&self, of: Term<'a>, found: &mut Sources<'a>) {
        // `hooks = append(hooks, notify)` spreads a list into itself.
        let (mut lists, mut next) = (vec![of], 0);
        while let Some(&list) = lists.get(next).filter(|_| next < MAX_SOURCES) {
            next += 1;
            for (key, item) in self.items(list) {
                match key {
                    Name::SPREAD if lists.iter().any(|&it| Self::key(it) == Self::key(item)) => {}
                    Name::SPREAD => lists.push(item),
                    _ => self.follow(item, found),
                }
            }
            self.trace_fillings(list, found);
        }
    }

    /// What is put into `of` elsewhere.
    fn trace_fillings(&self, of: Term<'a>, found: &mut Sources<'a>) {
        for source in self.sources(of) {
            match *source {
                Source::Variable(decl) => {
                    self.stored(decl, Handover::Fill).iter().for_each(|&it| self.follow(it, found))
                }
                Source::Collection(_) | Source::Def(..) | Source::Instance(_) => {}
                _ => found.push(Source::Unknown),
            }
        }
    }

    pub(super) fn trace_item(&self, of: Term<'a>, index: usize, found: &mut Sources<'a>) {
        let is_written_out = |source: &Source<'a>| match source {
            Source::Collection(it) => matches!(it.unit.facts.sourced(it.expr), Expr::Record(_) | Expr::Tuple(_)),
            _ => false,
        };
        match self.items(of).get(index) {
            Some(&(_, item)) if self.sources(of).iter().filter(|it| is_written_out(it)).count() == 1 => {
                self.follow(item, found)
            }
            _ => found.push(Source::Unknown),
        }
    }

    /// `table["copy"]` is that entry, and `table[key]` any of them.
    pub(super) fn trace_index(&self, of: Term<'a>, key: Term<'a>, found: &mut Sources<'a>) {
        match self.sources(key) {
            [Source::Text(key)] if self.trace_field(of, Name::of(key), found) => {}
            _ => self.trace_elements(of, found),
        }
    }

    /// `table.get(key)` is `table[key]`, if `table` is a collection of the language's own.
    pub(super) fn trace_look_up(&self, call: Call<'a>, found: &mut Sources<'a>) {
        let Some(of) = call.receiver().filter(|_| call.named(LOOK_UPS).is_some()) else { return };
        if self.apart(|| self.value_of(of)).class().is_some_and(crate::Decl::is_stub) {
            self.trace_index(of, call.arg(0).unwrap_or(of.with(graphify_facts::ExprId::UNKNOWN)), found);
        }
    }
}

fn is_literal(decl: crate::Decl<'_>) -> bool {
    decl.name() == Name::NONE && decl.kind().is_type() && decl.kind() != Kind::Interface
}
