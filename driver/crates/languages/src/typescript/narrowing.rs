//! What a condition says about the variables in it.

use super::vocabulary::Operation;
use super::walker::Walker;
use graphify_facts::{Expr, ExprId, Space};
use oxc_ast::ast::{BinaryExpression, BinaryOperator, CallExpression, ChainElement, Expression, LogicalOperator};
use oxc_ast::ast::{MemberExpression, UnaryOperator};

/// How far into a condition, or along a chain of members, is looked. Conditions are read once for each arm.
const MAX_DEPTH: u8 = 8;

/// How many calls in a row may be assertions about one variable. Each lengthens its history.
const MAX_ASSERTIONS: usize = 24;

fn as_member<'n, 'a>(expression: &'n Expression<'a>) -> Option<&'n MemberExpression<'a>> {
    match expression.get_inner_expression() {
        Expression::ChainExpression(chain) => chain.expression.as_member_expression(),
        inner => inner.as_member_expression(),
    }
}

impl<'w> Walker<'w, '_> {
    /// The name of a member and where it stands, unless it is computed.
    pub fn member_name<'n>(&self, member: &'n MemberExpression<'_>) -> Option<(&'n str, u32)>
    where
        'w: 'n,
    {
        match member {
            MemberExpression::PrivateFieldExpression(private) => {
                let span = private.field.span;
                Some((self.code.get(span.start as usize..span.end as usize)?, span.start))
            }
            _ => member.static_property_info().map(|(span, name)| (name, span.start)),
        }
    }

    /// The value of a name or a chain of members, without marking any site.
    pub fn path(&mut self, expression: &Expression<'_>) -> ExprId {
        self.path_within(expression, MAX_DEPTH).unwrap_or_default()
    }

    fn path_within(&mut self, expression: &Expression<'_>, depth: u8) -> Option<ExprId> {
        Some(match expression.get_inner_expression() {
            Expression::Identifier(name) => self.b.name(&name.name, Space::VALUE),
            Expression::ThisExpression(_) => self.this,
            Expression::StringLiteral(_) | Expression::BooleanLiteral(_) => {
                self.expression(expression.get_inner_expression())
            }
            _ => {
                let member = as_member(expression)?;
                let of = self.path_within(member.object(), depth.checked_sub(1)?)?;
                self.b.member(of, self.member_name(member)?.0, Space::VALUE)
            }
        })
    }

    /// Goes on as if `test`, which has been walked, came out as `holds`.
    pub fn assume(&mut self, test: &Expression<'_>, holds: bool) {
        self.assume_within(test, holds, MAX_DEPTH);
    }

    /// Goes on after a statement that may be an assertion: `check(pet instanceof Cat)`, or `checkCat(pet)`.
    ///
    /// Only its callee can tell, so what it would say of each variable waits on that.
    pub fn assume_asserted(&mut self, statement: &Expression<'_>) {
        let Expression::CallExpression(call) = statement else { return };
        let Some(first) = call.arguments.first().and_then(|first| first.as_expression()) else { return };
        self.asserter = Some(self.path(&call.callee)).filter(|callee| callee.is_known());
        if self.asserter.is_some() {
            match first.get_inner_expression() {
                Expression::Identifier(_) if self.is_javascript => {}
                Expression::Identifier(_) => self.assume_guard(call, true),
                condition => self.assume(condition, true),
            }
        }
        self.asserter = None;
    }

    /// `refined` in the place of `value`, if the call being read is an assertion.
    fn if_asserted(&mut self, value: ExprId, refined: impl FnOnce(&mut Self, ExprId) -> ExprId) -> ExprId {
        let Some(callee) = self.asserter else { return refined(self, value) };
        let tested =
            |&value: &ExprId| if let Expr::Narrow { value, .. } = self.b.expr(value) { Some(value) } else { None };
        let is_plain = match self.b.expr(value) {
            Expr::Instance { of, .. } => matches!(self.b.expr(of), Expr::Builtin(_) | Expr::Def(_)),
            other => matches!(other, Expr::Str(_) | Expr::Def(_) | Expr::Tuple(_)),
        };
        if is_plain || std::iter::successors(Some(value), tested).nth(MAX_ASSERTIONS).is_some() {
            return value;
        }
        let refined = refined(self, value);
        let to = self.b.op(Operation::Asserted, &[callee, refined, value]);
        self.b.narrow(value, to)
    }

    fn assume_within(&mut self, test: &Expression<'_>, holds: bool, depth: u8) {
        let Some(depth) = depth.checked_sub(1) else { return };
        match test.get_inner_expression() {
            Expression::UnaryExpression(not) if not.operator == UnaryOperator::LogicalNot => {
                self.assume_within(&not.argument, !holds, depth);
            }
            Expression::LogicalExpression(both)
                if both.operator == if holds { LogicalOperator::And } else { LogicalOperator::Or } =>
            {
                self.assume_within(&both.left, holds, depth);
                self.assume_within(&both.right, holds, depth);
            }
            Expression::BinaryExpression(comparison) => self.assume_comparison(comparison, holds),
            Expression::CallExpression(call) => self.assume_guard(call, holds),
            // A member that is `true` in one alternative and `false` in another, which only a written type can say.
            member if !self.is_javascript && as_member(member).is_some() => {
                let opposite = self.boolean(!holds);
                self.assume_equal(member, opposite, false);
            }
            Expression::ChainExpression(chain) if holds => {
                if let ChainElement::CallExpression(call) = &chain.expression {
                    self.assume_guard(call, holds);
                }
            }
            _ => {}
        }
    }

    fn assume_comparison(&mut self, comparison: &BinaryExpression<'_>, holds: bool) {
        let BinaryExpression { left, right, .. } = comparison;
        match comparison.operator {
            BinaryOperator::Instanceof => {
                let class = self.path(right);
                let ty = self.b.instance(class, &[]);
                self.refine(left, |w, value| if holds { w.b.narrow(value, ty) } else { w.b.exclude(value, ty) });
            }
            BinaryOperator::In if left.is_string_literal() => {
                let key = self.path(left);
                self.rule_out(right, if holds { Operation::Lacks } else { Operation::Has }, &[key]);
            }
            operator if operator.is_equality() => {
                let is_equal = holds == matches!(operator, BinaryOperator::Equality | BinaryOperator::StrictEquality);
                let (tested, other) = if left.is_string_literal() { (right, left) } else { (left, right) };
                if other.is_string_literal()
                    || matches!(other, Expression::BooleanLiteral(_))
                    || as_member(other).is_some()
                {
                    let other = self.path(other);
                    self.assume_equal(tested, other, is_equal);
                }
            }
            _ => {}
        }
    }

    /// Goes on as if `tested`, a `typeof` or a discriminating member, were equal to `other`, or were not.
    pub fn assume_equal(&mut self, tested: &Expression<'_>, other: ExprId, is_equal: bool) {
        if let Expression::UnaryExpression(unary) = tested.get_inner_expression()
            && unary.operator == UnaryOperator::Typeof
            && matches!(&unary.argument, Expression::Identifier(_))
        {
            self.rule_out(&unary.argument, if is_equal { Operation::NotTypeof } else { Operation::Typeof }, &[other]);
        } else if let Some(member) = as_member(tested)
            && let Some((name, _)) = self.member_name(member)
        {
            let key = self.b.literal(name);
            if !is_equal {
                return self.rule_out(member.object(), Operation::Equals, &[key, other]);
            }
            self.refine(member.object(), |walker, value| {
                let matching = walker.b.op(Operation::Matching, &[value, key, other]);
                walker.b.narrow(value, matching)
            });
        }
    }

    /// Drops the alternatives of `subject` that the operation `test` picks.
    fn rule_out(&mut self, subject: &Expression<'_>, test: Operation, operands: &[ExprId]) {
        self.refine(subject, |walker, value| {
            // A literal has no alternatives, and must stay what it is to be filled later.
            if let Expr::Instance { of, .. } = walker.b.expr(value)
                && matches!(walker.b.expr(of), Expr::Builtin(_))
            {
                return value;
            }
            let picked = walker.b.op(test, &[&[value], operands].concat());
            walker.b.exclude(value, picked)
        });
    }

    /// Any call in a condition may be a type guard, which only its callee can tell.
    fn assume_guard(&mut self, call: &CallExpression<'_>, holds: bool) {
        let (subject, guard) = match (call.arguments.first(), as_member(&call.callee)) {
            (Some(argument), _) => (argument.as_expression(), Operation::Guard),
            (None, member) => (member.map(MemberExpression::object), Operation::GuardThis),
        };
        let (Some(subject), callee) = (subject, self.path(&call.callee)) else { return };
        if callee.is_known() {
            self.refine(subject, |walker, value| {
                let ty = walker.b.op(guard, &[callee]);
                if !holds {
                    return walker.b.exclude(value, ty);
                }
                let to = walker.b.op(Operation::Guarded, &[value, ty]);
                walker.b.narrow(value, to)
            });
        }
    }

    fn refine(&mut self, subject: &Expression<'_>, refined: impl FnOnce(&mut Self, ExprId) -> ExprId) {
        if let Expression::Identifier(name) = subject.get_inner_expression() {
            if self.b.is_local(&name.name) {
                let value = self.b.name(&name.name, Space::VALUE);
                let value = self.if_asserted(value, refined);
                self.b.refine(&name.name, value);
            }
        } else if let Some(member) = as_member(subject)
            && let Some((name, _)) = self.member_name(member)
        {
            let of = self.path(member.object());
            let value = self.b.member(of, name, Space::VALUE);
            let value = self.if_asserted(value, refined);
            self.b.refine_member(of, name, Space::VALUE, value);
        }
    }
}
