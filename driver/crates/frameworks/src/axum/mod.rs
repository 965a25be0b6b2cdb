//! axum: routers that are built by chains of calls, nested and merged.

use crate::rust_clients::{chains, methods};
use crate::shared::routers::path_text;
use crate::shared::url_syntax::{VERBS, from_braces, from_colons};
use graphify_facts::Name;
use graphify_resolve::{ANY_METHOD, Call, CallSite, Edges, Evaluator, Framework, HOLE, Mount, Port, Route, Term};

pub struct Axum;

impl Framework for Axum {
    fn family(&self) -> &'static str {
        "rust"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["axum"]
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        let name =
            site.named(&["route", "nest", "nest_service", "merge"]).filter(|_| ev.is_within(site.callee, "axum"));
        match name {
            Some("route") => add_routes(ev, site, out),
            Some("merge") => mount(ev, site, String::new(), site.arg(0), out),
            Some(_) => mount(ev, site, path(ev, site.arg(0)), site.arg(1), out),
            None => {}
        }
    }
}

/// Each router goes by the `Router::new()` that its chain starts with.
fn routers<'a>(ev: &Evaluator<'a>, router: Option<Term<'a>>) -> Vec<Name> {
    let is_start = |call: Call<'a>| call.named(&["new", "default"]).is_some() && ev.is_within(call.callee, "axum");
    router.map(|router| chains::starts(ev, router, is_start)).unwrap_or_default()
}

/// `/users/{id}` and `/files/{*path}`, or before version 0.8 `/users/:id` and `/files/*path`.
fn path<'a>(ev: &Evaluator<'a>, written: Option<Term<'a>>) -> String {
    match path_text(ev, written) {
        // A nested router's `/` is served at the prefix itself.
        root if root == "/" => String::new(),
        braces if braces.contains('{') => from_braces(&braces),
        colons => from_colons(&colons),
    }
}

/// `.route("/users", get(list).post(create))`
fn add_routes<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
    let (path, Some(method_router)) = (path(ev, site.arg(0)), site.arg(1)) else { return };
    let routers = routers(ev, site.receiver());
    for link in chains::links(ev, method_router) {
        let (verbs, handler) = match (link.named(VERBS), link.named(&["any", "on"])) {
            (Some(verb), _) => (vec![verb.to_owned()], link.arg(0)),
            (_, Some("on")) => (methods(ev, link.arg(0)), link.arg(1)),
            (_, Some(_)) => (vec![ANY_METHOD.to_owned()], link.arg(0)),
            _ => continue,
        };
        // `show.layer(auth)` is `show`.
        let layered = |handler: &Term<'a>| {
            Call::of(*handler).filter(|it| it.named(&["layer", "with_state"]).is_some())?.receiver()
        };
        let handlers = std::iter::successors(handler, layered).last().map(|it| ev.handlers(it)).unwrap_or_default();
        for (&router, verb) in routers.iter().flat_map(|router| verbs.iter().map(move |verb| (router, verb))) {
            let verb = if verb.contains(HOLE) { ANY_METHOD } else { verb };
            let route = Route::new(router, verb, path.clone(), site.owner, site.line);
            out.port(Port::Route(route.handled_by(handlers.iter().copied())));
        }
    }
}

fn mount<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, prefix: String, child: Option<Term<'a>>, out: &mut Edges) {
    let children = routers(ev, child);
    for parent in routers(ev, site.receiver()) {
        children.iter().for_each(|&child| out.port(Port::Mount(Mount::new(parent, child, prefix.clone(), site.owner))));
    }
}
