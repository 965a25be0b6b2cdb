//! Vue's options API, in which `this` has the members of `methods`, `computed`, `data` and the mixins.

use super::components::rendering;
use super::functions::Callable;
use super::vocabulary::COMPONENT;
use super::walker::{Naming, Walker};
use graphify_facts::{DefId, ExprId, Kind, Name, Reach, Space};
use oxc_ast::ast::{Expression, ObjectExpression, ObjectProperty, ObjectPropertyKind};
use oxc_span::GetSpan;

impl Walker<'_, '_> {
    pub fn is_component(&self) -> bool {
        self.b.facts().def(DefId::FILE).flags.has(COMPONENT)
    }

    /// Finds a component's options in what a file exports: the object itself, or the argument of a wrapper.
    pub fn note_options(&mut self, exported: &Expression<'_>) {
        let mut is_component = self.is_component();
        let mut options = Some(exported.get_inner_expression());
        if let Some(Expression::CallExpression(call)) = options {
            is_component |= call.callee.is_specific_id("defineComponent");
            options = call.arguments.last().and_then(|argument| argument.as_expression());
        }
        self.vue_options = options.filter(|_| is_component).map(GetSpan::span);
    }

    /// The instance that `options` describe.
    pub fn options(&mut self, options: &ObjectExpression<'_>) -> ExprId {
        self.anonymous_object(options.span, |walker| {
            if walker.is_component() {
                let rendering = rendering(walker.b);
                walker.bind_member(Name::CALL, rendering, false, true);
            }
            for option in &options.properties {
                match option {
                    ObjectPropertyKind::ObjectProperty(option) => walker.option(option),
                    ObjectPropertyKind::SpreadProperty(spread) => _ = walker.expression(&spread.argument),
                }
            }
        })
    }

    fn option(&mut self, option: &ObjectProperty<'_>) {
        match (option.key.static_name().as_deref(), &option.value) {
            (Some("methods"), Expression::ObjectExpression(group)) => _ = self.properties(group),
            (Some("computed"), Expression::ObjectExpression(group)) => {
                self.group(group, Kind::Property, Reach::Outside)
            }
            // A watcher is named for what it watches.
            (Some("watch"), Expression::ObjectExpression(group)) => self.group(group, Kind::Method, Reach::Nowhere),
            (Some("extends"), base) => self.mixin(base),
            (Some("mixins"), Expression::ArrayExpression(mixins)) => {
                mixins.elements.iter().rev().filter_map(|it| it.as_expression()).for_each(|it| self.mixin(it));
            }
            (Some(name @ ("data" | "setup")), _) => {
                self.property(option);
                let mut entries = self.b.facts().entries.iter().rev();
                let own = (self.b.current(), Name::of(name));
                if let Some(function) = entries.find(|entry| (entry.scope, entry.name) == own).map(|it| it.value) {
                    let state = self.b.invoke(function, &[]);
                    self.b.bound(state);
                }
            }
            _ => _ = self.property(option),
        }
    }

    /// Takes in another component, or the `methods` of a plain object.
    fn mixin(&mut self, mixin: &Expression<'_>) {
        let mixin = self.expression(mixin);
        let methods = self.b.member(mixin, "methods", Space::VALUE);
        let base = self.b.or(methods, mixin);
        self.b.bound(base);
    }

    /// Reads a group of functions that run on the instance, alone or in an object such as `{ get, set }`.
    fn group(&mut self, group: &ObjectExpression<'_>, kind: Kind, reach: Reach) {
        for member in &group.properties {
            let member = match member {
                ObjectPropertyKind::ObjectProperty(member) => member,
                ObjectPropertyKind::SpreadProperty(spread) => {
                    self.expression(&spread.argument);
                    continue;
                }
            };
            match (self.key(&member.key), Callable::of(&member.value), &member.value) {
                (Some(name), Some(function), _) => {
                    let (naming, this) = (Naming::new(kind, name, member.key.span().start, member.span), self.b.this());
                    self.function(naming.reach(reach), function, this);
                }
                (.., Expression::ObjectExpression(parts)) => {
                    self.nested(parts.span, |walker| walker.group(parts, Kind::Method, Reach::Nowhere));
                }
                (.., value) => _ = self.expression(value),
            }
        }
    }
}
