//! Sends, with their arguments and blocks.

use super::directives::{arguments, is_constant, literal};
use super::vocabulary::{BARE, BLOCK, CONSTANT, INSTANCE, Operation, SINGLETON, YIELDS};
use super::walker::{Context, Walker};
use super::{rails, specs};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, DefId, Entry, Expr, ExprId, Head, Kind, Name, Reach};

impl Walker<'_> {
    /// A name alone: a local, or else a send to `self`.
    pub fn identifier(&mut self, node: Node<'_>) -> ExprId {
        match node.text() {
            name if self.is_local(name) => return self.b.name(name, INSTANCE),
            "module_function" => self.context.after_module_function = true,
            "private" | "public" | "protected" => self.context.after_module_function = false,
            name => {
                self.has_left |= matches!(name, "raise" | "fail");
                let callee = self.b.member(self.context.this, name, BARE);
                return self.b.call(callee, &[], node.start());
            }
        }
        ExprId::UNKNOWN
    }

    pub fn send(&mut self, call: Node<'_>) -> ExprId {
        let (receiver, method) = (call.field("receiver"), call.field("method"));
        let (mut name, mut at) = method.map_or(("call", call.start()), |method| (method.text(), method.start()));
        if self.directive(call, name) {
            return ExprId::UNKNOWN;
        }
        if let Some(class) = self.made_class(call, "", |kind| Head::anonymous(kind, at)) {
            return class;
        }
        let of = match receiver {
            Some(class) if name == "new" && is_constant(class) => self.constant(class, CONSTANT),
            Some(receiver) => self.expression(receiver),
            None => self.context.this,
        };
        let space = if receiver.is_some() { INSTANCE } else { BARE };
        let named = arguments(call).next().and_then(|first| Some((literal(first)?, first.start())));
        let mut skipped = 0;
        match (name, named) {
            ("send" | "__send__" | "public_send", Some(sent)) if is_symbol_first(call) => {
                ((name, at), skipped) = (sent, 1)
            }
            ("method", Some((taken, at))) => {
                let method = self.b.member(of, taken, space);
                self.b.reference(method, at);
            }
            _ => {}
        }
        let is_super = method.is_some_and(|method| method.kind() == "super") && receiver.is_none();
        let callee = if is_super { self.overridden() } else { self.b.member(of, name, space) };
        let mut args = self.arguments(arguments(call).skip(skipped), callee);
        if receiver.is_none() && matches!(name, "raise" | "fail") {
            // `raise Error` makes the error.
            if let Some(class) = arguments(call).next().filter(|&class| is_constant(class)) {
                let named = self.constant(class, CONSTANT);
                let new = self.b.member(named, "exception", INSTANCE);
                self.b.call(new, args.get(1..).unwrap_or_default(), class.start());
            }
            self.b.call(callee, &args, at);
            self.has_left = true;
            return ExprId::NOTHING;
        }
        if let (Some(receiver), "push" | "append" | "unshift" | "add", [first, ..]) = (receiver, name, &args[..]) {
            self.fill(receiver, "Array", &[first.value]);
        }
        if let Some(block) = call.field("block") {
            let source: Vec<_> = std::iter::once(callee).chain(args.first().map(|arg| arg.value)).collect();
            let this = if matches!(name, "instance_eval" | "instance_exec") { of } else { self.context.this };
            let in_class_body =
                receiver.is_none() && self.context.holder != DefId::FILE && self.context.method.is_none();
            let value = match in_class_body && (specs::is_example(name) || rails::is_callback(name)) {
                true => self.instance_block(block),
                false => self.within(Context { this, ..self.context }, |walker| walker.block(block, Some(&source))),
            };
            args.push(Arg { label: BLOCK, value });
        }
        let result = self.b.call(callee, &args, at);
        // Whatever the receiver is, a conversion gives the class that it is named for.
        let converted = match name {
            "to_s" | "to_str" | "inspect" => self.b.builtin("String", &[]),
            "to_sym" => self.b.builtin("Symbol", &[]),
            "to_i" => self.b.builtin("Integer", &[]),
            "to_f" => self.b.builtin("Float", &[]),
            _ => return result,
        };
        self.b.or(result, converted)
    }

    fn arguments<'t>(&mut self, nodes: impl Iterator<Item = Node<'t>>, callee: ExprId) -> Vec<Arg> {
        let mut args = Vec::new();
        for node in nodes {
            let symbol = node.first().filter(|_| node.kind() == "block_argument").and_then(literal);
            args.push(match symbol {
                Some(name) => {
                    let element = self.b.op(Operation::BlockParam, &[callee]);
                    let method = self.b.member(element, name, INSTANCE);
                    Arg { label: BLOCK, value: self.b.call(method, &[], node.start()) }
                }
                None => Arg { label: label(node), value: self.expression(node) },
            });
        }
        args
    }

    /// The method that `super` runs.
    pub fn overridden(&mut self) -> ExprId {
        let Some((name, side)) = self.context.method.filter(|_| self.context.holder != DefId::FILE) else {
            return ExprId::UNKNOWN;
        };
        let rest = self.b.intern(Expr::Super(self.context.holder));
        let of = if side == SINGLETON { self.b.type_of(rest) } else { rest };
        self.b.intern(Expr::Member { of, name, space: INSTANCE })
    }

    /// An operator, an index or an assignment to an attribute. On a value of which nothing is known it is no site.
    pub fn operator(&mut self, of: ExprId, name: &str, args: &[ExprId], at: u32) -> ExprId {
        if !of.is_known() {
            return of;
        }
        let callee = self.b.member(of, name, INSTANCE);
        self.b.call(callee, &args.iter().copied().map(Arg::from).collect::<Vec<_>>(), at)
    }

    /// Reads a block and gives its result. `source` is the callee that yields to it, and its first argument.
    pub fn block(&mut self, block: Node<'_>, source: Option<&[ExprId]>) -> ExprId {
        let body = block.field("body");
        let body = if block.kind() == "lambda" { body.and_then(|body| body.field("body")) } else { body };
        let walk = |walker: &mut Self| {
            let parameters = || block.field("parameters").into_iter().flat_map(Node::children);
            let is_single = parameters().filter(|parameter| parameter.role() != "locals").count() < 2;
            let op = if is_single { Operation::BlockParam } else { Operation::BlockParams };
            let given = source.map_or(ExprId::UNKNOWN, |source| walker.b.op(op, source));
            if block.field("parameters").is_none() && source.is_some() {
                walker.b.declare("_1", given);
                walker.b.declare("_2", ExprId::UNKNOWN);
                // In a spec, `it` with arguments is still a send.
                if !walker.is_local("it") || walker.context.in_block {
                    walker.b.declare("it", given);
                }
            }
            for (index, parameter) in parameters().enumerate() {
                walker.optional(parameter.field("value"));
                let value = match parameter.role() {
                    "locals" => ExprId::NOTHING,
                    _ if is_single => given,
                    _ => walker.b.item(given, index),
                };
                walker.parameter(parameter, value);
            }
            walker.context.in_block = true;
            walker.optional(body)
        };
        self.within(self.context, |walker| walker.maybe(|walker| walker.in_block(walk)))
    }

    /// Reads a block in the body of a class, which a framework runs as it would a method of the instances.
    pub fn instance_block(&mut self, block: Node<'_>) -> ExprId {
        let context =
            Context { this: self.receiver_on(INSTANCE), method: Some((Name::NONE, INSTANCE)), ..self.context };
        self.within(context, |walker| walker.block(block, None))
    }

    pub fn yielded(&mut self, node: Node<'_>) -> ExprId {
        let values: Vec<_> = node.children().flat_map(Node::children).map(|value| self.expression(value)).collect();
        if let Some(scope) = self.b.enclosing(Kind::is_callable).filter(|_| !values.is_empty()) {
            let values = self.b.tuple(&values);
            self.b.bind(Entry { scope, reach: Reach::Inside, ..self.b.entry(YIELDS, INSTANCE, values) });
        }
        ExprId::UNKNOWN
    }
}

/// A socket's `send` takes a string, so only a symbol is taken for a method's name.
fn is_symbol_first(call: Node<'_>) -> bool {
    arguments(call).next().is_some_and(|first| first.kind() == "simple_symbol")
}

/// `table` for `table: 1` and `:table => 1`. A key that is no symbol, like a splat, may fill any parameter.
fn label(argument: Node<'_>) -> Name {
    match (argument.kind(), argument.field("key")) {
        ("pair", Some(key)) if matches!(key.kind(), "hash_key_symbol" | "simple_symbol") => {
            Name::of(key.text().trim_start_matches(':'))
        }
        ("pair" | "splat_argument" | "hash_splat_argument" | "forward_argument", _) => Name::SPREAD,
        ("block_argument", _) => BLOCK,
        _ => Name::NONE,
    }
}
