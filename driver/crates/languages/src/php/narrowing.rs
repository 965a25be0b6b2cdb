//! Operators, and what `instanceof` says of a variable or a property.

use super::names::DATA;
use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::ExprId;

/// How many facts one condition keeps, so that a very long one stays linear.
const MAX_FACTS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Place<'t> {
    Variable(&'t str),
    Property(ExprId, &'t str),
}

/// A place, and what it is known to hold.
pub type Fact<'t> = (Place<'t>, ExprId);

/// An expression's value, and what follows from its truth.
#[derive(Default)]
pub struct Learned<'t> {
    pub value: ExprId,
    pub if_true: Vec<Fact<'t>>,
    pub if_false: Vec<Fact<'t>>,
}

impl Learned<'_> {
    fn negated(self) -> Self {
        Self { value: ExprId::NOTHING, if_true: self.if_false, if_false: self.if_true }
    }
}

impl<'t> Walker<'_, 't> {
    pub fn assume(&mut self, facts: &[Fact<'t>]) {
        for &(place, value) in facts {
            match place {
                Place::Variable(name) if self.variables.contains(name) => self.b.refine(name, value),
                Place::Variable(name) => {
                    let before = self.variable(name);
                    self.set_variable(name, before);
                    self.b.refine(name, value);
                }
                Place::Property(of, name) => self.b.refine_member(of, name, DATA, value),
            }
        }
    }

    pub fn optional_test(&mut self, node: Option<Node<'t>>) -> Learned<'t> {
        node.map(|node| self.test(node)).unwrap_or_default()
    }

    pub fn test(&mut self, node: Node<'t>) -> Learned<'t> {
        self.nested(node.start(), |w| match (node.kind(), operator(node)) {
            ("parenthesized_expression" | "argument", _) => w.optional_test(node.children().last()),
            ("unary_op_expression", "!") => w.optional_test(node.field("argument")).negated(),
            ("binary_expression", "instanceof") => w.instance_of(node).unwrap_or_default(),
            ("binary_expression", _) => w.operators(node),
            _ => Learned { value: w.expr(node), ..Learned::default() },
        })
    }

    fn instance_of(&mut self, node: Node<'t>) -> Option<Learned<'t>> {
        let subject = node.field("left")?;
        let (place, value) = self.place(subject);
        let class = self.class_expr(node.field("right")?);
        let (place, ty) = (place?, self.b.instance(class, &[]));
        let (if_true, if_false) = (vec![(place, self.b.narrow(value, ty))], vec![(place, self.b.exclude(value, ty))]);
        Some(Learned { value: ExprId::NOTHING, if_true, if_false })
    }

    fn place(&mut self, node: Node<'t>) -> (Option<Place<'t>>, ExprId) {
        match (node.kind(), node.field("name")) {
            ("variable_name", _) => (Some(Place::Variable(node.text())), self.variable(node.text())),
            ("member_access_expression", Some(name)) if name.kind() == "name" => {
                let of = self.optional_expr(node.field("object"));
                (Some(Place::Property(of, name.text())), self.data_member(of, name.text(), name.start()))
            }
            _ => (None, self.expr(node)),
        }
    }

    /// Reads a chain of binary operators from its innermost left operand outwards.
    fn operators(&mut self, node: Node<'t>) -> Learned<'t> {
        let is_link = |left: &Node<'_>| left.kind() == "binary_expression" && operator(*left) != "instanceof";
        let chain: Vec<_> = std::iter::successors(Some(node), |link| link.field("left").filter(is_link)).collect();
        let first = self.optional_test(chain.last().and_then(|link| link.field("left")));
        chain.into_iter().rev().fold(first, |left, link| match (operator(link), link.field("right")) {
            ("&&" | "and", right) => self.both(left, |w| w.optional_test(right)),
            ("||" | "or", right) => self.both(left.negated(), |w| w.optional_test(right).negated()).negated(),
            (operator, right) => {
                let right = self.optional_expr(right);
                let value = match operator {
                    "??" => self.b.union(&[left.value, right]),
                    "." => self.b.concat(&[left.value, right], ExprId::NOTHING),
                    _ => ExprId::NOTHING,
                };
                Learned { value, ..Learned::default() }
            }
        })
    }

    /// What follows from `left && right`.
    fn both(&mut self, left: Learned<'t>, right: impl FnOnce(&mut Self) -> Learned<'t>) -> Learned<'t> {
        let right = self.maybe(|w| {
            w.assume(&left.if_true);
            right(w)
        });
        // Either side may have failed, so only a place of which both speak is known.
        let mut if_false = Vec::new();
        for &(place, first) in &left.if_false {
            if let Some(&(_, second)) = right.if_false.iter().find(|fact| fact.0 == place) {
                if_false.push((place, self.b.union(&[first, second])));
            }
        }
        let if_true = left.if_true.into_iter().chain(right.if_true).take(MAX_FACTS).collect();
        Learned { value: ExprId::NOTHING, if_true, if_false }
    }

    /// `a ? b : c` and `a ?: c`.
    pub fn conditional(&mut self, node: Node<'t>) -> ExprId {
        let learned = self.optional_test(node.field("condition"));
        let first = node.field("body").map_or(learned.value, |body| self.assuming(&learned.if_true, Some(body)));
        let second = self.assuming(&learned.if_false, node.field("alternative"));
        self.b.union(&[first, second])
    }

    pub fn matching(&mut self, node: Node<'t>) -> ExprId {
        self.optional_expr(node.field("condition"));
        let mut values = Vec::new();
        for arm in node.field("body").into_iter().flat_map(Node::children) {
            let conditions = arm.field("conditional_expressions").into_iter().flat_map(Node::children);
            let learned: Vec<_> = conditions.map(|condition| self.test(condition)).collect();
            let facts = if let [only] = &learned[..] { &only.if_true[..] } else { &[] };
            values.push(self.assuming(facts, arm.field("return_expression")));
        }
        self.b.union(&values)
    }

    fn assuming(&mut self, facts: &[Fact<'t>], node: Option<Node<'t>>) -> ExprId {
        self.maybe(|w| {
            w.assume(facts);
            w.optional_expr(node)
        })
    }
}

pub fn operator(node: Node<'_>) -> &'static str {
    node.field("operator").map_or("", Node::kind)
}
