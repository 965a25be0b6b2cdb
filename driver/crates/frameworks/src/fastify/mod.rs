//! Fastify: routes, hooks, and plugins with their prefixes. A plugin's router is its first parameter.

mod autoload;

use crate::javascript::handlers::handlers;
use crate::javascript::routers::{Routing, is_route_on_parameter, paths, routers, takers};
use crate::javascript::{FAMILY, among, calls_named, elements, export, is_any, is_from, option, split_member};
use crate::shared::routers::path_text;
use crate::shared::url_syntax::from_colons;
use graphify_facts::{Handover, Kind, Name};
use graphify_resolve::{Ask, Call, CallSite, Decl, Edges, Evaluator, Framework, Path, Source, Term, Ty, Unit};

pub struct Fastify;

const METHODS: &[&str] = &["get", "post", "put", "patch", "delete", "head", "options", "all"];
const SET_UP: &[&str] = &["route", "register", "addHook"];
const INSTANCES: &[&str] = &["fastify", "fastify.fastify", "fastify.FastifyInstance"];
const INSTANCE: Name = Name::fixed("FastifyInstance");
/// What the type providers put after the name of a plugin's type.
const PROVIDERS: &[&str] = &["", "Typebox", "Zod", "JsonSchemaToTs"];
/// The hooks that run for a request.
const HOOKS: &[&str] =
    &["onRequest", "preParsing", "preValidation", "preHandler", "preSerialization", "onSend", "onResponse"];

impl Framework for Fastify {
    fn family(&self) -> &'static str {
        FAMILY
    }

    fn packages(&self) -> &'static [&'static str] {
        &["fastify", "fastify-plugin", "@fastify/autoload"]
    }

    fn file<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, out: &mut Edges) {
        let (mut routing, mut has_routes) = (Routing::new(out), false);
        for site in ev.calls_in(unit.root()) {
            let (Some(app), Some(name)) = (site.receiver(), site.named(METHODS).or(site.named(SET_UP))) else {
                continue;
            };
            ev.next_site();
            if !is_instance(ev, app) && !is_set_up_on_parameter(ev, site, app, name) {
                continue;
            }
            has_routes = true;
            let on = routers(ev, app);
            match name {
                "register" => register(ev, site, &on, &mut routing),
                "addHook" => add_hook(ev, site, &on, &mut routing),
                _ => add_route(ev, site, &on, name, &mut routing),
            };
        }
        if has_routes {
            autoload::mount(ev, unit, &mut routing);
        }
    }

    fn passes_on<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Term<'a>> {
        let is_typing = call.named(&["withTypeProvider"]).is_some();
        let is_chained = call.named(METHODS).or(call.named(SET_UP)).or(call.named(&["decorate"])).is_some();
        call.receiver().filter(|&app| is_typing || (is_chained && is_instance(ev, app)))
    }

    /// `app.users` is what `app.decorate("users", repository)` was given, or what is assigned to it.
    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        matches!(of, Ty::External(INSTANCE, _)).then_some(())?;
        let is_named = |call: &Call<'a>| call.arg(0).is_some_and(|name| ev.value_of(name) == Ty::Literal(ask.name));
        let decorations = calls_named(ev, ask.unit, "decorate").into_iter().filter(is_named);
        let is_ours = |target: Term<'a>| split_member(target).is_some_and(|(app, _)| ev.value_of(app) == of);
        let assigned =
            ev.flows(ask.unit, Handover::Assign, ask.name).into_iter().filter(|&(target, _)| is_ours(target));
        let values = decorations.filter_map(|call| call.arg(1)).chain(assigned.map(|(it, flow)| it.with(flow.value)));
        let added = ev.union(values.map(|value| ev.value_of(value)));
        added.is_known().then(|| ev.deduce()).map(|()| added)
    }

    fn result<'a>(&self, ev: &Evaluator<'a>, _callee: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
        let name = call.named(&["fastify", "Fastify", "withTypeProvider"])?;
        let app = if name == "withTypeProvider" { call.receiver()? } else { call.callee };
        is_instance(ev, app).then_some(Ty::External(INSTANCE, &[]))
    }

    fn param<'a>(&self, ev: &Evaluator<'a>, function: Decl<'a>, index: usize) -> Option<Ty<'a>> {
        let is_loaded = || {
            function.params().first().is_some_and(|first| among(first.name, &["fastify", "app", "server"]).is_some())
                && export(function.unit.root(), "default").is_some_and(|it| ev.definitions(it).contains(&function))
        };
        (index == 0 && (is_plugin(ev, function) || is_loaded())).then_some(Ty::External(INSTANCE, &[]))
    }
}

