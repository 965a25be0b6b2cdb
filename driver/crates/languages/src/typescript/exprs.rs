//! Expressions, and the calls and references among them.

use super::functions::Callable;
use super::handlers;
use super::imports::required;
use super::vocabulary::Operation;
use super::walker::{Naming, Walker};
use graphify_facts::{Arg, Expr, ExprId, Kind, Name, Reach, Space};
use oxc_ast::ast::{
    Argument, ArrayExpression, ArrayExpressionElement, BinaryExpression, BinaryOperator, CallExpression, ChainElement,
    ConditionalExpression, Expression, LogicalExpression, LogicalOperator, MemberExpression, TSType,
    TSTypeParameterInstantiation, TemplateLiteral,
};
use oxc_span::GetSpan;

/// An array literal of up to this many elements keeps them apart, for destructuring.
const MAX_TUPLE: usize = 6;

/// In `url.startsWith("http") ? url : BASE + url`, only the second can be a URL of the repo's.
fn is_absolute_url(test: &Expression<'_>) -> bool {
    let Expression::CallExpression(call) = test else { return false };
    matches!(&call.arguments[..], [Argument::StringLiteral(start)]
        if start.value.starts_with("http") && call.callee_name() == Some("startsWith"))
}

impl Walker<'_, '_> {
    pub fn expression(&mut self, expression: &Expression<'_>) -> ExprId {
        self.nested(expression.span(), |walker| walker.any_expression(expression))
    }

