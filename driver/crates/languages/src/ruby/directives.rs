//! The sends that define things or load files, such as `include`, `attr_reader` and `require`.

use super::vocabulary::{
    ATTRIBUTE, CONSTANT, INCLUDES, INSTANCE, LENDS, MODULE, OWN_CONSTANT, PREPENDS, SINGLETON, VARIABLE,
};
use super::walker::{Context, Walker};
use crate::shared::syntax::Node;
use graphify_facts::{DefId, ExprId, Head, Kind, Name, Passing, Relation};

/// The text of a symbol, or of a string without interpolation.
pub(super) fn literal(node: Node<'_>) -> Option<&str> {
    match node.kind() {
        "simple_symbol" => node.text().strip_prefix(':'),
        "hash_key_symbol" => Some(node.text()),
        "string" | "delimited_symbol" | "bare_string" | "bare_symbol" if node.children().count() == 1 => {
            node.child("string_content").map(Node::text)
        }
        _ => None,
    }
}

pub(super) fn arguments(call: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    call.field("arguments").into_iter().flat_map(Node::children)
}

/// The value of a keyword argument.
pub(super) fn option<'t>(call: Node<'t>, name: &str) -> Option<Node<'t>> {
    arguments(call).find(|pair| pair.field("key").and_then(literal) == Some(name))?.field("value")
}

/// The arguments that are symbols, each with its place.
pub(super) fn symbols<'t>(call: Node<'t>) -> impl Iterator<Item = (&'t str, u32)> {
    let symbols = arguments(call).filter(|argument| argument.kind() == "simple_symbol");
    symbols.filter_map(|symbol| Some((literal(symbol)?, symbol.start())))
}

pub(super) fn is_constant(node: Node<'_>) -> bool {
    matches!(node.kind(), "constant" | "scope_resolution")
}

