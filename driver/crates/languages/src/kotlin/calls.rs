//! Chains of calls and members, their arguments, lambdas and callable references.

use super::exprs::is_binary;
use super::vocabulary::{CALLEE, Operation};
use super::walker::{Walker, word};
use crate::shared::jvm::flags::{IMPLICIT_IT, METHOD_REFERENCE};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Expr, ExprId, Head, Kind, Name, Passing};

fn is_call(suffix: Option<&Node<'_>>) -> bool {
    suffix.is_some_and(|suffix| suffix.kind() == "call_suffix")
}

impl Walker<'_> {
    /// An expression with its suffixes, and with those of `tail` after them.
    ///
    /// The grammar reads `a + f<T>()` as a call of `a + f`, so an operation hands its suffixes to its last operand.
    pub fn chain<'t>(&mut self, mut base: Node<'t>, tail: &[Node<'t>]) -> ExprId {
        let mut suffixes: Vec<_> = tail.iter().rev().copied().collect();
        while matches!(
            base.kind(),
            "call_expression" | "navigation_expression" | "indexing_expression" | "postfix_expression"
        ) {
            let Some(inner) = base.first() else { return ExprId::UNKNOWN };
            suffixes.extend(base.children().skip(1).last());
            base = inner;
        }
        suffixes.reverse();
        self.nested(base.start(), |walker| match base.kind() {
            _ if suffixes.is_empty() => walker.expr(base),
            _ if is_binary(base) => walker.binary(base, &suffixes),
            "prefix_expression" => walker.prefixed(base, &suffixes),
            "conjunction_expression" | "disjunction_expression" => {
                walker.operands(base, &suffixes);
                walker.b.builtin("Boolean", &[])
            }
            // `if (a) set(b)` is read as a call of an `if` that declares a setter.
            "if_expression" => walker.if_chain(base, &suffixes),
            "simple_identifier" | "getter" | "setter" if is_call(suffixes.first()) => {
                let value = walker.call(None, base, suffixes[0]);
                walker.suffixes(value, &suffixes[1..])
            }
            _ => {
                let value = walker.expr(base);
                walker.suffixes(value, &suffixes)
            }
        })
    }

    fn suffixes(&mut self, mut value: ExprId, suffixes: &[Node<'_>]) -> ExprId {
        let mut suffixes = suffixes.iter().peekable();
        while let Some(&suffix) = suffixes.next() {
            value = match (suffix.kind(), suffix.child("simple_identifier")) {
                ("navigation_suffix", _) if suffix.child("::").is_some() => {
                    self.callable_reference(Some(value), suffix)
                }
                ("navigation_suffix", Some(name)) => match suffixes.next_if(|next| is_call(Some(next))) {
                    Some(&call) => self.call(Some(value), name, call),
                    None => self.read(Some(value), name),
                },
                ("call_suffix", _) => {
                    let args = self.arguments(suffix, Name::NONE);
                    self.b.call(value, &args, suffix.start())
                }
                ("indexing_suffix", _) => {
                    let indices: Vec<_> = suffix.children().map(|index| self.operand(index).into()).collect();
                    self.operator(value, "get", &indices, suffix.start())
                }
                _ => value,
            };
        }
        value
    }

    fn call(&mut self, receiver: Option<ExprId>, name: Node<'_>, suffix: Node<'_>) -> ExprId {
        let text = word(name);
        let mut callee = self.look_up(receiver, text, CALLEE);
        if let Some(local) = self.local(text) {
            let takes_receiver =
                matches!(self.b.expr(local), Expr::Def(def) if !self.b.facts().def(def).bases.is_empty());
            if receiver.is_none() || takes_receiver {
                callee = self.b.op(Operation::Invoked, &[local, callee]);
            }
        }
        let (types, args) = (self.type_arguments(suffix), self.arguments(suffix, Name::of(text)));
        if !text.starts_with(char::is_uppercase) {
            let call = self.b.call_with(callee, &args, &types, name.start());
            if receiver.is_none() && matches!(text, "require" | "check") {
                self.assume_argument(suffix);
            }
            return call;
        }
        // Lambdas take their types from the first call that is made with them, so the trial call gets blanks.
        let awaits = |walker: &Self, arg: &Arg| match walker.b.expr(arg.value) {
            Expr::Def(def) if !walker.b.facts().def(def).context.is_known() => Some(def),
            _ => None,
        };
        let blanked =
            args.iter().map(|arg| Arg { value: awaits(self, arg).map_or(arg.value, |_| ExprId::UNKNOWN), ..*arg });
        let blanked: Vec<_> = blanked.collect();
        let only_lambda = args.first().filter(|_| args.len() == 1).and_then(|arg| awaits(self, arg));
        let trial = self.b.invoke(callee, &blanked);
        let chosen = self.b.op(Operation::Constructed, &[trial]);
        let call = self.b.call_with(chosen, &args, &types, name.start());
        if let Some(lambda) = only_lambda {
            // `Listener { ... }` makes a value of a functional interface.
            let types: Vec<_> = types.into_iter().map(Arg::from).collect();
            let (expected, interface) = (self.b.facts().def(lambda).context, self.b.instance(chosen, &types));
            self.b.def_mut(lambda).context = self.b.or(expected, interface);
        }
        call
    }

    /// The arguments directly inside `call`. Its lambdas go by the `label` of its callee.
    pub fn arguments(&mut self, call: Node<'_>, label: Name) -> Vec<Arg> {
        let mut args = Vec::new();
        for arg in call.child("value_arguments").into_iter().flat_map(Node::children) {
            let Some(node) = arg.children().last() else { continue };
            let value = if node.kind() == "lambda_literal" { self.lambda(node, label) } else { self.operand(node) };
            let label = match arg.child("=").and(arg.child("simple_identifier")) {
                Some(name) => self.b.spell(word(name)),
                None if arg.child("*").is_some() || node.kind() == "spread_expression" => Name::SPREAD,
                None => Name::NONE,
            };
            args.push(Arg { label, value });
        }
        if let Some(trailing) = call.child("annotated_lambda")
            && let Some(lambda) = trailing.child("lambda_literal")
        {
            let label = trailing.child("label").map_or(label, |own| Name::of(own.text().trim_end_matches('@')));
            args.push(Arg { label: Name::TRAILING, value: self.lambda(lambda, label) });
        }
        args
    }

    pub fn lambda(&mut self, node: Node<'_>, label: Name) -> ExprId {
        let head = Head::anonymous(Kind::Function, node.start()).flags(IMPLICIT_IT.when(node.child("->").is_none()));
        self.define(head, label, |walker, def| {
            if node.child("->").is_none() {
                let (scope, own) = (walker.here(), walker.b.intern(Expr::Param { def, index: 0 }));
                let outer = walker.local("it").unwrap_or(ExprId::NOTHING);
                let it = walker.b.op(Operation::It, &[scope, own, outer]);
                walker.b.declare("it", it);
            }
            let params = node.child("lambda_parameters").into_iter().flat_map(Node::children);
            for param in params.filter(|param| param.kind().ends_with("variable_declaration")) {
                let written = walker.type_in(param);
                let value = walker.b.param("", written, Passing::Required);
                walker.declare(param, value);
            }
            let earlier = walker.returns.len();
            let last = node.child("statements").map_or(ExprId::UNKNOWN, |body| walker.statements(body));
            let returned = walker.returns.extract_if(earlier.., |(to, _)| *to == label).map(|(_, value)| value);
            let values: Vec<_> = std::iter::once(last).chain(returned).collect();
            let value = walker.either(&values);
            walker.b.returned(value);
        })
    }

    /// `qualifier::name`, where `name` ends `node`.
    pub fn callable_reference(&mut self, qualifier: Option<ExprId>, node: Node<'_>) -> ExprId {
        let Some(name) = node.tokens().last() else { return ExprId::UNKNOWN };
        let receiver = qualifier.map(|qualifier| self.b.op(Operation::Unbound, &[qualifier]));
        if name.kind() == "class" {
            return self.b.builtin("KClass", receiver.as_slice());
        }
        let member = self.look_up(receiver, word(name), CALLEE);
        self.define(Head::anonymous(Kind::Function, node.start()).flags(METHOD_REFERENCE), Name::NONE, |walker, def| {
            let context = walker.b.intern(Expr::Context(def));
            let referenced = walker.b.op(Operation::Referenced, &[member, context]);
            walker.b.reference(referenced, name.start());
            let result = walker.b.op(Operation::Result, &[referenced]);
            walker.b.returned(result);
        })
    }
}
