//! Actix Web: route attributes, and the scopes, resources and configurations that they are served in.

use crate::rust_clients::{chains, methods};
use crate::shared::routers::path_text;
use crate::shared::url_syntax::{VERBS, from_braces};
use graphify_facts::Name;
use graphify_resolve::{
    ANY_METHOD, Call, CallSite, Decl, Edges, Evaluator, Framework, HOLE, Mount, Port, Route, Source, Term,
};

pub struct Actix;

/// What is added to a scope or a resource lies inside it, below its path.
const INSIDE: Name = Name::fixed("<inside>");

impl Framework for Actix {
    fn family(&self) -> &'static str {
        "rust"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["actix_web"]
    }

    /// `#[get("/users/{id}")]`, `#[route("/users", method = "GET", method = "HEAD")]`. The function is its own router.
    fn definition<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, out: &mut Edges) {
        for attribute in decl.decorators() {
            let Some(name) = attribute.named(VERBS).or(attribute.named(&["route"])) else { continue };
            let Some(router) = function_identity(ev, decl).filter(|_| is_actix(ev, attribute)) else { continue };
            let listed = attribute.args.values.iter().filter(|arg| arg.label == Name::fixed("method"));
            let listed = listed.filter_map(|arg| ev.text(attribute.term.with(arg.value)));
            for verb in listed.chain((name != "route").then(|| name.to_owned())) {
                let route = Route::new(router, &verb, path(ev, attribute.arg(0)), decl, decl.def().line);
                out.port(Port::Route(route.handled_by([decl])));
            }
        }
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        let name = site.named(&["scope", "resource", "service", "configure", "route", "to"]).or(site.named(VERBS));
        let (Some(name), Some(first)) = (name, site.arg(0)) else { return };
        if !is_actix(ev, site.call) {
            return;
        }
        match (name, site.arg(1)) {
            ("scope" | "resource", _) => {
                let Some(outside) = ev.identity(Source::Call(site.call)) else { return };
                for prefix in
                    ev.items(first).into_iter().map(|(_, it)| it).chain(ev.items(first).is_empty().then_some(first))
                {
                    out.port(Port::Mount(Mount::new(
                        outside,
                        outside.child(INSIDE),
                        path(ev, Some(prefix)),
                        site.owner,
                    )));
                }
            }
            ("service", _) => mount(ev, site, services(ev, first), out),
            ("configure", _) => {
                let parameters = ev.definitions(first).into_iter().filter_map(|it| ev.identity(Source::Param(it, 0)));
                mount(ev, site, parameters.map(|parameter| parameter.child(INSIDE)).collect(), out);
            }
            ("route", Some(route)) => add_route(ev, site, path(ev, Some(first)), route, out),
            ("route", None) => add_route(ev, site, String::new(), first, out),
            // `resource("/users").get(list)`. In `web::get().to(list)` no resource starts the chain.
            _ => {
                let verb = if name == "to" { ANY_METHOD } else { name };
                let is_resource = |call: Call<'a>| call.named(&["resource"]).is_some();
                if site.receiver().is_some_and(|it| chains::links(ev, it).into_iter().any(is_resource)) {
                    emit(ev, site, &[verb.to_owned()], "", first, out);
                }
            }
        }
    }
}

fn is_actix<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> bool {
    ev.is_within(call.callee, "actix_web")
}

/// `/users/{id}`, `/users/{id:\d+}`, and `/files/{path}*` or `/files/{path:.*}`.
fn path<'a>(ev: &Evaluator<'a>, written: Option<Term<'a>>) -> String {
    from_braces(&path_text(ev, written).replace("}*", ":.*}").replace(r"\\", r"\"))
}

fn function_identity<'a>(ev: &Evaluator<'a>, function: Decl<'a>) -> Option<Name> {
    ev.identity(Source::Def(function, function.initialiser()))
}

fn starts<'a>(ev: &Evaluator<'a>, value: Term<'a>) -> Vec<Name> {
    chains::starts(ev, value, |call| call.named(&["new", "scope", "resource"]).is_some() && is_actix(ev, call))
}

/// The routers that a call adds to.
fn receivers<'a>(ev: &Evaluator<'a>, site: CallSite<'a>) -> Vec<Name> {
    site.receiver().into_iter().flat_map(|receiver| starts(ev, receiver)).map(|it| it.child(INSIDE)).collect()
}

/// A function with a route attribute, a scope, a resource, or a tuple of them.
fn services<'a>(ev: &Evaluator<'a>, service: Term<'a>) -> Vec<Name> {
    let each = ev.items(service).into_iter().map(|(_, item)| item).chain([service]);
    let identities = |one: Term<'a>| {
        let functions = ev.definitions(one).into_iter().filter_map(|function| function_identity(ev, function));
        functions.chain(starts(ev, one))
    };
    each.flat_map(identities).collect()
}

fn mount<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, children: Vec<Name>, out: &mut Edges) {
    for parent in receivers(ev, site) {
        children.iter().for_each(|&child| out.port(Port::Mount(Mount::new(parent, child, String::new(), site.owner))));
    }
}

/// `route` is `web::get().to(list)`, `web::method(Method::GET).to(list)` or `web::to(list)`.
fn add_route<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, path: String, route: Term<'a>, out: &mut Edges) {
    let links = chains::links(ev, route);
    let Some(handler) = links.iter().find_map(|link| link.named(&["to"]).and(link.arg(0))) else { return };
    let verbs = links.iter().find_map(|link| match link.named(VERBS) {
        Some(verb) => Some(vec![verb.to_owned()]),
        None => link.named(&["method"]).map(|_| methods(ev, link.arg(0))),
    });
    let verbs = verbs.filter(|verbs| !verbs[0].contains(HOLE)).unwrap_or_else(|| vec![ANY_METHOD.to_owned()]);
    emit(ev, site, &verbs, &path, handler, out);
}

fn emit<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, verbs: &[String], path: &str, handler: Term<'a>, out: &mut Edges) {
    let handlers = ev.handlers(handler);
    for (router, verb) in
        receivers(ev, site).into_iter().flat_map(|router| verbs.iter().map(move |verb| (router, verb)))
    {
        let route = Route::new(router, verb, path.to_owned(), site.owner, site.line);
        out.port(Port::Route(route.handled_by(handlers.iter().copied())));
    }
}
