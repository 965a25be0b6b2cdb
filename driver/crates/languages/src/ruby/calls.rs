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
            visibility @ ("private" | "public" | "protected") => {
                (self.context.after_module_function, self.context.is_private) = (false, visibility != "public");
            }
            name => {
                self.has_left |= matches!(name, "raise" | "fail");
                let callee = self.b.member(self.context.this, name, BARE);
                let result = self.b.call(callee, &[], node.start());
                return self.rails_send(node, name, self.context.this, &[], result);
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
            (_, Some(sent)) if sends_by_name(call, name) => ((name, at), skipped) = (sent, 1),
            ("method", Some((taken, at))) => {
                let method = self.b.member(of, taken, space);
                self.b.reference(method, at);
            }
            _ => {}
        }
        let is_super = method.is_some_and(|method| method.kind() == "super") && receiver.is_none();
        let callee = if is_super { self.overridden() } else { self.b.member(of, name, space) };
        let lambda_receiver = self.lambda_receiver(call, name);
        let outer = std::mem::replace(&mut self.context.lambda_receiver, lambda_receiver);
        let mut args: Vec<_> = arguments(call).skip(skipped).map(|node| self.argument(node, callee)).collect();
        self.context.lambda_receiver = outer;
        match (receiver, name, &args[..]) {
            (None, "raise" | "fail", _) => return self.raise(call, callee, &args, at),
            (Some(list), "push" | "append" | "unshift" | "add", [first, ..]) => {
                self.fill(list, of, "Array", &[first.value])
            }
            (Some(list), "concat", [more]) => {
                let element = self.b.element(more.value);
                self.fill(list, of, "Array", &[element]);
            }
            (Some(block), "call" | "yield", _) if self.is_block_parameter(block) => {
                let values = self.b.tuple(&args.iter().map(|arg| arg.value).collect::<Vec<_>>());
                self.yields(values);
            }
            _ => {}
        }
        if let Some(block) = call.field("block") {
            let value = self.given_block(call, name, block, (of, callee), &args);
            args.push(Arg { label: BLOCK, value });
        }
        let result = self.b.call(callee, &args, at);
        if is_super {
            self.pass_to_superclass(result);
        } else if name == "new" && receiver.is_some_and(|it| it.text() == "self.class") {
            self.b.passes_to(self.b.facts().def(self.context.holder).name, result);
        }
        self.pass_as_hash(callee, &args);
        // Whatever the receiver is, a conversion gives the class that it is named for.
        let converted = match name {
            "inspect" => return self.b.builtin("String", &[]),
            "to_s" | "to_str" => self.b.builtin("String", &[]),
            "to_sym" => self.b.builtin("Symbol", &[]),
            "to_i" => self.b.builtin("Integer", &[]),
            "to_f" => self.b.builtin("Float", &[]),
            "freeze" => result,
            "fetch" => return self.keyed(of, arguments(call).next(), result),
            _ => return self.rails_send(call, name, of, &args, result),
        };
        self.b.sourced(converted, of)
    }

    /// A method without keywords takes `new(path, site: site)` as a path and one hash.
    fn pass_as_hash(&mut self, callee: ExprId, args: &[Arg]) {
        let is_keyword = |arg: &&Arg| !matches!(arg.label, Name::NONE | Name::SPREAD | BLOCK);
        let keywords: Vec<_> = args.iter().filter(is_keyword).copied().collect();
        let is_object =
            |arg: &Arg| !matches!(self.b.expr(arg.value), Expr::Instance { .. } | Expr::Tuple(_) | Expr::Nothing);
        if keywords.iter().any(is_object) {
            let hash = self.b.builtin("Hash", &[ExprId::UNKNOWN, ExprId::UNKNOWN]);
            let hash = self.b.record(&keywords, hash);
            let packed: Vec<_> =
                args.iter().copied().filter(|arg| arg.label == Name::NONE).chain([hash.into()]).collect();
            let call = self.b.invoke(callee, &packed);
            self.b.passes(call);
        }
    }

    /// `raise Error` makes the error.
    fn raise(&mut self, call: Node<'_>, callee: ExprId, args: &[Arg], at: u32) -> ExprId {
        if let Some(class) = arguments(call).next().filter(|&class| is_constant(class)) {
            let named = self.constant(class, CONSTANT);
            let new = self.b.member(named, "exception", INSTANCE);
            self.b.call(new, args.get(1..).unwrap_or_default(), class.start());
        }
        self.b.call(callee, args, at);
        self.has_left = true;
        ExprId::NOTHING
    }

    /// Reads the block of a send, with the `self` that it runs on, and gives its result.
    fn given_block(
        &mut self,
        call: Node<'_>,
        name: &str,
        block: Node<'_>,
        (of, callee): (ExprId, ExprId),
        args: &[Arg],
    ) -> ExprId {
        let mut context = self.context;
        let is_bare = call.field("receiver").is_none();
        let in_class_body = is_bare && context.holder != DefId::FILE && context.method.is_none();
        match name {
            _ if in_class_body && (specs::is_example(name) || rails::is_callback(name)) => {
                return self.instance_block(block);
            }
            "instance_eval" | "instance_exec" => context.this = of,
            "factory" if is_bare => context.factory = self.factory(call),
            _ if self.opens_routes(call, name) => {
                let (object, scope) = (self.b.builtin("Object", &[]), self.b.invoke(callee, args));
                (context.this, context.in_routes) = (self.b.sourced(object, scope), true);
            }
            _ => {}
        }
        let source: Vec<_> = std::iter::once(callee).chain(args.first().map(|arg| arg.value)).collect();
        self.within(context, |walker| walker.block(block, Some(&source)))
    }

    fn argument(&mut self, node: Node<'_>, callee: ExprId) -> Arg {
        let value = match (node.kind(), node.first()) {
            ("block_argument", Some(symbol)) if let Some(name) = literal(symbol) => {
                let element = self.b.op(Operation::BlockParam, &[callee]);
                let method = self.b.member(element, name, INSTANCE);
                self.b.call(method, &[], node.start())
            }
            // `items.each(&block)` yields what `each` does.
            ("block_argument", block) if block.is_none_or(|block| self.is_block_parameter(block)) => {
                let values = self.b.op(Operation::Yielded, &[callee]);
                self.yields(values);
                ExprId::UNKNOWN
            }
            ("pair", _) => return self.keyword(node),
            _ => self.expression(node),
        };
        let label = match node.kind() {
            "splat_argument" | "hash_splat_argument" | "forward_argument" => Name::SPREAD,
            "block_argument" => BLOCK,
            _ => Name::NONE,
        };
        Arg { label, value }
    }

    /// `table: 1` and `:table => 1`. A key that is no symbol may fill any parameter, and is kept beside its value.
    fn keyword(&mut self, pair: Node<'_>) -> Arg {
        let (key, mut value) = self.pair(pair);
        if let Some(word) = pair.field("value").filter(|it| matches!(it.kind(), "true" | "false")) {
            value = self.b.string(word.text(), value);
        }
        match pair.field("key").filter(|key| key.kind() != "string").and_then(literal) {
            Some(label) => Arg { label: Name::of(label), value },
            None => {
                let hash = self.b.builtin("Hash", &[key, value]);
                Arg { label: Name::SPREAD, value: self.b.record(&[key.into(), value.into()], hash) }
            }
        }
    }

    fn is_block_parameter(&self, node: Node<'_>) -> bool {
        node.kind() == "identifier" && self.block_parameter == Some(Name::of(node.text()))
    }

    /// The calls of a constructor are found by the name of its class, so `super` in one goes by the superclass's.
    pub fn pass_to_superclass(&mut self, call: ExprId) {
        if let Some(superclass) = self.context.superclass.filter(|_| self.b.current_kind() == Kind::Constructor) {
            self.b.passes_to(superclass, call);
        }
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
                    _ if is_single => source.map_or(given, |source| walker.traced_element(source[0], given)),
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
        if !values.is_empty() {
            let values = self.b.tuple(&values);
            self.yields(values);
        }
        ExprId::UNKNOWN
    }

    /// Notes a tuple of values that the method being read gives to its block.
    fn yields(&mut self, values: ExprId) {
        if let Some(scope) = self.b.enclosing(Kind::is_callable) {
            self.b.bind(Entry { scope, reach: Reach::Inside, ..self.b.entry(YIELDS, INSTANCE, values) });
        }
    }

    /// In `%w[a b].each { |word| ... }` a trace finds the texts of `word`.
    fn traced_element(&mut self, callee: ExprId, given: ExprId) -> ExprId {
        match self.b.expr(callee) {
            Expr::Member { of, name, .. } if name == Name::fixed("each") => {
                let element = self.b.element(of);
                self.b.sourced(given, element)
            }
            _ => given,
        }
    }
}

/// Whether `call` runs the method that its first argument names. A socket's `send` takes a string, which names none.
fn sends_by_name(call: Node<'_>, name: &str) -> bool {
    match name {
        "send" => call.field("receiver").is_none() || arguments(call).next().is_some_and(|it| it.kind() != "string"),
        _ => matches!(name, "__send__" | "public_send" | "try" | "try!"),
    }
}
