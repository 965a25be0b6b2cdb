//! gin, echo, chi, Fiber and httprouter: a call for each method, on routers that nest as groups.

use super::handlers::Served;
use super::registration::{Registration, Syntax, guards, mount, routers};
use crate::shared::routers::path_text;
use crate::shared::url_syntax::{below, from_braces, from_colons};
use graphify_resolve::{CallSite, Edges, Evaluator, Framework, Source, Term};

pub struct Groups;

const GIN: &str = "github.com/gin-gonic/gin";
const ECHO: &str = "github.com/labstack/echo";
const CHI: &str = "github.com/go-chi/chi";
const FIBER: &str = "github.com/gofiber/fiber";
const HTTPROUTER: &str = "github.com/julienschmidt/httprouter";
const PACKAGES: &[&str] = &[GIN, ECHO, CHI, FIBER, HTTPROUTER];

#[rustfmt::skip]
const VERBS: &[&str] = &[
    "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "CONNECT", "TRACE",
    "Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "Connect", "Trace",
];
/// The calls that take any method, or take one as their first argument.
const OTHER_ROUTES: &[&str] =
    &["Any", "All", "Handle", "HandleFunc", "Handler", "HandlerFunc", "Add", "Match", "Method", "MethodFunc"];
const NESTING: &[&str] = &["Group", "Route", "With", "Use", "Mount"];

impl Framework for Groups {
    fn family(&self) -> &'static str {
        "go"
    }

    fn packages(&self) -> &'static [&'static str] {
        PACKAGES
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        let is_route = site.args.values.len() >= 2;
        let route = site.named(VERBS).or_else(|| site.named(OTHER_ROUTES)).filter(|_| is_route);
        let Some(name) = route.or_else(|| site.named(NESTING)) else { return };
        let Some(&package) = PACKAGES.iter().find(|package| ev.is_within(site.callee, package)) else { return };
        match (route, name) {
            (Some(_), _) => add_route(ev, site, package, name, out),
            (None, "Mount") => mount_handler(ev, site, package, out),
            (None, _) => add_group(ev, site, package, name, out),
        }
    }
}

fn syntax(package: &str) -> Syntax {
    match package {
        CHI => {
            |path| (None, from_braces(&path.strip_suffix('*').map_or(path.to_owned(), |start| format!("{start}{{*}}"))))
        }
        _ => |path| (None, from_colons(path)),
    }
}

/// chi takes `"GET /feeds"` too.
fn chi_pattern(written: &str) -> (Option<&str>, String) {
    let (method, path) = written.split_once(' ').map_or((None, written), |(method, path)| (Some(method), path));
    (method, syntax(CHI)(path).1)
}

/// `r.GET("/feeds/:id", auth, show)`, `e.Add(http.MethodGet, "/feeds", list, auth)`
fn add_route<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, package: &str, name: &'static str, out: &mut Edges) {
    let verb = VERBS.contains(&name).then_some(name);
    let takes_method = match name {
        "Any" | "All" => false,
        "Handle" | "HandleFunc" => package != CHI,
        _ => verb.is_none(),
    };
    let mut args = site.positional();
    let methods = Vec::from_iter(takes_method.then(|| args.next()).flatten());
    let (path, mut middleware) = (args.next(), args.collect::<Vec<_>>());
    // `c.Get("Accept", "")` and `c.Request.Header.Add(...)` come from the same packages.
    let is_clear = name.chars().all(char::is_uppercase) || path_text(ev, path).starts_with('/');
    let is_handler = |&arg: &Term<'a>| is_clear || !Served::by(ev, arg, site.owner).functions.is_empty();
    if !middleware.iter().any(is_handler) {
        return;
    }
    let handler = if package == ECHO { Some(middleware.remove(0)) } else { middleware.pop() };
    let syntax = if package == CHI { chi_pattern } else { syntax(package) };
    Registration { router: site.receiver(), verb, methods, path, handler, middleware }.emit(ev, site, syntax, out);
}

/// `r.Group("/api", auth)`, `r.With(auth)`, and `r.Route("/api", func(r chi.Router) { ... })`.
fn add_group<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, package: &str, name: &str, out: &mut Edges) {
    let mut args = site.positional();
    let has_prefix = name == "Route" || (name == "Group" && package != CHI);
    let (_, prefix) = syntax(package)(&path_text(ev, has_prefix.then(|| args.next()).flatten()));
    let takes_function = name == "Route" || (name == "Group" && package == CHI);
    let functions = takes_function.then(|| args.next()).flatten().map(|it| ev.definitions(it)).unwrap_or_default();
    let children = functions.into_iter().map(|function| Source::Param(function, 0)).chain([Source::Call(site.call)]);
    let (parents, guards) = (routers(ev, site.receiver()), guards(ev, &args.collect::<Vec<_>>(), site.owner));
    for child in children.filter_map(|child| ev.identity(child)) {
        mount(&parents, child, &prefix, &guards, site.owner, out);
    }
}

/// `r.Mount("/admin", adminRouter())`, which takes the prefix off the path.
fn mount_handler<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, package: &str, out: &mut Edges) {
    let (router, path, Some(handler)) = (site.receiver(), site.arg(0), site.arg(1)) else { return };
    let served = Served::by(ev, handler, site.owner);
    let (_, prefix) = syntax(package)(&path_text(ev, path));
    for &(child, _) in &served.routers {
        mount(&routers(ev, router), child, &prefix, &served.middleware, site.owner, out);
    }
    if served.routers.is_empty() {
        let subtree: Syntax = |path| (None, below(&from_braces(path), "{*_}"));
        Registration { router, path, handler: Some(handler), ..Registration::default() }.emit(ev, site, subtree, out);
    }
}