/// An application, or the parameter of a plugin.
fn is_instance<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> bool {
    is_any(ev, term, INSTANCES) || takers(ev, term).into_iter().any(|function| is_plugin(ev, function))
}

/// Whether `function` is given as a plugin, or declared as one: `const users: FastifyPluginAsync = async (app) => ...`.
fn is_plugin<'a>(ev: &Evaluator<'a>, function: Decl<'a>) -> bool {
    match function.passed_to() {
        Some(call) if call.named(&["register"]).is_some() => {
            call.receiver().is_some_and(|app| ev.deeper(|| is_instance(ev, app)) == Some(true))
        }
        Some(call) => call.receiver().is_none() && is_from(ev, call.callee, &["fastify-plugin"]),
        None => {
            let written = Term::new(function.unit, function.def().context);
            written.name().is_some() && ev.paths(written).into_iter().any(is_plugin_type)
        }
    }
}

fn is_plugin_type(path: Path<'_>) -> bool {
    let is_named = |start: &str| PROVIDERS.iter().any(|end| path.name == Name::of(&format!("{start}{end}")));
    ["FastifyPlugin", "FastifyPluginAsync", "FastifyPluginCallback"].into_iter().any(is_named)
}

/// In plain JavaScript nothing names the type of `app` in `export default async function (app) { ... }`.
fn is_set_up_on_parameter<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, app: Term<'a>, name: &str) -> bool {
    match name {
        _ if takers(ev, app).is_empty() => false,
        "route" => option(ev, site.call, 0, "handler").is_some() && option(ev, site.call, 0, "method").is_some(),
        "register" | "addHook" => ev.paths(app).is_empty(),
        _ => is_route_on_parameter(ev, site),
    }
}

/// `app.get("/users", { preHandler }, list)` and `app.route({ method, url, handler })`.
fn add_route<'a>(
    ev: &Evaluator<'a>,
    site: CallSite<'a>,
    on: &[Name],
    name: &str,
    routing: &mut Routing<'_, 'a>,
) -> Option<()> {
    let setting = |key: &str| option(ev, site.call, usize::from(name != "route"), key);
    let (verbs, path) = match name {
        "route" => (ev.text_list(setting("method")?), setting("url").or_else(|| setting("path"))?),
        verb => (vec![verb.to_owned()], site.arg(0)?),
    };
    let handler = setting("handler").or_else(|| site.positional().skip(1).last())?;
    let hooks = HOOKS.iter().filter_map(|hook| setting(hook)).flat_map(|hooks| elements(ev, hooks));
    let run: Vec<_> = [handler].into_iter().chain(hooks).flat_map(|function| handlers(ev, function)).collect();
    verbs.iter().for_each(|verb| routing.route(site, on, verb, &paths(ev, path), &run));
    Some(())
}

fn add_hook<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, on: &[Name], routing: &mut Routing<'_, 'a>) -> Option<()> {
    among(Name::of(&ev.text(site.arg(0)?)?), HOOKS)?;
    routing.add_middleware(on, "", &handlers(ev, site.arg(1)?));
    Some(())
}

/// `app.register(users, { prefix: "/users" })`
fn register<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, on: &[Name], routing: &mut Routing<'_, 'a>) -> Option<()> {
    let prefix = from_colons(&path_text(ev, option(ev, site.call, 1, "prefix")));
    mount_plugin(ev, site.owner, on, &prefix, site.arg(0)?, routing);
    Some(())
}

/// A plugin is a function, a module that exports one, or the promise of such a module.
fn mount_plugin<'a>(
    ev: &Evaluator<'a>,
    owner: Decl<'a>,
    on: &[Name],
    prefix: &str,
    plugin: Term<'a>,
    routing: &mut Routing<'_, 'a>,
) {
    let mut inner = Vec::new();
    for source in elements(ev, plugin).into_iter().flat_map(|plugin| ev.sources(plugin)) {
        match *source {
            Source::Def(module, _) if module.kind() == Kind::File => {
                inner.extend(export(module, "default").map(|plugin| (prefix, plugin)));
            }
            Source::Def(function, _) => {
                routing.mount(owner, on, prefix, ev.identity(Source::Param(function, 0)).as_slice());
            }
            // `fastify-plugin` makes a plugin share its parent's context, so its own prefix does not count.
            Source::Call(made) if is_from(ev, made.callee, &["fastify-plugin"]) => {
                inner.extend(made.arg(0).map(|plugin| ("", plugin)));
            }
            _ => {}
        }
    }
    for (prefix, plugin) in inner {
        ev.deeper(|| mount_plugin(ev, owner, on, prefix, plugin, routing));
    }
}
