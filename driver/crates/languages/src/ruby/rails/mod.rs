//! What Rails defines, and what its methods give: the part of it that decides what a name means.
//!
//! `models` has associations, scopes and queries, `schema` the columns, `views` templates and helpers, and `fixtures`
//! the records of tests. Routes, requests and jobs are in the crate of frameworks.

mod fixtures;
mod models;
mod schema;
pub(super) mod views;

pub(super) use models::RELATION;

use super::directives::{arguments, literal, option, symbols};
use super::lookup::{Lookup, Place};
use super::vocabulary::{GETTER, INSTANCE, Operation, VARIABLE};
use super::walker::Walker;
use crate::shared::syntax::Node;
use graphify_facts::{Arg, DefId, ExprId, Name, Passing};
use graphify_resolve::{Ask, Ty};

/// The library's base of one of an application's classes.
#[derive(Clone, Copy, PartialEq)]
enum Base {
    Record,
    Mailer,
    Controller,
}

impl Base {
    /// The repo may have reopened `ActiveRecord` or its `Base`, which are then classes of its own.
    fn of(ancestor: Ty<'_>) -> Option<Self> {
        let is_base = |name| name == Name::fixed("Base") || name == Name::fixed("API");
        let outer = match (ancestor, ancestor.class()) {
            (Ty::External(name, &[Ty::External(outer, _)]), _) if is_base(name) => outer,
            (Ty::External(name, [outer]), _) if is_base(name) => outer.class()?.name(),
            (_, Some(class)) if is_base(class.name()) => class.parent()?.name(),
            _ => return None,
        };
        let bases = [
            (const { Name::fixed("ActiveRecord") }, Self::Record),
            (const { Name::fixed("ActionMailer") }, Self::Mailer),
            (const { Name::fixed("ActionController") }, Self::Controller),
        ];
        bases.into_iter().find(|&(name, _)| name == outer).map(|(_, base)| base)
    }
}

/// The package whose rules a constant switches on. An application requires none of its gems by name.
pub(super) fn package_of(constant: &str) -> Option<&'static str> {
    match constant {
        "Rails" | "ActiveRecord" | "ActiveJob" | "ActionMailer" | "ActionController" => Some("rails"),
        "Sidekiq" => Some("sidekiq"),
        _ => None,
    }
}

/// Whether the symbols and the block that a class gives to this method stand for code of its instances.
pub(super) fn is_callback(name: &str) -> bool {
    let time = name.trim_start_matches("prepend_").trim_start_matches("append_").trim_start_matches("skip_");
    matches!(name, "rescue_from" | "helper_method" | "layout")
        || (name.starts_with("validate") && name != "validates_each")
        || ["before_", "after_", "around_"].iter().any(|it| time.starts_with(it))
}

