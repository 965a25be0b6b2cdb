//! Routes, groups, and the files that they are loaded from.
//!
//! Laravel has one router with a stack of groups, so a route belongs to the place where it is written: the closure of
//! a group, or else a function or a file. Whoever runs that place inside a group mounts it there.

mod actions;
mod resources;

use super::lookup::{chain, closure, file, helper, identity, is_facade, receiver};
use crate::shared::routers::path_text;
use crate::shared::url_syntax::{below, replace_between};
use graphify_facts::{ExprId, Kind};
use graphify_resolve::{ANY_METHOD, Call, CallSite, Decl, Edges, Evaluator, Mount, Port, Route, Source, Term, Unit};
use rustc_hash::FxHashMap;

#[rustfmt::skip]
const DECLARATIONS: &[&str] = &[
    "get", "post", "put", "patch", "delete", "options", "any", "match", "addRoute", "view", "redirect",
    "permanentRedirect", "inertia", "fallback", "group", "resource", "apiResource", "resources", "apiResources",
    "singleton", "apiSingleton",
];
const ROUTERS: &[&str] = &[
    "Illuminate.Routing.Router",
    "Illuminate.Routing.RouteRegistrar",
    "Illuminate.Contracts.Routing.Registrar",
    "Laravel.Lumen.Routing.Router",
];

/// One call of the router, with the calls around it in its chain: `Route::name('a')->get(...)->where(...)`.
struct Declaration<'a, 'e> {
    ev: &'e Evaluator<'a>,
    site: CallSite<'a>,
    chain: Vec<Call<'a>>,
}

pub fn read<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, out: &mut Edges) {
    let mut followers = None;
    for site in ev.calls_in(unit.root()) {
        ev.next_site();
        if let Some(kind) = site.named(DECLARATIONS).filter(|&kind| is_routers(ev, site.call, kind)) {
            let followers = followers.get_or_insert_with(|| followers_in(ev, unit));
            let after = std::iter::successors(followers.get(&site.term.expr), |call| followers.get(&call.term.expr));
            let mut calls: Vec<_> = chain(site.call).skip(1).collect();
            calls.reverse();
            calls.extend(after);
            Declaration { ev, site, chain: calls }.declare(kind, out);
        } else if site.named(&["withRouting"]).is_some() && ev.is_within(site.callee, "Illuminate.Foundation") {
            mount_api(ev, site, out);
        } else if helper(ev, site.call, &["require"]).is_some() || site.named(&["loadRoutesFrom"]).is_some() {
            let files = site.arg(0).into_iter().flat_map(|path| files(ev, path));
            files.for_each(|file| mount_in_place(ev, site, file, out));
        } else if group_of(site.scope).is_some() {
            ev.callees(site.call).into_iter().for_each(|function| mount_in_place(ev, site, function, out));
        }
    }
}

/// Each call of the file, by the call on whose result it is made.
fn followers_in<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>) -> FxHashMap<ExprId, Call<'a>> {
    ev.calls_in(unit.root()).filter_map(|site| Some((receiver(site.call)?.expr, site.call))).collect()
}

fn is_routers<'a>(ev: &Evaluator<'a>, call: Call<'a>, kind: &str) -> bool {
    let least = if matches!(kind, "group" | "fallback" | "resources" | "apiResources") { 1 } else { 2 };
    let Some(first) = chain(call).last().filter(|_| call.args.values.len() >= least) else { return false };
    let Some(router) = receiver(first) else {
        return helper(ev, first, &["app"]).and(first.arg(0)).and_then(|it| ev.text(it)).as_deref() == Some("router");
    };
    // `function ($router)` is given the router by its group.
    let is_given = |source: &Source<'a>| matches!(*source, Source::Param(function, 0) if group_of(function).is_some());
    is_facade(ev, router, "Route")
        || ROUTERS.iter().any(|it| ev.is(router, it))
        || ev.sources(router).iter().any(is_given)
}

/// The call of `group` whose closure `scope` is.
fn group_of(scope: Decl<'_>) -> Option<Call<'_>> {
    scope.passed_to().filter(|call| call.named(&["group"]).is_some())
}

/// What the routes that are written in `scope` belong to.
fn place(scope: Decl<'_>) -> Decl<'_> {
    let is_place = |it: &Decl<'_>| group_of(*it).is_some() || (it.symbol().is_some() && !it.kind().holds_value());
    scope.outwards().find(is_place).unwrap_or(scope)
}

fn files<'a>(ev: &Evaluator<'a>, paths: Term<'a>) -> Vec<Decl<'a>> {
    let texts = ev.items(paths).into_iter().map(|(_, path)| path).chain([paths]).flat_map(|path| ev.texts(path));
    texts.filter(|path| path.ends_with(".php")).filter_map(|path| Some(file(ev, paths.unit, &path)?.root())).collect()
}

fn mount_in_place<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, child: Decl<'a>, out: &mut Edges) {
    let parent = place(site.scope);
    // A file that a route file requires is served where that is. Other files require many that have no routes.
    if parent.kind() != Kind::File || parent.unit.path.to_lowercase().contains("route") {
        out.port(Port::Mount(Mount::new(identity(ev, parent), identity(ev, child), String::new(), site.owner)));
    }
}

/// `withRouting(api: __DIR__.'/../routes/api.php', apiPrefix: 'v1')` in `bootstrap/app.php`
fn mount_api<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
    let prefix = site.labelled("apiPrefix").map_or_else(|| "api".into(), |prefix| path_text(ev, Some(prefix)));
    for file in site.arg_or(2, "api").into_iter().flat_map(|paths| files(ev, paths)) {
        out.port(Port::Mount(Mount::new(identity(ev, site.scope), identity(ev, file), prefix.clone(), site.owner)));
    }
}

