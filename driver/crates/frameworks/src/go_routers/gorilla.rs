//! gorilla/mux, where a route is a chain of calls: `r.HandleFunc("/feeds", create).Methods("POST")`.

use super::registration::{Registration, Syntax, mount, routers};
use crate::shared::routers::path_text;
use crate::shared::url_syntax::{below, from_braces};
use graphify_resolve::{Call, CallSite, Edges, Evaluator, Framework, Source, Unit};
use rustc_hash::FxHashSet;

pub struct Gorilla;

const PACKAGE: &str = "github.com/gorilla/mux";

/// The calls that start a route or say more of it.
#[rustfmt::skip]
const STEPS: &[&str] = &[
    "Handle", "HandleFunc", "Handler", "HandlerFunc", "Path", "PathPrefix", "Methods", "Name", "Host", "Schemes",
    "Queries", "Headers", "HeadersRegexp", "MatcherFunc", "NewRoute",
];

impl Framework for Gorilla {
    fn family(&self) -> &'static str {
        "go"
    }

    fn packages(&self) -> &'static [&'static str] {
        &[PACKAGE]
    }

    fn file<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, out: &mut Edges) {
        let steps: Vec<_> = ev.calls_in(unit.root()).filter(|site| site.named(STEPS).is_some()).collect();
        let continued: FxHashSet<_> =
            steps.iter().filter_map(|site| Some(Call::of(site.receiver()?)?.term.expr)).collect();
        for &last in steps.iter().filter(|site| !continued.contains(&site.term.expr)) {
            ev.next_site();
            let (registration, is_prefix) = read_chain(last.call);
            if registration.handler.is_some() && ev.is_within(last.callee, PACKAGE) {
                let syntax: Syntax = if is_prefix { prefix_syntax } else { |path| (None, from_braces(path)) };
                registration.emit(ev, last, syntax, out);
            }
        }
    }

    /// `r.PathPrefix("/api").Subrouter()`
    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        if site.named(&["Subrouter"]).is_some()
            && ev.is_within(site.callee, PACKAGE)
            && let (Some(route), Some(child)) =
                (site.receiver().and_then(Call::of), ev.identity(Source::Call(site.call)))
        {
            let (route, _) = read_chain(route);
            mount(&routers(ev, route.router), child, &from_braces(&path_text(ev, route.path)), &[], site.owner, out);
        }
    }
}

fn prefix_syntax(path: &str) -> (Option<&str>, String) {
    (None, below(&from_braces(path), "{*_}"))
}

/// What the chain that ends with `last` says, and whether its path is only a prefix.
fn read_chain(last: Call<'_>) -> (Registration<'_>, bool) {
    let (mut read, mut is_prefix) = (Registration::default(), false);
    for step in std::iter::successors(Some(last), |step| Call::of(step.receiver()?)) {
        let Some(name) = step.named(STEPS) else { break };
        match name {
            "Handle" | "HandleFunc" => (read.path, read.handler) = (step.arg(0), step.arg(1)),
            "Handler" | "HandlerFunc" => read.handler = step.arg(0),
            "Path" | "PathPrefix" => (read.path, is_prefix) = (step.arg(0), name == "PathPrefix"),
            "Methods" => read.methods = step.args.values.iter().map(|arg| step.term.with(arg.value)).collect(),
            _ => {}
        }
        read.router = step.receiver();
    }
    (read, is_prefix)
}