    /// Walks expressions, and gives the value of the last.
    fn sequence(&mut self, expressions: &[Expression<'_>]) -> ExprId {
        expressions.iter().fold(ExprId::UNKNOWN, |_, expression| self.expression(expression))
    }

    fn any_expression(&mut self, expression: &Expression<'_>) -> ExprId {
        match expression {
            Expression::Identifier(name) if name.name == "undefined" => ExprId::NOTHING,
            Expression::Identifier(name) => self.b.read(&name.name, Space::VALUE, name.span.start),
            Expression::NullLiteral(_) => ExprId::NOTHING,
            Expression::StringLiteral(text) => self.b.literal(&text.value),
            Expression::BooleanLiteral(truth) => self.boolean(truth.value),
            Expression::NumericLiteral(_) | Expression::BigIntLiteral(_) => self.b.builtin("Number", &[]),
            Expression::RegExpLiteral(_) | Expression::ImportMeta(_) => self.b.builtin("Object", &[]),
            Expression::TemplateLiteral(template) => self.template(template),
            Expression::ThisExpression(_) => self.this,
            Expression::Super(_) => self.b.base_of_this(),
            Expression::ArrayExpression(array) => self.array(array),
            Expression::ObjectExpression(object) => self.object(object),
            Expression::FunctionExpression(_) | Expression::ArrowFunctionExpression(_) => {
                Callable::of(expression).map_or(ExprId::UNKNOWN, |function| self.closure(function, ExprId::UNKNOWN))
            }
            Expression::ClassExpression(class) => {
                let named = class.id.as_ref().map(|id| Naming::new(Kind::Class, &id.name, id.span.start, class.span));
                self.class(named.unwrap_or(Naming::anonymous(Kind::Class, class.span)).reach(Reach::Nowhere), class)
            }
            Expression::CallExpression(call) => self.call(call),
            Expression::NewExpression(new) => {
                self.loading_new(new);
                let (class, at) = self.callee(&new.callee);
                let made = self.apply(class, at, &new.arguments, new.type_arguments.as_deref());
                // Whatever a library's class is given, it makes a value of that class.
                let instance = self.b.instance(class, &[]);
                self.b.or(made, instance)
            }
            Expression::TaggedTemplateExpression(tagged) => {
                let (tag, at) = self.callee(&tagged.tag);
                let mut args = vec![Arg::from(ExprId::UNKNOWN)];
                args.extend(tagged.quasi.expressions.iter().map(|part| Arg::from(self.expression(part))));
                let types = self.type_arguments(tagged.type_arguments.as_deref());
                self.b.call_with(tag, &args, &types, at)
            }
            Expression::ImportExpression(import) => {
                import.options.as_ref().map(|options| self.expression(options));
                self.dynamic_import(&import.source)
            }
            Expression::AssignmentExpression(assignment) => self.assignment(assignment),
            Expression::AwaitExpression(awaiting) => {
                let value = self.expression(&awaiting.argument);
                self.awaited(value)
            }
            Expression::YieldExpression(yielding) => {
                let value = yielding.argument.as_ref().map_or(ExprId::NOTHING, |value| self.expression(value));
                let element = if yielding.delegate { self.b.element(value) } else { value };
                self.yielded(element);
                if yielding.delegate { self.b.op(Operation::Delegate, &[value]) } else { ExprId::UNKNOWN }
            }
            Expression::BinaryExpression(binary) => self.binary(binary),
            Expression::LogicalExpression(logical) => self.logical(logical),
            Expression::ConditionalExpression(conditional) => self.conditional(conditional),
            Expression::SequenceExpression(sequence) => self.sequence(&sequence.expressions),
            Expression::UnaryExpression(unary) => {
                self.expression(&unary.argument);
                if unary.operator.is_void() { ExprId::NOTHING } else { self.b.builtin("Object", &[]) }
            }
            Expression::UpdateExpression(update) => {
                self.update(&update.argument);
                self.b.builtin("Number", &[])
            }
            Expression::PrivateInExpression(test) => {
                self.expression(&test.right);
                self.b.builtin("Boolean", &[])
            }
            Expression::ChainExpression(chain) => match &chain.expression {
                ChainElement::CallExpression(call) => self.call(call),
                ChainElement::TSNonNullExpression(inner) => self.expression(&inner.expression),
                member => member.as_member_expression().map_or(ExprId::UNKNOWN, |member| self.member_read(member)),
            },
            Expression::ParenthesizedExpression(inner) => {
                let cast = self.commented_type(inner.span.start);
                let value = self.initialiser(Some(&inner.expression), cast);
                self.as_written(cast, value)
            }
            Expression::JSXElement(element) => self.element(element),
            Expression::JSXFragment(fragment) => {
                self.children(&fragment.children);
                self.b.builtin("Object", &[])
            }
            Expression::TSAsExpression(cast) => self.cast(&cast.expression, &cast.type_annotation),
            Expression::TSTypeAssertion(cast) => self.cast(&cast.expression, &cast.type_annotation),
            Expression::TSSatisfiesExpression(check) => {
                let expected = self.ty(&check.type_annotation);
                self.initialiser(Some(&check.expression), expected)
            }
            Expression::TSNonNullExpression(inner) => self.expression(&inner.expression),
            Expression::TSInstantiationExpression(inner) => self.expression(&inner.expression),
            _ => expression.as_member_expression().map_or(ExprId::UNKNOWN, |member| self.member_read(member)),
        }
    }

    fn cast(&mut self, value: &Expression<'_>, to: &TSType<'_>) -> ExprId {
        let to = if to.is_const_type_reference() { ExprId::UNKNOWN } else { self.ty(to) };
        let value = self.initialiser(Some(value), to);
        self.as_written(to, value)
    }

    /// `value` in a place of the type `written`, if there is one.
    pub fn as_written(&mut self, written: ExprId, value: ExprId) -> ExprId {
        if written.is_known() { self.b.sourced(written, value) } else { value }
    }

    fn template(&mut self, template: &TemplateLiteral<'_>) -> ExprId {
        let mut parts = Vec::new();
        for (index, quasi) in template.quasis.iter().enumerate() {
            let text = quasi.value.cooked.as_ref().filter(|text| !text.is_empty());
            parts.extend(text.map(|text| self.b.literal(text)));
            parts.extend(template.expressions.get(index).map(|part| self.expression(part)));
        }
        let string = self.b.builtin("String", &[]);
        match parts[..] {
            [text] if template.expressions.is_empty() => text,
            _ => self.concatenation(parts, string),
        }
    }

    fn array(&mut self, array: &ArrayExpression<'_>) -> ExprId {
        let mut is_tuple = (2..=MAX_TUPLE).contains(&array.elements.len());
        let mut items = Vec::new();
        let element = |element: &ArrayExpressionElement<'_>| match element {
            ArrayExpressionElement::SpreadElement(spread) => {
                is_tuple = false;
                let all = self.expression(&spread.argument);
                items.push(Arg { label: Name::SPREAD, value: all });
                self.b.element(all)
            }
            _ => {
                let value = element.as_expression().map_or(ExprId::NOTHING, |element| self.expression(element));
                items.push(value.into());
                value
            }
        };
        let elements: Vec<_> = array.elements.iter().map(element).collect();
        let ty = match elements[..] {
            [] => return self.b.builtin("Array", &[]),
            _ if is_tuple => self.b.tuple(&elements),
            _ => {
                let element = self.b.union(&elements);
                self.b.builtin("Array", &[element])
            }
        };
        self.b.record(&items, ty)
    }

