//! Where values go: into variables, fields, containers, parameters and results.
//!
//! A variable keeps its type, so an assignment changes only what a trace finds in it.

use super::vocabulary::{HANDED_OUT, Operation};
use super::walker::Walker;
use crate::shared::syntax::Node;
use graphify_facts::{Arg, Expr, ExprId, Name, Space};

/// The predeclared types that can hold nothing of the repo's, and `error`.
#[rustfmt::skip]
const PLAIN_TYPES: [Name; 12] = [
    Name::fixed("string"), Name::fixed("bool"), Name::fixed("int"), Name::fixed("int32"), Name::fixed("int64"),
    Name::fixed("uint"), Name::fixed("uint32"), Name::fixed("uint64"), Name::fixed("float64"), Name::fixed("byte"),
    Name::fixed("rune"), Name::fixed("error"),
];

/// How far back a chain of selectors and calls is followed to its start.
const MAX_CHAIN: usize = 8;

pub fn is_predeclared(name: &str) -> bool {
    PLAIN_TYPES.contains(&Name::of(name))
}

impl Walker<'_> {
    pub fn assignment(&mut self, node: Node<'_>) {
        let targets = || node.field("left").into_iter().flat_map(Node::children);
        let places: Vec<_> = targets().map(|target| self.expr(target)).collect();
        let values = self.values(node.field("right"), places.len());
        let operator = node.field("operator").map_or("", Node::kind);
        for ((target, place), value) in targets().zip(places).zip(values) {
            let is_local = target.kind() == "identifier" && self.b.is_local(target.text());
            match (operator, target.kind()) {
                ("+=", _) if is_local => {
                    let longer = self.b.concat(&[place, value], place);
                    self.b.assign(target.text(), longer);
                }
                ("=", _) if is_local => self.reassign(target.text(), value),
                ("=", "index_expression") => self.fill(target, place, value),
                ("=", "identifier" | "selector_expression") => {
                    self.store(place, value);
                    self.hand_out(value, place);
                }
                _ => {}
            }
        }
    }

    pub fn reassign(&mut self, local: &str, value: ExprId) {
        let held = self.b.name(local, Space::ALL);
        self.hand_out(value, held);
        let held = self.b.sourced(held, value);
        self.b.assign(local, held);
    }

    /// `table[key] = value`
    fn fill(&mut self, target: Node<'_>, place: ExprId, value: ExprId) {
        let Some(&[table, ..]) = self.b.facts().operands(place, Operation::Index) else { return };
        match target.first().filter(|table| table.kind() == "identifier" && self.b.is_local(table.text())) {
            _ if self.is_plain(value) => {}
            Some(local) => {
                let filled = self.b.record(&[Arg { label: Name::SPREAD, value: table }, value.into()], table);
                self.b.assign(local.text(), filled);
            }
            None => self.b.fills(table, value),
        }
    }

    /// Writes `value` to a field or to a variable of a package.
    pub fn store(&mut self, place: ExprId, value: ExprId) {
        if !self.is_plain(value) {
            self.b.assigns(place, value);
        }
    }

    pub fn return_statement(&mut self, node: Node<'_>) {
        let values: Vec<_> = node.children().flat_map(Node::children).map(|value| self.expr(value)).collect();
        let Some(&first) = values.first() else { return };
        let written = self.b.facts().def(self.b.current()).ty;
        let expected = match self.b.expr(written) {
            Expr::Tuple(results) => self.b.facts().items(results).first().copied().unwrap_or_default(),
            _ => written,
        };
        self.hand_out(first, expected);
        self.b.returned(first);
    }

    /// Offers a call's arguments to its callee. Gives its result.
    pub fn pass_arguments(&mut self, call: ExprId, callee: ExprId, args: &[Arg]) -> ExprId {
        if let (Expr::Name { name, .. }, [list, added @ ..]) = (self.b.expr(callee), args)
            && name == Name::fixed("append")
        {
            let items = [&[Arg { label: Name::SPREAD, ..*list }], added].concat();
            return self.b.record(&items, call);
        }
        if !self.is_standard(callee) && !args.iter().all(|arg| self.is_plain(arg.value)) {
            self.b.passes(call);
            args.iter().for_each(|arg| self.hand_out(arg.value, callee));
        }
        call
    }

    /// Publishes that `value` goes to `taker`, a callee, a type or a field, if that may be another module's.
    pub fn hand_out(&mut self, value: ExprId, taker: ExprId) {
        let named = match self.b.expr(taker) {
            Expr::Instance { of, .. } => of,
            _ => taker,
        };
        let (Expr::Member { name: taker_name, .. }, Some(origin)) = (self.b.expr(named), self.origin(value)) else {
            return;
        };
        if !self.is_standard(named) && self.handed_out.insert((origin, taker_name)) {
            let pair = self.b.tuple(&[value, named]);
            self.b.publish(HANDED_OUT, origin, Space::ALL, pair);
        }
    }

    /// The name of the type that `value` is written with, or of the function that makes it.
    fn origin(&self, value: ExprId) -> Option<Name> {
        let facts = self.b.facts();
        match facts.expr(value) {
            Expr::Item { of, index: 0 } => self.origin(of),
            Expr::Instance { .. } if self.is_plain(value) || self.is_standard(value) => None,
            Expr::Instance { of, .. } => Some(facts.written_name(of)?.0),
            Expr::Call { callee, args, .. } if !self.is_standard(callee) => match facts.written_name(callee)? {
                (name, false) if name == Name::fixed("new") => self.origin(facts.args(args).first()?.value),
                (name, _) => Some(name),
            },
            _ => None,
        }
    }

    /// Whether a value is a constant or of a type such as `string`.
    fn is_plain(&self, value: ExprId) -> bool {
        match self.b.expr(value) {
            Expr::Nothing => true,
            Expr::Instance { of, .. } => {
                matches!(self.b.expr(of), Expr::Name { name, .. } if PLAIN_TYPES.contains(&name))
            }
            _ => false,
        }
    }

    /// Whether `value` starts with a package of the standard library, as `json.NewEncoder(w).Encode` does.
    fn is_standard(&self, value: ExprId) -> bool {
        let inner = |&value: &ExprId| match self.b.expr(value) {
            Expr::Member { of, .. } | Expr::Call { callee: of, .. } | Expr::Instance { of, .. } => Some(of),
            _ => None,
        };
        let start = std::iter::successors(Some(value), inner).take(MAX_CHAIN).last().map(|start| self.b.expr(start));
        matches!(start, Some(Expr::Name { name, .. }) if self.imports.get(&name).is_some_and(|import| import.is_standard))
    }
}
