//! The groups of RSpec and Minitest. Each is a class without a name, which inherits from the group around it.

use super::directives::{arguments, is_constant, literal};
use super::vocabulary::{CONSTANT, INSTANCE, SUPERCLASS};
use super::walker::{Context, Walker};
use crate::shared::syntax::Node;
use graphify_facts::{DefId, Expr, ExprId, Flags, Head, Kind, Name};

impl Walker<'_> {
    /// Reads `call` if it makes a group or a value of one, and says whether it does.
    pub fn spec_directive(&mut self, call: Node<'_>, name: &str) -> bool {
        let in_spec = self.b.facts().def(DefId::FILE).flags.has(Flags::TEST) && self.context.method.is_none();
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

    fn group(&mut self, call: Node<'_>, block: Node<'_>) {
        arguments(call).for_each(|argument| _ = self.expression(argument));
        let described =
            arguments(call).next().filter(|&first| is_constant(first)).map(|it| self.constant(it, CONSTANT));
        let base = match self.b.facts().def(self.context.holder).kind {
            Kind::Class => self.b.intern(Expr::This(self.context.holder)),
            _ => self.b.builtin("ExampleGroup", &[]),
        };
        self.class(Head::anonymous(Kind::Class, call.start()), "", None, |walker| {
            walker.add(SUPERCLASS, INSTANCE, base);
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

/// Whether a block that is given to this method of a class or group is a test, or prepares for one.
pub(super) fn is_example(name: &str) -> bool {
    matches!(name, "it" | "specify" | "example" | "scenario" | "test" | "should" | "setup" | "teardown")
        || matches!(name, "before" | "after" | "around")
}