/// The values of one option of a group or a route, from `->prefix('a')` and from `['prefix' => 'a']`.
fn option<'a>(ev: &Evaluator<'a>, call: Call<'a>, chain: &[Call<'a>], names: &[&str]) -> Vec<Term<'a>> {
    let chained = chain.iter().filter(|it| it.named(names).is_some()).flat_map(|it| it.positional());
    let listed = call.positional().flat_map(|options| names.iter().filter_map(move |name| ev.field(options, name)));
    chained.chain(listed).collect()
}

impl<'a> Declaration<'a, '_> {
    fn option(&self, names: &[&str]) -> Vec<Term<'a>> {
        option(self.ev, self.site.call, &self.chain, names)
    }

    fn prefix(&self) -> String {
        let prefixes = self.option(&["prefix"]).into_iter().map(|prefix| path_text(self.ev, Some(prefix)));
        prefixes.fold(String::new(), |whole, prefix| below(&whole, &prefix))
    }

    fn name(&self) -> String {
        self.option(&["name", "as"]).into_iter().map(|name| path_text(self.ev, Some(name))).collect()
    }

    fn declare(&self, kind: &str, out: &mut Edges) -> Option<()> {
        let (ev, site) = (self.ev, self.site);
        let (methods, first) = match kind {
            "group" => return self.group(out),
            "resource" | "apiResource" | "resources" | "apiResources" | "singleton" | "apiSingleton" => {
                return self.resources(kind, out);
            }
            "fallback" => {
                self.route("GET", "{*fallbackPlaceholder}", &self.name(), &self.action(site.arg(0)?), out);
                return None;
            }
            "match" | "addRoute" => (ev.text_list(site.arg_or(0, "methods")?), 1),
            "any" | "redirect" | "permanentRedirect" => (vec![ANY_METHOD.into()], 0),
            "view" | "inertia" => (vec!["GET".into()], 0),
            verb => (vec![verb.into()], 0),
        };
        let handlers = match kind {
            "view" => super::views::templates(ev, site.arg_or(1, "view")?),
            "redirect" | "permanentRedirect" | "inertia" => Vec::new(),
            _ => self.action(site.arg_or(first + 1, "action")?),
        };
        for uri in ev.texts(site.arg_or(first, "uri")?) {
            methods.iter().for_each(|method| self.route(method, &uri, &self.name(), &handlers, out));
        }
        Some(())
    }

    fn group(&self, out: &mut Edges) -> Option<()> {
        let (ev, site) = (self.ev, self.site);
        let routes = site.labelled("routes").or(site.positional().last())?;
        let functions = || ev.definitions(routes).into_iter().filter(|it| it.kind().is_callable());
        let children =
            closure(routes).map_or_else(|| files(ev, routes).into_iter().chain(functions()).collect(), |it| vec![it]);
        for child in children {
            let mount = Mount::new(identity(ev, place(site.scope)), identity(ev, child), self.path(""), site.owner);
            let guards = self.middleware().into_iter().filter_map(Decl::symbol).collect();
            out.port(Port::Mount(Mount { name_prefix: self.name(), guards, ..mount }));
        }
        Some(())
    }

    /// Adds a route, and a shorter one for each optional parameter at its end: `/posts/{page?}` serves `/posts` too.
    fn route(&self, method: &str, uri: &str, name: &str, handlers: &[Decl<'a>], out: &mut Edges) {
        let (router, mut uri) = (identity(self.ev, place(self.site.scope)), uri.trim_matches('/'));
        loop {
            let route = Route::new(router, method, self.path(uri), self.site.owner, self.site.line).named(name);
            out.port(Port::Route(route.handled_by(handlers.iter().copied()).handled_by(self.middleware())));
            match uri.rsplit_once('/').unwrap_or(("", uri)) {
                (shorter, last) if last.starts_with('{') && last.ends_with("?}") => uri = shorter,
                _ => return,
            }
        }
    }

    /// `{post:slug}` is `{post}`. What `where` allows says whether it is a number or all that follows.
    fn path(&self, uri: &str) -> String {
        replace_between(below(&self.prefix(), uri).trim_matches('/'), '{', '}', |inner| {
            let name = inner.split([':', '?']).next().unwrap_or(inner);
            let mark = match self.pattern(name).as_deref().map(|it| it.trim_matches(['^', '$', '(', ')'])) {
                Some(".*" | ".+" | ".*?") => "*",
                Some("[0-9]+" | r"\d+") => "#",
                _ => "",
            };
            format!("{{{mark}{name}}}")
        })
    }

    fn pattern(&self, parameter: &str) -> Option<String> {
        self.chain.iter().find_map(|call| {
            let (kind, first) = (call.named(&["where", "whereNumber"])?, call.arg(0)?);
            match self.ev.text_list(first).iter().any(|name| name == parameter) {
                true if kind == "whereNumber" => Some("[0-9]+".into()),
                true if let Some(pattern) = call.arg(1) => self.ev.text(pattern),
                _ => self.ev.text(self.ev.field(first, parameter)?),
            }
        })
    }
}