    fn binary(&mut self, last: &BinaryExpression<'_>) -> ExprId {
        let (mut first, mut rest) = (&last.left, vec![&last.right]);
        let mut is_sum = last.operator == BinaryOperator::Addition;
        while let Expression::BinaryExpression(earlier) = first {
            is_sum &= earlier.operator == BinaryOperator::Addition;
            rest.push(&earlier.right);
            first = &earlier.left;
        }
        let operands: Vec<_> =
            std::iter::once(first).chain(rest.into_iter().rev()).map(|it| self.expression(it)).collect();
        let result = self.b.builtin("Object", &[]);
        if is_sum { self.concatenation(operands, result) } else { result }
    }

    /// In `base + path` no part need be written as a text, since callers may pass one.
    fn concatenation(&mut self, mut parts: Vec<ExprId>, ty: ExprId) -> ExprId {
        if parts.iter().any(|&part| matches!(self.b.expr(part), Expr::Param { .. })) {
            parts.push(self.b.literal(""));
        }
        self.b.concat(&parts, ty)
    }

    fn logical(&mut self, last: &LogicalExpression<'_>) -> ExprId {
        let (mut first, mut rest) = (&last.left, vec![&last.right]);
        while let Expression::LogicalExpression(earlier) = first
            && earlier.operator == last.operator
        {
            rest.push(&earlier.right);
            first = &earlier.left;
        }
        let mut values = vec![self.expression(first)];
        let (fork, mut previous) = (self.b.fork(), first);
        for operand in rest.into_iter().rev() {
            match last.operator {
                LogicalOperator::And => {
                    self.assume(previous, true);
                    values.clear();
                }
                LogicalOperator::Or => self.assume(previous, false),
                LogicalOperator::Coalesce => {}
            }
            // A literal that stands in for a missing value, as in `options || {}`, says nothing of its own.
            let is_stand_in = matches!(operand, Expression::ObjectExpression(it) if it.properties.is_empty());
            if !is_stand_in || values.is_empty() {
                values.push(self.expression(operand));
            }
            previous = operand;
        }
        let arm = self.b.rewind(fork);
        self.b.join_optional(arm);
        self.b.union(&values)
    }

    fn conditional(&mut self, conditional: &ConditionalExpression<'_>) -> ExprId {
        self.expression(&conditional.test);
        let fork = self.b.fork();
        let [(yes, first), (no, second)] =
            [(true, &conditional.consequent), (false, &conditional.alternate)].map(|(holds, value)| {
                self.assume(&conditional.test, holds);
                (self.expression(value), self.b.rewind(fork))
            });
        self.b.join(&[first, second]);
        let either = self.b.union(&[yes, no]);
        if is_absolute_url(&conditional.test) { self.b.sourced(either, no) } else { either }
    }

    pub fn member_read(&mut self, member: &MemberExpression<'_>) -> ExprId {
        self.accessed(member, true).0
    }

    /// A member, and where its name stands.
    pub fn member(&mut self, member: &MemberExpression<'_>) -> (ExprId, u32) {
        self.accessed(member, false)
    }

