//! The groups of RSpec and Minitest. Each is a class without a name, which inherits from the group around it.

use super::directives::{arguments, is_constant, literal, option};
use super::vocabulary::{CONSTANT, INCLUDES, INSTANCE, SUPERCLASS};
use super::walker::{Context, Walker};
use crate::shared::syntax::Node;
use graphify_facts::inflection::singular;
use graphify_facts::{DefId, Expr, ExprId, Flags, Head, Kind, Name};

impl Walker<'_> {
    /// Reads `call` if it makes a group or a value of one, and says whether it does.
    pub fn spec_directive(&mut self, call: Node<'_>, name: &str) -> bool {
        let in_spec = self.b.facts().def(DefId::FILE).flags.has(Flags::TEST) && self.context.method.is_none();
        if name == "include" && in_spec && call.field("receiver").is_some_and(|it| self.is_local(it.text())) {
            return self.configured_mixin(call);
        }
        let is_plain = call.field("receiver").is_none_or(|receiver| receiver.text().trim_start_matches(':') == "RSpec");
        let Some(block) = call.field("block").filter(|_| in_spec && is_plain) else { return false };
        match name.trim_end_matches('!') {
            "describe" | "context" | "feature" => self.group(call, block),
            verb @ ("let" | "subject") if self.context.holder != DefId::FILE => {
                let names = arguments(call).filter_map(literal).chain((verb == "subject").then_some(verb));
                let method = self.b.open(Head::anonymous(Kind::Function, call.start()));
                let value = self.instance_block(block);
                self.b.def_mut(method).inferred = value;
                let method = self.b.close();
                names.for_each(|name| self.add_method(Name::of(name), INSTANCE, method));
            }
            _ => return false,
        }
        true
    }

    /// `config.include Sessions, type: :request` in `RSpec.configure`
    fn configured_mixin(&mut self, call: Node<'_>) -> bool {
        let Some(module) = arguments(call).next().filter(|&module| is_constant(module)) else { return false };
        let groups = groups_of(option(call, "type").and_then(literal));
        let (module, ty) = (self.read_constant(module), self.b.builtin(&groups, &[]));
        let module = self.b.instance(module, &[]);
        let holder = self.b.open(Head::new(Kind::Extension, &groups, call.start(), call.span()));
        self.b.typed(ty);
        self.within(Context { holder, ..self.context }, |walker| walker.add(INCLUDES, INSTANCE, module));
        self.b.close();
        true
    }

    fn group(&mut self, call: Node<'_>, block: Node<'_>) {
        arguments(call).for_each(|argument| _ = self.expression(argument));
        let described =
            arguments(call).next().filter(|&first| is_constant(first)).map(|it| self.constant(it, CONSTANT));
        let is_inner = self.b.facts().def(self.context.holder).kind == Kind::Class;
        let base = match is_inner {
            true => self.b.intern(Expr::This(self.context.holder)),
            false => self.b.builtin(&groups_of(None), &[]),
        };
        // Without a type, a spec in `spec/requests` has the type `request`.
        let by_folder = || Some(singular(self.path.rsplit_once("spec/")?.1.split_once('/')?.0)).filter(|_| !is_inner);
        let kind = option(call, "type").and_then(literal).map(str::to_owned).or_else(by_folder);
        self.class(Head::anonymous(Kind::Class, call.start()), "", None, |walker| {
            walker.add(SUPERCLASS, INSTANCE, base);
            if let Some(kind) = &kind {
                let groups = walker.b.builtin(&groups_of(Some(kind)), &[]);
                walker.add(INCLUDES, INSTANCE, groups);
            }
            if let Some(module) = described.filter(|_| kind.as_deref() == Some("helper")) {
                let (module, view) = (walker.b.instance(module, &[]), walker.b.builtin("<view>", &[]));
                walker.add(INCLUDES, INSTANCE, module);
                walker.provide("helper", view, call.start());
            }
            // The blocks that a group is given nearly all run in its examples.
            walker.context = Context { this: walker.receiver_on(INSTANCE), ..walker.context };
            walker.block(block, None);
            if let Some(class) = described {
                let subject = walker.b.instance(class, &[]);
                walker.provide("described_class", class, call.start());
                walker.provide("subject", subject, call.start());
            }
        });
    }

    /// Gives the open group a method for `value`, unless it has its own.
    fn provide(&mut self, name: &str, value: ExprId, at: u32) {
        if !self.methods.contains_key(&(self.context.holder, Name::of(name), INSTANCE)) {
            self.b.open(Head::anonymous(Kind::Function, at));
            self.b.returned(value);
            let method = self.b.close();
            self.add_method(Name::of(name), INSTANCE, method);
        }
    }
}

/// The name of the library's class that stands for all groups, or for those of one type.
fn groups_of(kind: Option<&str>) -> String {
    ["ExampleGroup", kind.unwrap_or_default()].concat()
}

/// Whether a block that is given to this method of a class or group is a test, or prepares for one.
pub(super) fn is_example(name: &str) -> bool {
    matches!(name, "it" | "specify" | "example" | "scenario" | "test" | "should" | "setup" | "teardown")
        || matches!(name, "before" | "after" | "around")
}
