//! Routers that get their routes from calls, as in `router.get("/users", check, list)`.

use super::handlers::is_function;
use super::{closure, elements, literal};
use crate::shared::url_syntax::{from_colons, replace_between};
use graphify_facts::{Flags, Name};
use graphify_resolve::{ANY_METHOD, CallSite, Decl, Edges, Evaluator, HOLE, Mount, Port, Route, Source, Term};

/// The identities of the routers that `term` may be: the calls that made them, and the parameters by which they
/// arrive from a library, as in `register(async (app) => ...)`.
pub fn routers<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> Vec<Name> {
    let is_origin = |source: &&Source<'a>| match **source {
        Source::Call(_) => true,
        Source::Param(function, index) => ev.passed(function, index).is_empty(),
        _ => false,
    };
    let mut found: Vec<_> = ev.sources(term).iter().filter(is_origin).filter_map(|&it| ev.identity(it)).collect();
    if found.is_empty() {
        return crate::shared::routers::identities(ev, term);
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// The functions whose first parameter `term` is, where nothing in the repo says what that holds.
pub fn takers<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> Vec<Decl<'a>> {
    let taker = |source: &Source<'a>| match *source {
        Source::Param(function, 0) if ev.passed(function, 0).is_empty() => Some(function),
        _ => None,
    };
    ev.sources(term).iter().filter_map(taker).collect()
}

/// Whether `site` is the `app.get("/users", list)` of `module.exports = (app) => ...`, which a loader calls.
pub fn is_route_on_parameter<'a>(ev: &Evaluator<'a>, site: CallSite<'a>) -> bool {
    let (Some(router), Some(path), Some(last)) = (site.receiver(), site.arg(0), site.positional().skip(1).last())
    else {
        return false;
    };
    let is_untyped_module = |function: &Decl<'a>| {
        !function.has(Flags::TEST)
            && function.outwards().skip(1).all(|around| !around.kind().is_callable() && !around.kind().has_members())
            && function.params().first().is_some_and(|param| !param.ty.is_known())
    };
    // A client's `get("/users", (error, rows) => ...)` has the same shape.
    let is_callback = closure(last)
        .and_then(|it| it.params().first())
        .is_some_and(|first| ["err", "error"].map(Name::of).contains(&first.name));
    takers(ev, router).iter().any(is_untyped_module)
        && ev.texts(path).iter().all(|path| path.starts_with('/'))
        && !is_callback
        && (is_function(ev, last) || literal(last).is_some() && ev.field(last, "handler").is_some())
}

/// The paths that a route's first argument stands for. `/users/:id?` and `/users{/:id}` are two each.
pub fn paths<'a>(ev: &Evaluator<'a>, written: Term<'a>) -> Vec<String> {
    let mut paths = Vec::new();
    for element in elements(ev, written) {
        let mut texts = ev.texts(element);
        if texts.iter().any(|text| !text.contains(HOLE)) {
            texts.retain(|text| !text.contains(HOLE));
        }
        paths.extend(texts.iter().flat_map(|text| variants(text)));
    }
    paths.dedup();
    paths
}

/// A path with its optional parts, and without them.
pub fn variants(path: &str) -> Vec<String> {
    let whole = replace_between(path, '{', '}', str::to_owned).replace("(.*)", "*");
    let mut variants = vec![from_colons(&whole)];
    let without_groups = replace_between(path, '{', '}', |_| String::new());
    let is_required = |segment: &&str| !(segment.starts_with(':') && segment.ends_with('?'));
    let shortest = without_groups.split('/').filter(is_required).collect::<Vec<_>>().join("/");
    if shortest != path && !whole.contains('*') {
        variants.push(from_colons(&shortest));
    }
    variants
}

/// The routes and mounts of one file, with the middleware that was added to each router before them.
pub struct Routing<'o, 'a> {
    pub out: &'o mut Edges,
    /// Each with its router, and the prefix below which it runs.
    middleware: Vec<(Name, String, Decl<'a>)>,
}

impl<'o, 'a> Routing<'o, 'a> {
    pub fn new(out: &'o mut Edges) -> Self {
        Self { out, middleware: Vec::new() }
    }

    pub fn add_middleware(&mut self, routers: &[Name], prefix: &str, functions: &[Decl<'a>]) {
        for &router in routers {
            self.middleware.extend(functions.iter().map(|&function| (router, prefix.to_owned(), function)));
        }
    }

    fn guards(&self, router: Name, path: &str) -> Vec<Decl<'a>> {
        let is_below = |prefix: &str| {
            path.strip_prefix(prefix.trim_end_matches('/')).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        self.middleware.iter().filter(|(on, prefix, _)| *on == router && is_below(prefix)).map(|it| it.2).collect()
    }

    /// `verb` is in any case, and `all` stands for every method.
    pub fn route(&mut self, site: CallSite<'a>, routers: &[Name], verb: &str, paths: &[String], run: &[Decl<'a>]) {
        let method = if verb.eq_ignore_ascii_case("all") { ANY_METHOD } else { verb };
        for (&router, path) in routers.iter().flat_map(|router| paths.iter().map(move |path| (router, path))) {
            let route = Route::new(router, method, path.clone(), site.owner, site.line);
            let route = route.handled_by(run.iter().copied()).handled_by(self.guards(router, path));
            self.out.port(Port::Route(route));
        }
    }

    pub fn mount(&mut self, owner: Decl<'a>, parents: &[Name], prefix: &str, children: &[Name]) {
        for (&parent, &child) in parents.iter().flat_map(|parent| children.iter().map(move |child| (parent, child))) {
            let guards = self.guards(parent, prefix).into_iter().filter_map(Decl::symbol).collect();
            self.out.port(Port::Mount(Mount { guards, ..Mount::new(parent, child, prefix.to_owned(), owner) }));
        }
    }
}