impl Walker<'_> {
    /// Reads `call` if it is a directive, and says whether it was.
    pub fn directive(&mut self, call: Node<'_>, name: &str) -> bool {
        let is_mixin = matches!(name, "include" | "prepend" | "extend") && arguments(call).all(is_constant);
        match call.field("receiver").filter(|receiver| receiver.kind() != "self") {
            _ if self.spec_directive(call, name) || self.table(call, name) => true,
            None => self.import(call, name) || (self.context.method.is_none() && self.definer(call, name)),
            Some(class) if is_constant(class) && is_mixin => self.reopened(class, |walker| walker.definer(call, name)),
            Some(class) if is_constant(class) && matches!(name, "class_eval" | "module_eval" | "class_exec") => {
                call.field("block").map(|block| self.reopened(class, |it| it.block(block, None))).is_some()
            }
            Some(base) if is_mixin && self.includer == Some(Name::of(base.text())) => {
                let how = if name == "extend" { LENDS } else { INCLUDES };
                arguments(call).for_each(|module| self.mix_in(how, INSTANCE, module));
                true
            }
            Some(_) => false,
        }
    }

    fn import(&mut self, call: Node<'_>, name: &str) -> bool {
        if !matches!(name, "require" | "require_relative" | "load" | "autoload") {
            return false;
        }
        let Some(path) = arguments(call).last().filter(|path| path.kind() == "string").and_then(literal) else {
            return false;
        };
        let module = self.b.module(&[if name == "require_relative" { "./" } else { "" }, path].concat());
        self.b.site(Relation::Imports, module, call.start());
        // A class may have a `load` of its own.
        name != "load"
    }

    fn definer(&mut self, call: Node<'_>, name: &str) -> bool {
        let (side, in_class) = (self.context.side, self.context.holder != DefId::FILE);
        let names = || arguments(call).filter_map(|node| Some((literal(node)?, node.start())));
        // A spec's `include(value)` is a matcher.
        let names_modules = || arguments(call).all(|module| is_constant(module) || module.kind() == "self");
        match name {
            "include" | "prepend" | "extend" if names_modules() || (in_class && !self.context.in_block) => {
                // Of several modules in one send, the first is searched first.
                for module in arguments(call).collect::<Vec<_>>().into_iter().rev() {
                    if module.text().trim_start_matches(':') == "ActiveSupport::Concern" {
                        let methods = self.b.member(self.context.this, "ClassMethods", OWN_CONSTANT);
                        let methods = self.b.instance(methods, &[]);
                        self.add(LENDS, INSTANCE, methods);
                    }
                    self.mixes_in_unknown |= name == "extend" && self.path.contains("models/");
                    let how = if name == "prepend" { PREPENDS } else { INCLUDES };
                    self.mix_in(how, if name == "extend" && in_class { SINGLETON } else { side }, module);
                }
            }
            _ if !in_class => return false,
            "attr" | "attr_reader" | "attr_writer" | "attr_accessor" => {
                let (reads, writes) = (name != "attr_writer", matches!(name, "attr_writer" | "attr_accessor"));
                names().for_each(|(name, at)| self.attribute(call, name, at, reads, writes));
            }
            "alias_method" if let [(new, _), (old, _)] = names().collect::<Vec<_>>()[..] => self.alias(new, side, old),
            "module_function" => {
                names().for_each(|(name, _)| self.alias(name, SINGLETON, name));
                let before = std::mem::replace(&mut self.context.after_module_function, true);
                arguments(call).for_each(|argument| _ = self.expression(argument));
                self.context.after_module_function = before || arguments(call).next().is_none();
            }
            "define_method" | "define_singleton_method" if let Some(block) = call.field("block") => {
                let context = Context { side: if name == "define_method" { side } else { SINGLETON }, ..self.context };
                self.within(context, |walker| match arguments(call).next().zip(names().next()) {
                    Some((first, (name, at))) => walker.method(name, at, call, first.end(), |it| it.block(block, None)),
                    None => {
                        arguments(call).for_each(|argument| _ = walker.expression(argument));
                        walker.context.this = walker.receiver_on(context.side);
                        walker.block(block, None)
                    }
                });
            }
            "def_delegators" | "def_instance_delegators" if let Some((target, _)) = names().next() => {
                names().skip(1).for_each(|(name, at)| self.forward(call, (name, at), target, name));
            }
            "def_delegator" | "def_instance_delegator"
                if let [(target, _), (name, at), ref own @ ..] = names().collect::<Vec<_>>()[..] =>
            {
                self.forward(call, own.first().copied().unwrap_or((name, at)), target, name);
            }
            "included" if let Some(block) = call.field("block") => {
                self.within(Context { is_included: true, ..self.context }, |walker| walker.block(block, None));
            }
            "class_methods" if let Some(block) = call.field("block") => {
                let head = Head::new(MODULE, "ClassMethods", call.start(), call.span());
                self.class(head.signature(call.start()..block.start()), "ClassMethods", None, |walker| {
                    walker.block(block, None);
                });
            }
            _ => return self.rails_directive(call, name),
        }
        true
    }

    fn attribute(&mut self, call: Node<'_>, name: &str, at: u32, reads: bool, writes: bool) {
        let variable = format!("@{name}");
        let mark = |walker: &mut Self| {
            let method = walker.b.current();
            walker.b.def_mut(method).flags |= ATTRIBUTE;
        };
        if reads {
            self.method(name, at, call, call.end(), |walker| {
                mark(walker);
                let value = walker.b.member(walker.context.this, &variable, VARIABLE);
                walker.b.reference(value, at);
                value
            });
        }
        if writes {
            self.method(&format!("{name}="), at, call, call.end(), |walker| {
                mark(walker);
                let value = walker.b.param("", ExprId::UNKNOWN, Passing::Required);
                walker.set_variable(&variable, at, value);
                let field = walker.b.member(walker.context.this, &variable, VARIABLE);
                walker.b.reference(field, at);
                value
            });
        }
    }

    /// The class or module that `call` makes, if it is `Class.new`, `Module.new`, `Struct.new` or `Data.define`.
    pub fn made_class<'h>(&mut self, call: Node<'_>, name: &str, head: impl Fn(Kind) -> Head<'h>) -> Option<ExprId> {
        let maker = call.field("receiver").filter(|&receiver| is_constant(receiver))?;
        let made = (maker.text().trim_start_matches(':'), call.field("method")?.text());
        let (kind, superclass) = match made {
            ("Class", "new") => (Kind::Class, arguments(call).next()),
            ("Module", "new") => (MODULE, None),
            ("Struct", "new") | ("Data", "define") => (Kind::Class, Some(maker)),
            _ => return None,
        };
        Some(self.class(head(kind), name, superclass, |walker| {
            for field in arguments(call).filter(|field| field.kind() == "simple_symbol") {
                let name = literal(field).unwrap_or_default();
                walker.attribute(field, name, field.start(), true, made.0 == "Struct");
            }
            if made.0 != "Class" && made.0 != "Module" {
                walker.record_constructor(call);
            }
            call.field("block").map(|block| walker.block(block, None));
        }))
    }

    /// The constructor that `Struct.new(:x, :y)` makes. It has no node, and only brings each argument to its field.
    fn record_constructor(&mut self, call: Node<'_>) {
        if call.field("block").is_some_and(|block| block.text().contains("def initialize")) {
            return;
        }
        self.b.open(Head::anonymous(Kind::Constructor, call.start()));
        let context = Context { this: self.receiver_on(INSTANCE), ..self.context };
        self.within(context, |walker| {
            for (name, at) in symbols(call) {
                let value = walker.b.param(name, ExprId::UNKNOWN, Passing::Optional);
                walker.set_variable(&format!("@{name}"), at, value);
            }
        });
        let constructor = self.b.close();
        self.add(Name::CONSTRUCTOR, INSTANCE, constructor);
    }

    /// A constant that is read, which makes a reference.
    pub fn read_constant(&mut self, node: Node<'_>) -> ExprId {
        let value = self.constant(node, CONSTANT);
        self.b.reference(value, node.start());
        value
    }
}
