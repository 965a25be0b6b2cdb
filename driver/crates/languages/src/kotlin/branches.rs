//! Branches and loops, and the smart casts that their tests make.

use super::vocabulary::{CALLEE, Operation, VARIABLE};
use super::walker::{Walker, after, word};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Expr, ExprId, Head, Kind, Name};

/// How many casts one test keeps, so that a very long test stays linear.
const MAX_CASTS: usize = 16;

/// The expression `node`, whose value is `value`, is known to be a `to`.
#[derive(Clone, Copy)]
pub struct Cast<'t> {
    node: Node<'t>,
    value: ExprId,
    to: ExprId,
}

/// The casts that hold where a test passes, and where it fails.
#[derive(Default)]
pub struct Outcomes<'t> {
    passed: Vec<Cast<'t>>,
    failed: Vec<Cast<'t>>,
}

impl Outcomes<'_> {
    fn negated_if(self, negated: bool) -> Self {
        if negated { Self { passed: self.failed, failed: self.passed } } else { self }
    }
}

/// Whether control never leaves `body` at its end.
fn leaves(body: Node<'_>) -> bool {
    let last = body
        .children()
        .last()
        .map(|last| if last.kind() == "statements" { last.children().last() } else { Some(last) });
    last.flatten().is_some_and(|last| last.kind() == "jump_expression" || last.text().starts_with("error("))
}

