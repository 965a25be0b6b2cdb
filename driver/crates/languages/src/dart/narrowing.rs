//! Type tests and patterns, and the variables that they promote or declare.

use super::vocabulary::{Operation, READ};
use super::walker::{Walker, operands};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::ExprId;

type Promotions<'t> = Vec<(&'t str, ExprId)>;

/// What a condition shows of variables when it holds, and when it does not.
#[derive(Default)]
pub struct Shown<'t> {
    pub holds: Promotions<'t>,
    pub fails: Promotions<'t>,
}

impl Shown<'_> {
    fn negated(self, is_negated: bool) -> Self {
        if is_negated { Self { holds: self.fails, fails: self.holds } } else { self }
    }
}

impl Walker<'_> {
    pub fn promote(&mut self, promotions: &Promotions<'_>) {
        promotions.iter().for_each(|&(name, value)| self.b.declare(name, value));
    }

    pub fn condition<'t>(&mut self, node: Node<'t>) -> Shown<'t> {
        self.nested(node.start(), |w| match (node.kind(), operands(node).last()) {
            ("parenthesized_expression", Some(inner)) => w.condition(inner),
            ("unary_expression", Some(inner)) if node.text().starts_with('!') => w.condition(inner).negated(true),
            ("logical_and_expression", _) => w.logical(node, false),
            ("logical_or_expression", _) => w.logical(node, true),
            ("type_test_expression", Some(test)) => {
                let (value, ty) = (w.operand(node), w.written_type(test).unwrap_or_default());
                let holds = Vec::from_iter(w.promotion(node.first(), value, ty));
                Shown { holds, ..Shown::default() }.negated(test.first().is_some_and(|is| is.text().ends_with('!')))
            }
            _ => {
                w.expr(node);
                Shown::default()
            }
        })
    }

    /// Locals and private fields can be promoted.
    fn promotion<'t>(&mut self, tested: Option<Node<'t>>, value: ExprId, ty: ExprId) -> Option<(&'t str, ExprId)> {
        let name = tested.filter(|it| it.kind() == "identifier" && ty.is_known())?.text();
        (self.b.is_local(name) || name.starts_with('_')).then(|| (name, self.b.narrow(value, ty)))
    }

    /// Each operand of `&&` sees what those before it showed. `||` is the same, negated.
    fn logical<'t>(&mut self, node: Node<'t>, is_or: bool) -> Shown<'t> {
        let (mut pending, mut all) = (vec![node], Shown::default());
        self.in_block(|w| {
            while let Some(next) = pending.pop() {
                if next.kind() == node.kind() {
                    pending.extend(operands(next).collect::<Vec<_>>().into_iter().rev());
                } else {
                    let holds = w.condition(next).negated(is_or).holds;
                    w.promote(&holds);
                    all.holds.extend(holds);
                }
            }
        });
        all.negated(is_or)
    }

    /// Walks the test of an `if` or a `?:`, then `walk`s its consequence. Gives what the test showed.
    pub fn consequence<'t>(&mut self, node: Node<'t>, walk: impl FnOnce(&mut Self, Node<'t>)) -> Shown<'t> {
        self.in_block(|w| {
            let shown = match (operands(node).next(), node.child("case")) {
                (Some(test), None) => w.condition(test),
                (tested, _) => {
                    let subject = w.operand(node);
                    w.guarded_pattern(node, tested, subject);
                    Shown::default()
                }
            };
            w.promote(&shown.holds);
            if let Some(consequence) = node.field("consequence") {
                walk(w, consequence);
            }
            shown
        })
    }

    /// `walk`s both arms of a `?:`, or of an `if` in a collection.
    pub fn branches<'t>(&mut self, node: Node<'t>, mut walk: impl FnMut(&mut Self, Node<'t>)) {
        let shown = self.consequence(node, &mut walk);
        if let Some(alternative) = node.field("alternative") {
            self.in_block(|w| {
                w.promote(&shown.fails);
                walk(w, alternative);
            });
        }
    }

    /// Matches `subject`, which is written as `tested`, against the pattern and the guard inside `node`.
    pub fn guarded_pattern(&mut self, node: Node<'_>, tested: Option<Node<'_>>, subject: ExprId) {
        let tested = tested.map(|it| it.first().filter(|_| it.kind() == "parenthesized_expression").unwrap_or(it));
        let patterns = node.children().filter(|part| part.kind().ends_with("_pattern"));
        let types: Vec<_> = patterns.map(|pattern| self.pattern(pattern, subject)).collect();
        if types.iter().any(|&ty| ty != subject) {
            let ty = self.common(&types);
            let promotions = Vec::from_iter(self.promotion(tested, subject, ty));
            self.promote(&promotions);
        }
        if let Some(guard) = node.field("guard") {
            let shown = self.condition(guard);
            self.promote(&shown.holds);
        }
    }

    /// Declares the variables of a pattern. Gives `value` as the pattern has shown it to be.
    pub fn pattern(&mut self, node: Node<'_>, value: ExprId) -> ExprId {
        self.nested(node.start(), |w| {
            let written = if node.kind() == "object_pattern" { Some(w.named_type(node)) } else { w.written_type(node) };
            let value = match written {
                Some(ty) if node.kind() == "object_pattern" => {
                    let ty = w.b.op(Operation::Downcast, &[value, ty]);
                    w.b.narrow(value, ty)
                }
                written => written.unwrap_or(value),
            };
            match node.kind() {
                "variable_pattern" => w.b.declare(node.field("name").map_or("", Node::text), value),
                "constant_pattern" if node.text() == "_" => {}
                "constant_pattern" if node.child("identifier").is_some() => _ = w.dotted(node.children()),
                "object_pattern" | "record_pattern" => w.field_patterns(node, value),
                "list_pattern" | "map_pattern" => {
                    let values = if node.kind() == "map_pattern" { w.b.member(value, "values", READ) } else { value };
                    let element = w.b.element(values);
                    for part in node.children() {
                        w.pattern(part, if part.kind() == "rest_pattern" { value } else { element });
                    }
                }
                "cast_pattern" | "null_check_pattern" | "null_assert_pattern" | "rest_pattern" => {
                    node.children().filter(|it| it.kind() != "type").for_each(|inner| _ = w.pattern(inner, value));
                }
                _ => _ = w.expr(node),
            }
            value
        })
    }

    fn field_patterns(&mut self, node: Node<'_>, value: ExprId) {
        let (mut position, mut label, mut is_named, mut field) = (0, None, false, None);
        for part in node.tokens() {
            match part.kind() {
                "," => (label, is_named, field) = (None, false, None),
                "label" | ":" => (label, is_named) = (part.first(), true),
                kind if kind.ends_with("_pattern") => {
                    // `:name` takes the field that its variable is named after.
                    let variable =
                        || std::iter::successors(Some(part), |it| it.first()).find_map(|it| it.field("name"));
                    let field = *field.get_or_insert_with(|| match label.or_else(variable).filter(|_| is_named) {
                        Some(name) => self.used_member(value, name.text(), READ, name.start()),
                        None => {
                            position += 1;
                            self.b.member(value, &format!("${position}"), READ)
                        }
                    });
                    self.pattern(part, field);
                }
                _ => {}
            }
        }
    }
}