    /// The member `name` of `of`, marked as a reference even where a test has said more about its value.
    pub fn property_read(&mut self, of: ExprId, name: &str, at: u32) -> ExprId {
        let named = self.b.intern(Expr::Member { of, name: Name::of(name), space: Space::VALUE });
        self.b.reference(named, at);
        self.b.member(of, name, Space::VALUE)
    }

    fn accessed(&mut self, member: &MemberExpression<'_>, is_reference: bool) -> (ExprId, u32) {
        if let Some(exports) = self.own_exports(member) {
            if is_reference && matches!(self.b.expr(exports), Expr::Member { .. }) {
                self.b.reference(exports, member.span().start);
            }
            return (exports, member.span().start);
        }
        let of = self.expression(member.object());
        match (self.member_name(member), member) {
            (Some((name, at)), _) if is_reference => (self.property_read(of, name, at), at),
            (Some((name, at)), _) => (self.b.member(of, name, Space::VALUE), at),
            (None, MemberExpression::ComputedMemberExpression(computed)) => {
                let value = match &computed.expression {
                    Expression::NumericLiteral(index) => self.b.item(of, index.value as usize),
                    key => {
                        let symbol = self.symbol_key(key).map_or(ExprId::UNKNOWN, |name| self.b.literal(name));
                        let key = self.expression(key);
                        if of.is_known() { self.b.op(Operation::Subscript, &[of, key, symbol]) } else { of }
                    }
                };
                (value, computed.expression.span().start)
            }
            (None, _) => (ExprId::UNKNOWN, member.span().start),
        }
    }

    /// The value of what is called or extended, which is no reference as well, and where its name stands.
    pub fn callee(&mut self, callee: &Expression<'_>) -> (ExprId, u32) {
        let at = callee.span().start;
        self.nested(callee.span(), |walker| match callee {
            Expression::Identifier(name) => (walker.b.name(&name.name, Space::VALUE), at),
            Expression::TSNonNullExpression(inner) => walker.callee(&inner.expression),
            Expression::ParenthesizedExpression(inner) => walker.callee(&inner.expression),
            _ => match callee.as_member_expression() {
                Some(member) => walker.member(member),
                None => (walker.any_expression(callee), at),
            },
        })
    }

    fn call(&mut self, call: &CallExpression<'_>) -> ExprId {
        if let Some(specifier) = required(call) {
            return self.require(specifier, call.span.start);
        }
        if let Some(value) = self.defining_call(call).or_else(|| self.loading_call(call)) {
            return value;
        }
        let (callee, at) = self.callee(&call.callee);
        let arguments = self.without_receiver(callee, &call.arguments);
        let outer = handlers::written_in(call).map(|handler| self.handler.replace(handler));
        let result = self.apply(callee, at, arguments, call.type_arguments.as_deref());
        outer.into_iter().for_each(|outer| self.handler = outer);
        self.patching_call(call, callee);
        self.offer_setting(call, result);
        match self.b.expr(callee) {
            Expr::Member { of, name, .. } if name == Name::fixed("bind") => self.b.op(Operation::Bound, &[of, result]),
            _ => {
                self.fill_collection(&call.callee, result);
                result
            }
        }
    }

    fn apply(
        &mut self,
        callee: ExprId,
        at: u32,
        arguments: &[Argument<'_>],
        types: Option<&TSTypeParameterInstantiation<'_>>,
    ) -> ExprId {
        self.note_client(callee);
        let types = self.type_arguments(types);
        let argument = |argument: &Argument<'_>| match argument {
            Argument::SpreadElement(spread) => Arg { label: Name::SPREAD, value: self.expression(&spread.argument) },
            _ => argument.as_expression().map_or(ExprId::UNKNOWN, |value| self.expression(value)).into(),
        };
        let args: Vec<_> = arguments.iter().map(argument).collect();
        let call = self.b.call_with(callee, &args, &types, at);
        self.pass_on(callee, call);
        for (index, arg) in (0..).zip(args) {
            self.expect(arg.value, |walker| walker.b.intern(Expr::Expected { call, index }));
        }
        call
    }
}