impl Walker<'_> {
    pub fn condition<'t>(&mut self, node: Node<'t>) -> Outcomes<'t> {
        self.nested(node.start(), |walker| match (node.kind(), node.first()) {
            ("parenthesized_expression", Some(inner)) => walker.condition(inner),
            ("prefix_expression", Some(inner)) if node.child("!").is_some() => walker.condition(inner).negated_if(true),
            ("conjunction_expression" | "disjunction_expression", _) => walker.operands(node, &[]),
            ("check_expression", Some(subject)) => {
                let value = walker.expr(subject);
                walker.check(node, subject, value)
            }
            _ => {
                walker.expr(node);
                Outcomes::default()
            }
        })
    }

    /// The `is` or `in` test that `node` makes of `subject`.
    fn check<'t>(&mut self, node: Node<'_>, subject: Node<'t>, value: ExprId) -> Outcomes<'t> {
        if let Some(container) = after(node, "in") {
            let container = self.expr(container);
            self.operator(container, "contains", &[value.into()], node.start());
            return Outcomes::default();
        }
        let passed = vec![Cast { node: subject, value, to: self.type_in(node) }];
        Outcomes { passed, failed: Vec::new() }.negated_if(node.child("!").is_some())
    }

    /// A chain of `&&` or of `||`. Each operand is reached only with one outcome of those before it.
    pub fn operands<'t>(&mut self, node: Node<'t>, tail: &[Node<'t>]) -> Outcomes<'t> {
        let chain = std::iter::successors(Some(node), |step| step.first().filter(|left| left.kind() == node.kind()));
        let chain: Vec<_> = chain.collect();
        let operands = chain.last().and_then(|step| step.first()).into_iter();
        let (is_or, mut passed) = (node.kind() == "disjunction_expression", Vec::new());
        self.assuming(&[], |walker| {
            for operand in operands.chain(chain.iter().rev().filter_map(|step| step.children().last())) {
                if operand.end() == node.end() && !tail.is_empty() {
                    walker.chain(operand, tail);
                    break;
                }
                let mut casts = walker.condition(operand).negated_if(is_or).passed;
                casts.truncate(MAX_CASTS - passed.len());
                walker.assume(&casts);
                passed.extend(casts);
            }
        });
        Outcomes { passed, failed: Vec::new() }.negated_if(is_or)
    }

    /// Makes `casts` hold until the branch around this point ends.
    fn assume(&mut self, casts: &[Cast<'_>]) {
        for &Cast { node, value, to } in casts {
            let cast = self.b.op(Operation::Cast, &[value, to]);
            let name = if node.kind() == "navigation_expression" {
                node.children().last().and_then(Node::first)
            } else {
                Some(node)
            };
            let name = name.filter(|name| name.kind() == "simple_identifier").map(word);
            match (self.b.expr(self.uncast(value)), name) {
                (_, Some(name)) if node.kind() == "simple_identifier" && self.local(name).is_some() => {
                    self.b.refine(name, cast)
                }
                (Expr::Member { of, .. }, Some(name)) => self.b.refine_member(of, name, VARIABLE, cast),
                (Expr::Op { op, .. }, None)
                    if matches!(Operation::of(op), Some(Operation::This | Operation::Receiver))
                        && node.kind() == "this_expression" =>
                {
                    let narrowed =
                        self.define(Head::anonymous(Kind::Function, node.start()), Name::NONE, |walker, _| {
                            walker.b.bound(cast)
                        });
                    if let Expr::Def(scope) = self.b.expr(narrowed) {
                        self.scope = scope;
                    }
                }
                _ => {}
            }
        }
    }

    /// `value` as it was before any smart cast.
    fn uncast(&self, value: ExprId) -> ExprId {
        let tested = |&value: &ExprId| match self.b.expr(value) {
            Expr::Op { op, operands } if op == Operation::Cast.into() => {
                self.b.facts().items(operands).first().copied()
            }
            _ => None,
        };
        std::iter::successors(Some(value), tested).take(MAX_CASTS).last().unwrap_or(value)
    }

    pub fn forget_cast(&mut self, local: &str, value: ExprId) {
        self.b.refine(local, self.uncast(value));
    }

    /// `require(x is T)` returns only if its test passes.
    pub fn assume_argument(&mut self, call: Node<'_>) {
        let test = call.child("value_arguments").and_then(|args| args.first()?.child("check_expression"));
        if let Some(test) = test.filter(|test| test.child("is").is_some() && test.child("simple_identifier").is_some())
        {
            let passed = self.condition(test).passed;
            self.assume(&passed);
        }
    }

    /// `value as T` also casts `value` from there on.
    pub fn cast(&mut self, node: Node<'_>) -> ExprId {
        let Some(subject) = node.first() else { return ExprId::UNKNOWN };
        let (value, to) = (self.expr(subject), self.type_in(node));
        if node.child("as").is_some() {
            self.assume(&[Cast { node: subject, value, to }]);
        }
        to
    }

    /// Walks a branch, whose locals and casts end with it.
    fn assuming<T>(&mut self, casts: &[Cast<'_>], walk: impl FnOnce(&mut Self) -> T) -> T {
        let (scope, fork) = (self.scope, self.b.fork());
        self.blocks += 1;
        self.assume(casts);
        let value = self.in_block(walk);
        self.blocks -= 1;
        self.b.rewind(fork);
        self.scope = scope;
        value
    }

    /// `tail` holds the suffixes that belong to the last branch. See [`Walker::chain`].
    pub fn if_chain<'t>(&mut self, first: Node<'t>, tail: &[Node<'t>]) -> ExprId {
        let branch = |walker: &mut Self, body: Node<'t>| match body.first() {
            Some(last) if !tail.is_empty() && body.end() == first.end() => walker.chain(last, tail),
            _ => walker.expr(body),
        };
        let (mut values, mut afterwards, mut all_leave) = (Vec::new(), Vec::new(), true);
        self.assuming(&[], |walker| {
            let mut next = Some(first);
            while let Some(node) = next.take() {
                let Outcomes { passed, failed } =
                    node.field("condition").map(|test| walker.condition(test)).unwrap_or_default();
                let (then, otherwise) = (node.field("consequence"), node.field("alternative"));
                values.extend(then.map(|body| walker.assuming(&passed, |walker| branch(walker, body))));
                walker.assume(&failed);
                if all_leave && otherwise.is_some_and(leaves) {
                    afterwards.extend(passed);
                }
                all_leave &= then.is_some_and(leaves);
                afterwards.extend(failed.into_iter().filter(|_| all_leave));
                next = otherwise.and_then(Node::first).filter(|inner| inner.kind() == "if_expression");
                values.extend(otherwise.filter(|_| next.is_none()).map(|body| branch(walker, body)));
            }
        });
        self.assume(&afterwards);
        self.either(&values)
    }

    pub fn when(&mut self, node: Node<'_>) -> ExprId {
        let values = self.assuming(&[], |walker| {
            let subject = node.child("when_subject").and_then(|subject| {
                let (written, variable) = (subject.children().last()?, subject.child("variable_declaration"));
                let value = walker.expr(written);
                variable.into_iter().for_each(|variable| walker.declare(variable, value));
                Some((variable.and_then(Node::first).unwrap_or(written), value))
            });
            let entries = node.children().filter(|entry| entry.kind() == "when_entry");
            entries.map(|entry| walker.when_entry(entry, subject)).collect::<Vec<_>>()
        });
        self.either(&values)
    }

    fn when_entry<'t>(&mut self, entry: Node<'t>, subject: Option<(Node<'t>, ExprId)>) -> ExprId {
        let tests = entry.children().filter(|part| part.kind() == "when_condition").filter_map(Node::first);
        let outcomes = tests.map(|test| match subject.filter(|_| matches!(test.kind(), "type_test" | "range_test")) {
            Some((node, value)) => self.check(test, node, value),
            None => self.condition(test),
        });
        let outcomes: Vec<_> = outcomes.collect();
        let passed = if let [only] = &outcomes[..] { &only.passed[..] } else { &[] };
        let guard = entry.child("guard_condition").and_then(Node::first);
        let value = self.assuming(passed, |walker| {
            let guarded = guard.map(|guard| walker.condition(guard)).unwrap_or_default();
            walker.assume(&guarded.passed);
            entry.child("control_structure_body").map_or(ExprId::UNKNOWN, |body| walker.expr(body))
        });
        outcomes.iter().filter(|_| guard.is_none()).for_each(|outcome| self.assume(&outcome.failed));
        value
    }

    pub fn attempt(&mut self, node: Node<'_>) -> ExprId {
        let mut values = Vec::new();
        for part in node.children() {
            let value = self.assuming(&[], |walker| {
                let Some(caught) = part.child("simple_identifier").filter(|_| part.kind() == "catch_block") else {
                    return walker.expr(part);
                };
                let ty = walker.type_in(part);
                walker.b.declare(word(caught), ty);
                part.child("statements").map_or(ExprId::UNKNOWN, |body| walker.expr(body))
            });
            values.extend((part.kind() != "finally_block").then_some(value));
        }
        self.either(&values)
    }

    pub fn repetition(&mut self, node: Node<'_>) {
        self.assuming(&[], |walker| {
            if let Some(items) = after(node, "in") {
                let items = walker.expr(items);
                let iterator = walker.operator(items, "iterator", &[], node.start());
                let next = walker.look_up(Some(iterator), "next", CALLEE);
                let item = walker.b.invoke(next, &[]);
                node.children().for_each(|target| walker.declare(target, item));
            } else if let Some(test) = node.first().filter(|_| node.kind() == "while_statement") {
                let passed = walker.condition(test).passed;
                walker.assume(&passed);
            } else {
                // The test of a `do` loop sees the locals of its body.
                walker.statements(node);
                return;
            }
            node.child("control_structure_body").map(|body| walker.expr(body));
        });
    }
}
