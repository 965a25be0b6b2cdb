//! NestJS: controllers with what guards them, providers, and the messages that its modules send each other.

mod application;
mod configuration;
mod controllers;
mod messages;

use crate::javascript::{FAMILY, among, is_from, providers};
use graphify_facts::{Kind, Name};
use graphify_resolve::{Call, CallSite, Decl, Edges, Evaluator, Framework, Term, Ty};

pub struct Nest;
pub use application::served_url;

const COMMON: &str = "@nestjs/common";
/// What Nest calls on any provider that has it, whether or not the class names the interface.
#[rustfmt::skip]
const HOOKS: &[&str] = &[
    "constructor", "onModuleInit", "onApplicationBootstrap", "onModuleDestroy", "beforeApplicationShutdown",
    "onApplicationShutdown", "configure", "canActivate", "intercept", "transform", "catch", "use", "afterInit",
    "handleConnection", "handleDisconnect",
];

impl Framework for Nest {
    fn family(&self) -> &'static str {
        FAMILY
    }

    fn packages(&self) -> &'static [&'static str] {
        &[COMMON]
    }

    fn definition<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, out: &mut Edges) {
        providers::link(ev, decl, COMMON, out);
        application::add_provided_guard(ev, decl, out);
        for (name, decorator) in decorators(ev, decl) {
            match among(name, &["Controller"]) {
                Some(_) => controllers::add_routes(ev, decl, decorator, out),
                None => messages::subscribe(ev, decl, name, decorator, out),
            }
        }
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        application::add_global_guards(ev, site, out);
        messages::send(ev, site, out);
    }

    fn passes_on<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Term<'a>> {
        // `app.get(ConfigService)` is a value of that library's class.
        let is_library = |&token: &Term<'a>| token.name().is_some() && is_from(ev, token, &["@nestjs"]);
        let asked = call.named(&["get"]).and(call.arg(0)).filter(is_library);
        asked.filter(|_| is_from(ev, call.callee, &["@nestjs"])).or_else(|| configuration::setting(ev, call))
    }

    fn calls_by_convention<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>) -> Option<bool> {
        among(decl.name(), HOOKS)?;
        (!decorators(ev, decl.parent()?).is_empty()).then_some(true)
    }

    /// `app.get(Users)` and `moduleRef.resolve(Users)` give a value of that class.
    fn result<'a>(&self, ev: &Evaluator<'a>, _callee: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
        call.named(&["get", "resolve"])?;
        let Ty::Type(&value) = ev.apart(|| call.arg(0).map(|it| ev.value_of(it)))? else { return None };
        let is_ours = is_from(ev, call.callee, &["@nestjs"]) && value.class()?.kind() == Kind::Class;
        is_ours.then(|| call.args.types.first().map_or(value, |&written| ev.value(call.term.unit, written)))
    }
}

/// Nest's decorators on `decl`, each by the name that its package gives it. One of the project's own, such as
/// `const Auth = () => applyDecorators(UseGuards(Jwt))`, stands for those that it applies.
fn decorators<'a>(ev: &Evaluator<'a>, decl: Decl<'a>) -> Vec<(Name, Call<'a>)> {
    let mut found = Vec::new();
    decl.decorators().for_each(|decorator| expand(ev, decorator.term, &mut found));
    found
}

fn expand<'a>(ev: &Evaluator<'a>, decorator: Term<'a>, found: &mut Vec<(Name, Call<'a>)>) {
    for made in ev.makers(decorator) {
        match ev.paths(made.callee).into_iter().find(|path| path.is_within("@nestjs")) {
            Some(path) if among(path.name, &["applyDecorators"]).is_some() => {
                made.positional().for_each(|applied| _ = ev.deeper(|| expand(ev, applied, found)));
            }
            path => found.extend(path.map(|path| (path.name, made))),
        }
    }
}
