//! One call that gives a router a handler, in whichever library's spelling.

use super::handlers::Served;
use crate::go_clients::methods;
use crate::shared::routers::path_text;
use graphify_facts::{Expr, Name};
use graphify_resolve::{ANY_METHOD, CallSite, Decl, Edges, Evaluator, HOLE, Mount, Port, Route, Source, Term};

/// The router of a value that comes from nowhere known, and `http.DefaultServeMux`.
const ROOT: Name = Name::fixed("<the default mux>");

/// The routers that `term` may be: the calls that made them, and the parameters that only a library fills.
pub fn routers<'a>(ev: &Evaluator<'a>, term: Option<Term<'a>>) -> Vec<Name> {
    let sources = term.map_or(&[][..], |term| ev.sources(term)).iter().copied();
    let origins = sources.filter(|source| match *source {
        Source::Call(_) => true,
        Source::Param(function, index) => ev.passed(function, index).is_empty(),
        _ => false,
    });
    let mut routers: Vec<_> = origins.filter_map(|origin| ev.identity(origin)).collect();
    routers.sort_unstable();
    routers.dedup();
    if routers.is_empty() { vec![ROOT] } else { routers }
}

/// Serves `child` below `prefix` in each of `parents`.
pub fn mount<'a>(parents: &[Name], child: Name, prefix: &str, guards: &[Decl<'a>], owner: Decl<'a>, out: &mut Edges) {
    for &parent in parents {
        let guards = guards.iter().filter_map(|guard| guard.symbol()).collect();
        out.port(Port::Mount(Mount { guards, ..Mount::new(parent, child, prefix.to_owned(), owner) }));
    }
}

/// The functions behind a list of middleware.
pub fn guards<'a>(ev: &Evaluator<'a>, middleware: &[Term<'a>], owner: Decl<'a>) -> Vec<Decl<'a>> {
    middleware.iter().flat_map(|&guard| Served::by(ev, guard, owner).functions).collect()
}

/// The arguments of a registration, as they are written.
#[derive(Clone, Default)]
pub struct Registration<'a> {
    pub router: Option<Term<'a>>,
    /// The method that the call is named after.
    pub verb: Option<&'static str>,
    pub methods: Vec<Term<'a>>,
    pub path: Option<Term<'a>>,
    pub handler: Option<Term<'a>>,
    pub middleware: Vec<Term<'a>>,
}

/// What a library makes of a written path: the method in it, if any, and the path as a [`Route`] spells it.
pub type Syntax = fn(&str) -> (Option<&str>, String);

impl<'a> Registration<'a> {
    pub fn emit(&self, ev: &Evaluator<'a>, site: CallSite<'a>, syntax: Syntax, out: &mut Edges) {
        let routers = routers(ev, self.router);
        for row in self.rows(ev) {
            ev.next_site();
            row.emit_row(ev, site, &routers, syntax, out);
        }
    }

    /// In `for _, it := range routes { r.Handle(it.Path, it.Handler) }`, one registration for each row of the table.
    fn rows(&self, ev: &Evaluator<'a>) -> Vec<Self> {
        let Some((table, _)) = self.path.and_then(selection) else { return vec![self.clone()] };
        let rows = ev.sources(table).iter().filter_map(|source| match *source {
            Source::Collection(row) => Some(ev.items(row)),
            _ => None,
        });
        let in_row = |row: Vec<(Name, Term<'a>)>| {
            let cell = |term: Term<'a>| {
                let column = selection(term).filter(|(of, _)| of.expr == table.expr).map(|(_, column)| column);
                row.iter().find(|&&(name, _)| Some(name) == column).map_or(term, |&(_, cell)| cell)
            };
            // `logged(it.Handler)` would stand for the handlers of all rows.
            let handler = self.handler.map(|handler| cell(column_within(ev, handler, table).unwrap_or(handler)));
            let methods = self.methods.iter().copied().map(cell).collect();
            Self { methods, path: self.path.map(cell), handler, ..self.clone() }
        };
        Some(rows.map(in_row).collect::<Vec<_>>()).filter(|rows| !rows.is_empty()).unwrap_or_else(|| vec![self.clone()])
    }

    fn emit_row(&self, ev: &Evaluator<'a>, site: CallSite<'a>, routers: &[Name], syntax: Syntax, out: &mut Edges) {
        let Some(served) = self.handler.map(|handler| Served::by(ev, handler, site.owner)) else { return };
        let guards = [served.middleware, guards(ev, &self.middleware, site.owner)].concat();
        // Such a router is given the whole path, less what is stripped.
        for (child, stripped) in &served.routers {
            mount(routers, *child, stripped, &guards, site.owner, out);
        }
        let written = path_text(ev, self.path);
        if !served.routers.is_empty() || (written.contains(HOLE) && !written.contains('/')) {
            return;
        }
        let (verb, path) = syntax(&written);
        let mut verbs: Vec<_> = self.methods.iter().flat_map(|&method| methods(ev, method)).collect();
        verbs.retain(|verb| !verb.contains(HOLE));
        verbs.extend(verbs.is_empty().then(|| verb.or(self.verb).unwrap_or(ANY_METHOD).to_owned()));
        for (&router, verb) in routers.iter().flat_map(|router| verbs.iter().map(move |verb| (router, verb))) {
            let route = Route::new(router, verb, path.clone(), site.owner, site.line);
            out.port(Port::Route(route.handled_by(served.functions.iter().chain(&guards).copied())));
        }
    }
}

/// `it` and `Path` in `it.Path`.
fn selection(term: Term<'_>) -> Option<(Term<'_>, Name)> {
    let Expr::Member { of, name, .. } = term.unit.expr(term.expr) else { return None };
    Some((term.with(of), name))
}

/// The field of `table` that `handler` is, or that the calls in it wrap.
fn column_within<'a>(ev: &Evaluator<'a>, handler: Term<'a>, table: Term<'a>) -> Option<Term<'a>> {
    if selection(handler).is_some_and(|(of, _)| of.expr == table.expr) {
        return Some(handler);
    }
    let inner: Vec<_> = match (handler.source(), graphify_resolve::Call::of(handler)) {
        (Some(source), _) => vec![source],
        (None, Some(call)) => call.positional().collect(),
        (None, None) => handler.parts().collect(),
    };
    let mut columns = inner.into_iter().filter_map(|inner| ev.deeper(|| column_within(ev, inner, table))?);
    columns.find(|&column| !ev.sources(column).iter().any(|source| matches!(source, Source::Text(_))))
}
