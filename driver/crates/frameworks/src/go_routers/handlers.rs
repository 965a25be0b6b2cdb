//! What serves a request, behind the middleware around it.
//!
//! In `mux.Handle("/", logged(http.StripPrefix("/api", api)))`, `logged` returns a closure that calls
//! `next.ServeHTTP`. Read for that very call, `next` is the `StripPrefix`, and behind that stands the router `api`.

use crate::shared::routers::path_text;
use crate::shared::url_syntax::below;
use graphify_facts::{Expr, Kind, Name};
use graphify_resolve::{Call, Decl, Evaluator, HOLE, Source, Term, Ty};

/// How many wrappers are seen through, and how many values are read in all.
const MAX_DEPTH: u32 = 24;
const MAX_STEPS: u32 = 256;

/// The functions of the libraries that make a router.
const ROUTERS: &[(&str, &[&str])] = &[
    ("net/http", &["NewServeMux"]),
    ("github.com/gorilla/mux", &["NewRouter"]),
    ("github.com/go-chi/chi", &["NewRouter", "NewMux"]),
    ("github.com/gin-gonic/gin", &["New", "Default"]),
    ("github.com/labstack/echo", &["New"]),
    ("github.com/gofiber/fiber", &["New"]),
    ("github.com/julienschmidt/httprouter", &["New"]),
];

#[derive(Default)]
pub struct Served<'a> {
    /// Each router, with the prefix that is stripped on the way to it.
    pub routers: Vec<(Name, String)>,
    pub functions: Vec<Decl<'a>>,
    pub middleware: Vec<Decl<'a>>,
}

impl<'a> Served<'a> {
    /// What runs for `handler`, which is registered in `owner`.
    pub fn by(ev: &Evaluator<'a>, handler: Term<'a>, owner: Decl<'a>) -> Self {
        let mut search = Search { ev, owner, found: Self::default(), steps: MAX_STEPS };
        search.value(handler, "", 0);
        search.found
    }

    fn count(&self) -> usize {
        self.routers.len() + self.functions.len()
    }
}

struct Search<'e, 'a> {
    ev: &'e Evaluator<'a>,
    owner: Decl<'a>,
    found: Served<'a>,
    steps: u32,
}

impl<'a> Search<'_, 'a> {
    fn value(&mut self, handler: Term<'a>, stripped: &str, depth: u32) {
        if depth == MAX_DEPTH || self.steps == 0 {
            return;
        }
        self.steps -= 1;
        if let Some(served) = before_serve_http(handler) {
            return self.value(served, stripped, depth + 1);
        }
        let before = self.found.count();
        for &source in self.ev.sources(handler) {
            match source {
                Source::Call(call) => self.library_call(call, stripped, depth + 1),
                Source::Def(function, made) if function.name() == Name::NONE => {
                    self.closure(function, made, stripped, depth + 1);
                }
                Source::Def(function, _) if function.kind().is_callable() => self.found.functions.push(function),
                _ => {}
            }
        }
        if self.found.count() == before {
            self.object(handler, stripped, depth + 1);
        }
    }

    /// A router, or a wrapper around one of its arguments: `http.HandlerFunc(show)`, `cors.Default().Handler(mux)`.
    fn library_call(&mut self, call: Call<'a>, stripped: &str, depth: u32) {
        let ev = self.ev;
        if ROUTERS.iter().any(|(package, names)| call.named(names).is_some() && ev.is_within(call.callee, package)) {
            return self.found.routers.extend(ev.identity(Source::Call(call)).map(|it| (it, stripped.to_owned())));
        }
        let strips = call.named(&["StripPrefix"]).is_some() && ev.is_within(call.callee, "net/http");
        // A base path that is wholly a setting is empty unless someone sets it.
        let prefix = path_text(ev, call.arg(0).filter(|_| strips));
        let stripped = below(stripped, prefix.trim_start_matches(HOLE));
        call.positional().for_each(|arg| self.value(arg, &stripped, depth));
    }

    fn closure(&mut self, closure: Decl<'a>, made: Term<'a>, stripped: &str, depth: u32) {
        let ev = self.ev;
        let maker = closure.outwards().find(|around| around.symbol().is_some()).filter(|&maker| maker != self.owner);
        let calls: Vec<_> = ev.calls_in(closure).filter_map(|site| Call::of(made.with(site.term.expr))).collect();
        let before = self.found.count();
        let mut is_typed_by_repo = false;
        for call in calls.iter().filter(|&&call| hands_on(call, closure)) {
            self.value(call.callee, stripped, depth);
            is_typed_by_repo |=
                !matches!(ev.value_of(call.callee), Ty::External(..)) && before_serve_http(call.callee).is_none();
        }
        // `check(w, r, next)` leaves the call of `next` to a function of its own.
        let given = calls.iter().flat_map(|call| call.positional()).filter(|&arg| is_handler_parameter(arg));
        given.for_each(|next| self.value(next, stripped, depth));
        match maker {
            // A wrapper of the repo's own function type calls every handler that it is given, and would join their routes.
            _ if self.found.count() > before => self.found.middleware.extend(maker.filter(|_| !is_typed_by_repo)),
            Some(maker) if maker.kind() != Kind::File => self.found.functions.push(maker),
            _ => self.found.functions.extend(calls.into_iter().flat_map(|call| ev.callees(call))),
        }
    }

    /// A value of one of the repo's types. Its `ServeHTTP` may only pass the request to a router of its own.
    fn object(&mut self, handler: Term<'a>, stripped: &str, depth: u32) {
        let ev = self.ev;
        let types = ev.sources(handler).iter().filter_map(|source| match *source {
            Source::Instance(named) => ev.instance(ev.value_of(named), &[]).class(),
            _ => None,
        });
        let classes = types.filter(|class| class.kind() != Kind::Interface);
        for method in classes.filter_map(|class| ev.method(class, "ServeHTTP")) {
            let (routers, functions) = (self.found.routers.len(), self.found.functions.len());
            let inner = ev.calls_in(method).filter_map(|site| before_serve_http(site.callee));
            // A `next` field holds whatever any route has wrapped, so only a sole router counts.
            inner.for_each(|inner| self.value(inner, stripped, depth));
            if self.found.routers.len() != routers + 1 || self.found.functions.len() > functions {
                self.found.routers.truncate(routers);
                self.found.functions.truncate(functions);
                self.found.functions.push(method);
            }
        }
    }
}

/// `next` in `next.ServeHTTP`.
fn before_serve_http(term: Term<'_>) -> Option<Term<'_>> {
    match term.unit.expr(term.expr) {
        Expr::Member { of, name, .. } if name == Name::fixed("ServeHTTP") => Some(term.with(of)),
        _ => None,
    }
}

fn is_handler_parameter(value: Term<'_>) -> bool {
    let is_parameter = value.source().is_some_and(|it| matches!(it.unit.expr(it.expr), Expr::Param { .. }));
    is_parameter && value.name().is_some_and(|ty| ["Handler", "HandlerFunc"].map(Name::fixed).contains(&ty))
}

/// Whether `call` passes the request that `closure` was given to a handler in a variable: `next(w, r)`.
fn hands_on(call: Call<'_>, closure: Decl<'_>) -> bool {
    let is_variable =
        matches!(call.callee.unit.expr(call.callee.expr), Expr::Instance { .. } | Expr::Def(_) | Expr::Call { .. });
    before_serve_http(call.callee).is_some() || (is_variable && call.args.values.len() >= closure.params().len())
}
