//! Expressions and calls.

use super::types::is_compound_type;
use super::vocabulary::{NAMES, Operation};
use super::walker::{Walker, is_class_like, last_name, start};
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Expr as Fact, ExprId, Kind, Name};
use ruff_python_ast::{self as ast, BoolOp, Expr, InterpolatedStringElement, Operator};

impl Walker<'_> {
    /// Reads an expression, and gives its value.
    pub fn expression(&mut self, expr: &Expr) -> ExprId {
        self.nested(start(expr), |walker| walker.value(expr))
    }

    fn value(&mut self, expr: &Expr) -> ExprId {
        match expr {
            Expr::Name(name) => match self.b.read(&name.id, NAMES, start(name)) {
                ExprId::NOTHING => self.carried(&name.id),
                value => value,
            },
            Expr::Attribute(attribute) => {
                let member = self.attribute(attribute);
                self.b.reference(member, start(&attribute.attr));
                member
            }
            Expr::Call(call) => self.call(call),
            Expr::Subscript(subscript) => self.subscript(subscript),
            Expr::Lambda(lambda) => self.lambda(lambda),
            Expr::BinOp(operation) => self.operation(operation),
            Expr::BoolOp(chain) => {
                let mut values = Vec::new();
                self.maybe(|walker| {
                    for part in &chain.values {
                        values.push(walker.expression(part));
                        walker.assume(part, chain.op == BoolOp::And);
                    }
                });
                self.b.union(&values[if chain.op == BoolOp::And { values.len().saturating_sub(1) } else { 0 }..])
            }
            Expr::If(choice) => {
                self.expression(&choice.test);
                let values = [(&choice.body, true), (&choice.orelse, false)].map(|(branch, outcome)| {
                    let mut value = ExprId::UNKNOWN;
                    self.maybe(|walker| {
                        walker.assume(&choice.test, outcome);
                        value = walker.expression(branch);
                    });
                    value
                });
                self.b.union(&values)
            }
            Expr::Named(walrus) => {
                let value = self.expression(&walrus.value);
                self.assign_to(&walrus.target, value);
                value
            }
            Expr::Await(awaited) => {
                let value = self.expression(&awaited.value);
                self.b.op(Operation::Await, &[value])
            }
            Expr::Yield(yielded) => {
                let value = yielded.value.as_deref().map_or(ExprId::NOTHING, |value| self.expression(value));
                self.yielded.push(value);
                ExprId::UNKNOWN
            }
            Expr::YieldFrom(source) => {
                let source = self.expression(&source.value);
                self.yielded.push(self.b.element(source));
                ExprId::UNKNOWN
            }
            Expr::Starred(starred) => {
                let iterable = self.expression(&starred.value);
                self.b.element(iterable)
            }
            Expr::Tuple(tuple) if !tuple.elts.iter().any(Expr::is_starred_expr) && tuple.elts.len() <= 12 => {
                let items: Vec<_> = tuple.elts.iter().map(|item| self.expression(item)).collect();
                self.b.tuple(&items)
            }
            Expr::Tuple(tuple) => self.collection("tuple", &tuple.elts),
            Expr::List(list) => self.collection("list", &list.elts),
            Expr::Set(set) => self.collection("set", &set.elts),
            Expr::Dict(dict) if dict.items.is_empty() => self.b.builtin("dict", &[]),
            Expr::Dict(dict) => self.dict(dict),
            Expr::ListComp(list) => self.comprehension("list", &list.generators, [Some(&list.elt)]),
            Expr::SetComp(set) => self.comprehension("set", &set.generators, [Some(&set.elt)]),
            Expr::Generator(generator) => self.comprehension("Iterator", &generator.generators, [Some(&generator.elt)]),
            Expr::DictComp(dict) => {
                self.comprehension("dict", &dict.generators, [dict.key.as_deref(), Some(&dict.value)])
            }
            Expr::FString(string) => self.formatted(string),
            Expr::TString(string) => {
                self.interpolated(string.value.elements());
                self.b.builtin("str", &[])
            }
            Expr::StringLiteral(string) => self.string(string.value.to_str()),
            Expr::BytesLiteral(_) => self.b.builtin("str", &[]),
            Expr::NumberLiteral(_) => self.b.builtin("int", &[]),
            Expr::BooleanLiteral(flag) => {
                let ty = self.b.builtin("int", &[]);
                self.b.string(if flag.value { "True" } else { "False" }, ty)
            }
            Expr::NoneLiteral(_) => ExprId::NOTHING,
            Expr::UnaryOp(operation) => self.unknown_from([&*operation.operand]),
            Expr::Compare(comparison) => {
                self.unknown_from(std::iter::once(&*comparison.left).chain(&comparison.comparators))
            }
            Expr::Slice(slice) => {
                self.unknown_from([&slice.lower, &slice.upper, &slice.step].into_iter().flatten().map(|e| &**e))
            }
            Expr::EllipsisLiteral(_) | Expr::IpyEscapeCommand(_) => ExprId::UNKNOWN,
        }
    }

    fn unknown_from<'e>(&mut self, operands: impl IntoIterator<Item = &'e Expr>) -> ExprId {
        self.expressions(operands);
        ExprId::UNKNOWN
    }

    fn attribute(&mut self, attribute: &ast::ExprAttribute) -> ExprId {
        let of = self.expression(&attribute.value);
        self.b.member(of, &attribute.attr, NAMES)
    }

    fn call(&mut self, call: &ast::ExprCall) -> ExprId {
        let (name, positional) = (last_name(&call.func), &*call.arguments.args);
        match (name, positional) {
            ("super", []) if call.func.is_name_expr() => return self.b.base_of_this(),
            ("super", [class, ..]) if call.func.is_name_expr() => {
                let class = self.path_in(None, class);
                return self.b.op(Operation::Super, &[class]);
            }
            ("type", [value]) if call.func.is_name_expr() => {
                let value = self.expression(value);
                return self.b.type_of(value);
            }
            _ => {}
        }
        let (callee, at) = match &*call.func {
            Expr::Name(name) => (self.b.name(&name.id, NAMES), start(name)),
            Expr::Attribute(attribute) => (self.attribute(attribute), start(&attribute.attr)),
            generic if is_compound_type(generic) => {
                let value = self.annotation(generic);
                (self.b.type_of(value), start(generic))
            }
            other => (self.expression(other), start(&call.arguments)),
        };
        let mut args = Vec::with_capacity(call.arguments.len());
        for value in positional {
            let label = if value.is_starred_expr() { Name::SPREAD } else { Name::NONE };
            args.push(Arg { label, value: self.expression(value) });
        }
        for keyword in &call.arguments.keywords {
            let label = match keyword.arg.as_deref() {
                // An ORM takes `owner__name` apart.
                Some(label) if label.contains("__") => self.b.spell(label),
                label => label.map_or(Name::SPREAD, Name::of),
            };
            args.push(Arg { label, value: self.expression(&keyword.value) });
        }
        let result = self.b.call(callee, &args, at);
        if self.defines_models && self.b.current_kind() == Kind::Class {
            let first = call.arguments.find_argument_value("to", 0);
            let text = first
                .and_then(Expr::as_string_literal_expr)
                .map(|it| it.value.to_str().rsplit('.').next().unwrap_or_default());
            self.related = text.or(first.map(last_name)).map(|model| (result, model.to_lowercase()));
        }

        let name = self
            .aliases
            .get(&Name::of(name))
            .filter(|_| call.func.is_name_expr())
            .map_or_else(|| name.to_owned(), String::clone);
        match (name.as_str(), &*call.func, positional) {
            ("append" | "add", Expr::Attribute(method), [_]) => self.fill(&method.value, &[args[0].value]),
            ("insert", Expr::Attribute(method), [_, _]) => self.fill(&method.value, &[args[1].value]),
            ("extend", Expr::Attribute(method), [_]) => {
                let element = self.b.element(args[0].value);
                self.fill(&method.value, &[element]);
            }
            ("get", _, [key, ..]) if let Fact::Member { of, .. } = self.b.expr(callee) => {
                return self.keyed(of, key, result);
            }
            ("cast", _, [ty, _]) => {
                let ty = self.annotation(ty);
                let cast = self.b.op(Operation::Cast, &[callee, ty, result]);
                return self.b.sourced(cast, args[1].value);
            }
            ("__new__", _, [_, ..]) => return self.b.instance(args[0].value, &[]),
            ("getattr", Expr::Name(_), [_, Expr::StringLiteral(attribute), ..]) => {
                let member = self.b.member(args[0].value, attribute.value.to_str(), NAMES);
                self.b.reference(member, start(attribute));
                return member;
            }
            ("setattr", Expr::Name(_), [_, Expr::StringLiteral(attribute), _]) => {
                self.assign_attribute(
                    args[0].value,
                    attribute.value.to_str(),
                    start(attribute),
                    ExprId::UNKNOWN,
                    args[2].value,
                );
            }
            ("import_module", _, [Expr::StringLiteral(specifier), package @ ..])
                if package.iter().all(|package| matches!(last_name(package), "__package__")) =>
            {
                let module = self.import_named(specifier.value.to_str(), at);
                return self.b.or(result, module);
            }
            ("setdefault", Expr::Attribute(method), [_, _]) => {
                self.fill(&method.value, &[args[0].value, args[1].value])
            }
            // A library's class is not in the stubs, but calling it still makes one of it.
            _ if is_class_like(&name) && !call.func.is_call_expr() => {
                let instance = self.b.instance(callee, &[]);
                return self.b.or(result, instance);
            }
            _ => {}
        }
        result
    }

    fn subscript(&mut self, subscript: &ast::ExprSubscript) -> ExprId {
        let (of, key) = (self.expression(&subscript.value), self.expression(&subscript.slice));
        let index = match &*subscript.slice {
            _ if !of.is_known() => return of,
            Expr::Slice(_) => return of,
            Expr::NumberLiteral(number) => number.value.as_int().and_then(ast::Int::as_u8),
            _ => None,
        };
        let item = index.map_or(ExprId::UNKNOWN, |index| self.b.item(of, index.into()));
        let element = self.b.op(Operation::Index, &[of, key, item]);
        self.keyed(of, &subscript.slice, element)
    }

    /// What `of` holds under `key` if it is a `TypedDict`, or else `otherwise`.
    fn keyed(&mut self, of: ExprId, key: &Expr, otherwise: ExprId) -> ExprId {
        let Some(key) = key.as_string_literal_expr().filter(|_| of.is_known()) else { return otherwise };
        let attribute = self.b.member(of, key.value.to_str(), NAMES);
        let held = self.b.op(Operation::Keyed, &[of, attribute]);
        let ty = self.b.or(held, otherwise);
        self.b.sourced(ty, otherwise)
    }

    /// A chain of operators, which nests to the left and can be very long.
    fn operation(&mut self, last: &ast::ExprBinOp) -> ExprId {
        let chain: Vec<_> = std::iter::successors(Some(last), |operation| operation.left.as_bin_op_expr()).collect();
        let first = chain.last().map_or(ExprId::UNKNOWN, |innermost| self.expression(&innermost.left));
        chain.into_iter().rev().fold(first, |left, operation| {
            let right = self.expression(&operation.right);
            let ty = match self.b.expr(left) {
                Fact::Unknown => left,
                // A literal keeps its type, except that an empty list takes the elements of the other side.
                Fact::Instance { of, args } if matches!(self.b.expr(of), Fact::Builtin(_)) => {
                    let is_joined = operation.op == Operator::Add && !args.is_empty();
                    if is_joined { self.b.union(&[left, right]) } else { left }
                }
                _ => {
                    let method = self.b.member(left, operation.op.dunder(), NAMES);
                    self.b.invoke(method, &[right.into()])
                }
            };
            match operation.op {
                Operator::Add => self.b.concat(&[left, right], ty),
                // `"/users/%d" % id`
                Operator::Mod
                    if self.is_string(left) || matches!(self.b.expr(left), Fact::Name { .. } | Fact::Def(_)) =>
                {
                    let method = self.b.member(left, operation.op.dunder(), NAMES);
                    let formatted = self.b.invoke(method, &[right.into()]);
                    self.b.sourced(ty, formatted)
                }
                _ => ty,
            }
        })
    }

    fn collection(&mut self, kind: &str, elements: &[Expr]) -> ExprId {
        let values: Vec<_> = elements.iter().map(|element| self.expression(element)).collect();
        let element = (!values.is_empty()).then(|| self.b.union(&values));
        let ty = self.b.builtin(kind, element.as_slice());
        if values.is_empty() { ty } else { self.b.record(&values.into_iter().map(Arg::from).collect::<Vec<_>>(), ty) }
    }

    fn dict(&mut self, dict: &ast::ExprDict) -> ExprId {
        let (mut keys, mut values, mut items) = (Vec::new(), Vec::new(), Vec::new());
        for item in &dict.items {
            keys.extend(item.key.iter().map(|key| self.expression(key)));
            let value = self.expression(&item.value);
            values.extend(item.key.is_some().then_some(value));
            let label =
                |key: &Expr| key.as_string_literal_expr().map_or(Name::NONE, |key| Name::of(key.value.to_str()));
            items.push(Arg { label: item.key.as_ref().map_or(Name::SPREAD, label), value });
        }
        let contents = [self.b.union(&keys), self.b.union(&values)];
        let ty = self.b.builtin("dict", &contents);
        self.b.record(&items, ty)
    }

    fn comprehension<const N: usize>(
        &mut self,
        kind: &str,
        clauses: &[ast::Comprehension],
        contents: [Option<&Expr>; N],
    ) -> ExprId {
        let fork = self.b.fork();
        self.b.open_block();
        for clause in clauses {
            let iterable = self.expression(&clause.iter);
            let element = self.b.element(iterable);
            self.declare_target(&clause.target, element);
            for condition in &clause.ifs {
                self.expression(condition);
                self.assume(condition, true);
            }
        }
        let contents = contents.map(|content| content.map_or(ExprId::UNKNOWN, |content| self.expression(content)));
        self.b.close_block();
        self.b.rewind(fork);
        self.b.builtin(kind, &contents)
    }

    /// A comprehension's variables are its own, wherever it stands.
    fn declare_target(&mut self, target: &Expr, value: ExprId) {
        match target {
            Expr::Name(name) => self.b.declare(&name.id, value),
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                self.unpack(elts, value, Self::declare_target);
            }
            _ => self.assign_to(target, value),
        }
    }

    fn string(&mut self, text: &str) -> ExprId {
        let ty = self.b.builtin("str", &[]);
        self.b.string(text, ty)
    }

    pub fn is_string(&self, value: ExprId) -> bool {
        matches!(self.b.expr(value), Fact::Instance { of, .. } if self.b.expr(of) == Fact::Builtin(Name::fixed("str")))
    }

    fn formatted(&mut self, string: &ast::ExprFString) -> ExprId {
        let mut parts = Vec::new();
        for part in string.value.iter() {
            match part {
                ast::FStringPart::Literal(literal) => parts.push(self.string(&literal.value)),
                ast::FStringPart::FString(inner) => parts.extend(self.interpolated(inner.elements.iter())),
            }
        }
        let ty = self.b.builtin("str", &[]);
        self.b.concat(&parts, ty)
    }

    /// The value of each part of an f-string.
    fn interpolated<'e>(&mut self, elements: impl Iterator<Item = &'e InterpolatedStringElement>) -> Vec<ExprId> {
        let read = |element: &InterpolatedStringElement| match element {
            InterpolatedStringElement::Literal(literal) => self.string(&literal.value),
            InterpolatedStringElement::Interpolation(field) => self.nested(start(field), |walker| {
                walker.interpolated(
                    field.format_spec.iter().flat_map(|spec| spec.elements.iter()).collect::<Vec<_>>().into_iter(),
                );
                walker.expression(&field.expression)
            }),
        };
        elements.map(read).collect()
    }
}
