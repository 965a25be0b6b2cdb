//! Express: routes on applications and routers, mounts, and the middleware before them.

mod tables;

use crate::javascript::handlers::handlers;
use crate::javascript::routers::{Routing, is_route_on_parameter, paths, routers};
use crate::javascript::{FAMILY, arguments, is_any, is_from};
use graphify_resolve::{Call, CallSite, Decl, Edges, Evaluator, Framework, HOLE, Term, Unit};

pub struct Express;

const METHODS: &[&str] = &["get", "post", "put", "patch", "delete", "head", "options", "all"];
#[rustfmt::skip]
const ROUTERS: &[&str] = &[
    "express", "express.Router", "express.Express", "express.Application", "express.IRouter", "express-promise-router",
    "express-serve-static-core.Express", "express-serve-static-core.Application", "express-serve-static-core.Router",
];

impl Framework for Express {
    fn family(&self) -> &'static str {
        FAMILY
    }

    fn packages(&self) -> &'static [&'static str] {
        &["express"]
    }

    /// Middleware runs for the routes that are added after it, so a file's calls are read in their order.
    fn file<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, out: &mut Edges) {
        let mut routing = Routing::new(out);
        for site in ev.calls_in(unit.root()) {
            let Some(receiver) = site.receiver() else { continue };
            if let Some(verb) = site.named(METHODS) {
                ev.next_site();
                add_route(ev, site, receiver, verb, &mut routing);
            } else if site.named(&["use"]).is_some() {
                ev.next_site();
                add_use(ev, site, receiver, &mut routing);
            }
        }
    }

    /// `app.use(a).get("/", b)` goes on with `app`.
    fn passes_on<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Term<'a>> {
        let is_chained = call.named(&["use", "set", "disable", "enable"]).is_some()
            || (call.named(METHODS).is_some() && call.arg(1).is_some());
        call.receiver().filter(|&receiver| is_chained && is_router(ev, receiver))
    }
}

fn is_router<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> bool {
    is_any(ev, term, ROUTERS)
}

/// `router.get("/users", check, list)`, and `router.route("/users").get(list).post(create)`.
fn add_route<'a>(
    ev: &Evaluator<'a>,
    site: CallSite<'a>,
    receiver: Term<'a>,
    verb: &str,
    routing: &mut Routing<'_, 'a>,
) -> Option<()> {
    // With one argument, `app.get("port")` reads a setting.
    let is_direct = site.args.values.len() > 1 && (is_router(ev, receiver) || is_route_on_parameter(ev, site));
    let declared = if is_direct { site.call } else { route_call(ev, receiver)? };
    let (on, path) = (routers(ev, declared.receiver()?), declared.arg(0)?);
    let functions = arguments(ev, site.call, usize::from(is_direct));
    let (&last, before) = functions.split_last()?;
    for (path, last) in tables::pairs(ev, path, last) {
        let run: Vec<_> = [last].iter().chain(before).flat_map(|&function| handlers(ev, function)).collect();
        routing.route(site, &on, verb, &paths(ev, path), &run);
    }
    Some(())
}

/// The `router.route(path)` that `term` goes on from.
fn route_call<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> Option<Call<'a>> {
    ev.makers(term).into_iter().find_map(|made| match made.named(METHODS) {
        Some(_) => ev.deeper(|| route_call(ev, made.receiver()?))?,
        None => made.named(&["route"]).and(made.receiver()).filter(|&router| is_router(ev, router)).map(|_| made),
    })
}

/// `app.use("/api", check, users)`
fn add_use<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, receiver: Term<'a>, routing: &mut Routing<'_, 'a>) {
    let is_ours = is_router(ev, receiver);
    if !is_ours && !site.positional().any(|arg| is_router(ev, arg)) {
        return;
    }
    let parents = routers(ev, receiver);
    if let (Some(prefix), Some(child), None) = (site.arg(0), site.arg(1), site.arg(2))
        && let Some(rows) = tables::rows(ev, prefix, child)
    {
        for (prefix, child) in rows {
            paths(ev, prefix).iter().for_each(|it| routing.mount(site.owner, &parents, it, &routers(ev, child)));
        }
        return;
    }
    let prefix = site.arg(0).filter(|&first| site.args.values.len() > 1 && is_path(ev, first));
    let prefixes = prefix.map_or_else(|| vec![String::new()], |prefix| paths(ev, prefix));
    for used in arguments(ev, site.call, usize::from(prefix.is_some())) {
        let children = if is_router(ev, used) { routers(ev, used) } else { Vec::new() };
        let middleware: Vec<Decl<'a>> = if children.is_empty() { handlers(ev, used) } else { Vec::new() };
        for prefix in &prefixes {
            routing.mount(site.owner, &parents, prefix, &children);
            routing.add_middleware(&parents, prefix, &middleware);
        }
    }
}

/// Whether the first argument of `use` is a prefix, and no middleware.
fn is_path<'a>(ev: &Evaluator<'a>, first: Term<'a>) -> bool {
    paths(ev, first).iter().any(|path| path.contains(|c| c != HOLE))
        || ev.value_of(first).is_stub("String")
        || is_from(ev, first, &["process.env"])
}