impl Walker<'_> {
    /// Adds what a send in the body of a class defines or names. Says whether all of `call` has been read.
    pub fn rails_directive(&mut self, call: Node<'_>, name: &str) -> bool {
        self.view_directive(call, name);
        if name == "delegate" {
            self.delegate(call);
        } else if is_callback(name) {
            let conditions = ["if", "unless", "with"].into_iter().filter_map(|key| option(call, key));
            let conditions =
                conditions.flat_map(|it| it.children().chain([it])).filter(|it| it.kind() == "simple_symbol");
            for (name, at) in symbols(call).chain(conditions.filter_map(|it| Some((literal(it)?, it.start())))) {
                let this = self.receiver_on(INSTANCE);
                let method = self.b.member(this, name, INSTANCE);
                self.b.reference(method, at);
            }
        }
        self.model_directive(call, name)
    }

    /// Adds what Rails does for a send that has been read, and gives its result.
    pub fn rails_send(&mut self, call: Node<'_>, name: &str, of: ExprId, args: &[Arg], result: ExprId) -> ExprId {
        match name {
            "render" | "render_to_string" | "partial!" => self.render(call, args),
            "perform_later" | "perform_now" | "perform_async" | "perform_inline" => self.enqueue(call, of, args),
            "perform_in" | "perform_at" => self.enqueue(call, of, args.get(1..).unwrap_or_default()),
            "factory" if call.field("block").is_none() && call.field("receiver").is_none() => _ = self.factory(call),
            "devise_for" => self.sessions(call),
            // `find_by_name(name)` is `find_by(name:)`.
            _ if name.starts_with("find_by_") && name != "find_by_sql" => {
                let finder = self.b.member(of, "find_by", INSTANCE);
                let record = self.b.invoke(finder, args);
                return self.b.or(record, result);
            }
            _ if name.ends_with("_path") || name.ends_with("_url") => _ = self.b.spell(name),
            _ => return self.test_record(call, name, args, result),
        }
        result
    }

    /// `SendJob.set(wait: 5).perform_later(story)` gives `story` to the job's `perform`.
    fn enqueue(&mut self, call: Node<'_>, of: ExprId, args: &[Arg]) {
        let configured = call.field("receiver").filter(|it| it.field("method").is_some_and(|it| it.text() == "set"));
        let job = match configured.and_then(|set| set.field("receiver")) {
            Some(class) => self.instance_of(class),
            None => self.b.instance(of, &[]),
        };
        let perform = self.b.member(job, "perform", INSTANCE);
        let run = self.b.invoke(perform, args);
        self.b.passes(run);
    }

    /// Whether the block of `call` declares routes. Its `self` then leads back to `call`, which gives them their scope.
    pub fn opens_routes(&self, call: Node<'_>, name: &str) -> bool {
        match call.field("receiver") {
            Some(routes) => matches!(name, "draw" | "append" | "prepend") && routes.text().ends_with("routes"),
            None => self.context.in_routes,
        }
    }

    /// The `self` of the lambdas that a class gives to `call`: `if: -> { draft? }`, `has_many :tags, -> { active }`.
    pub fn lambda_receiver(&mut self, call: Node<'_>, name: &str) -> Option<ExprId> {
        if self.context.holder == DefId::FILE || self.context.method.is_some() || call.field("receiver").is_some() {
            return None;
        }
        if is_callback(name) {
            return Some(self.receiver_on(INSTANCE));
        }
        let (association, _) = symbols(call).next().filter(|_| models::is_association(name))?;
        let this = self.receiver_on(INSTANCE);
        let model = self.associated(this, association);
        Some(self.b.op(Operation::Relation, &[model]))
    }

    fn delegate(&mut self, call: Node<'_>) {
        let Some(target) = option(call, "to").and_then(literal) else { return };
        let prefix = option(call, "prefix").filter(|it| it.kind() != "false").map(|it| literal(it).unwrap_or(target));
        for (name, at) in symbols(call) {
            let own = prefix.map_or_else(|| name.to_owned(), |prefix| format!("{prefix}_{name}"));
            self.forward(call, (&own, at), target, name);
        }
    }

    /// Defines the method `own`, which sends `name` to `target`: a variable, or what a method gives.
    pub fn forward(&mut self, call: Node<'_>, (own, at): (&str, u32), target: &str, name: &str) {
        let end = arguments(call).last().map_or(at, Node::end);
        self.method(own, at, call, end, |walker| {
            let this = walker.context.this;
            let target = match target.starts_with('@') {
                true => walker.b.member(this, target, VARIABLE),
                false => walker.operator(this, target, &[], at),
            };
            walker.b.param("", ExprId::UNKNOWN, Passing::Rest);
            walker.b.param("", ExprId::UNKNOWN, Passing::RestLabelled);
            let callee = walker.b.member(target, name, INSTANCE);
            walker.b.call(callee, &[Arg { label: Name::SPREAD, value: ExprId::UNKNOWN }], at)
        });
    }
}

impl<'a> Lookup<'_, 'a> {
    /// A method that Rails gives to a receiver whose own `places` lack it.
    pub fn added_by_rails(self, places: &[Place<'a>], receiver: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        let getter = |value| Ty::External(GETTER, self.ev.list(&[value]));
        let Some(base) = places.iter().find_map(|&(owner, _)| Base::of(owner)) else {
            return views::is_helper(receiver).then(|| self.helper(ask))?;
        };
        match (base, receiver) {
            (Base::Record, Ty::Type(_)) => None,
            (Base::Record, _) => self.column(places, ask.name),
            // `UserMailer.with(user:).welcome` runs the method of an instance.
            (Base::Mailer, Ty::Type(_)) if ask.name == Name::fixed("with") => Some(getter(receiver)),
            (Base::Mailer, Ty::Type(&mailer)) => {
                let is_own = |found: &Ty<'a>| matches!(found, Ty::Defs(_));
                let is_classes = super::library::is_universal(ask.name, true) || ask.name == Name::fixed("new");
                (!is_classes).then(|| self.method(Ty::Instance(mailer.class()?, &[]), ask).filter(is_own))?
            }
            (Base::Mailer, _) => None,
            (Base::Controller, _) if [Name::fixed("helpers"), Name::fixed("view_context")].contains(&ask.name) => {
                Some(getter(Ty::External(views::VIEW, &[])))
            }
            (Base::Controller, _) => self.session(ask),
        }
    }
}
