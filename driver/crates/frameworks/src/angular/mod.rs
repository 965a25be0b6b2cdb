//! Angular: `inject`, providers, and the methods that it calls by their names. `HttpClient` is among the clients.

use crate::javascript::{FAMILY, among, is_from, option, providers};
use graphify_facts::{Kind, Through};
use graphify_resolve::{Args, Call, CallSite, Decl, Edges, Evaluator, Framework, Term, Ty};

pub struct Angular;

const CORE: &str = "@angular/core";
#[rustfmt::skip]
const HOOKS: &[&str] = &[
    "constructor", "ngOnChanges", "ngOnInit", "ngDoCheck", "ngAfterContentInit", "ngAfterContentChecked",
    "ngAfterViewInit", "ngAfterViewChecked", "ngOnDestroy", "ngDoBootstrap", "transform", "intercept", "resolve",
    "canActivate", "canActivateChild", "canDeactivate", "canMatch", "canLoad",
];

impl Framework for Angular {
    fn family(&self) -> &'static str {
        FAMILY
    }

    fn packages(&self) -> &'static [&'static str] {
        &[CORE]
    }

    fn definition<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, out: &mut Edges) {
        providers::link(ev, decl, CORE, out);
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        if let Some(key) = injected(ev, site.call).and_then(|token| providers::token(ev, token)) {
            out.consumes(site, Through::Injection, key);
        }
    }

    /// `inject(HttpClient)` is that library's value.
    fn passes_on<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Term<'a>> {
        injected(ev, call).filter(|&token| ev.definitions(token).is_empty() && ev.makers(token).is_empty())
    }

    /// `inject(Rooms)` gives a value of that class, and `inject(SEATING)` one of the type that the token is made for.
    fn result<'a>(&self, ev: &Evaluator<'a>, _callee: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
        let token = injected(ev, call)?;
        if let Some(written) = call.type_arg(0) {
            return Some(ev.value_of(written));
        }
        match ev.value_of(token) {
            class @ Ty::Type(_) => Some(ev.instance(class, &[])),
            Ty::External(_, &[held]) if ev.is_within(token, CORE) => Some(held),
            _ => ev.makers(token).into_iter().find_map(|made| held_by_token(ev, made)),
        }
    }

    fn calls_by_convention<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>) -> Option<bool> {
        among(decl.name(), HOOKS)?;
        let class = decl.parent().filter(|parent| parent.kind() == Kind::Class)?;
        let is_hook = decl.text().is_some_and(|name| name.starts_with("ng"));
        (is_hook || class.decorators().any(|it| is_from(ev, it.callee, &[CORE]))).then_some(true)
    }
}

/// The token of `inject(token)`, `TestBed.inject(token)` and `injector.get(token)`.
fn injected<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Term<'a>> {
    let is_ours = match call.named(&["inject", "get"])? {
        "inject" => ev.is_within(call.callee, CORE),
        _ => ev.is(call.callee, "@angular/core.Injector.get"),
    };
    call.arg(0).filter(|_| is_ours)
}

/// `new InjectionToken<Seating>("seating")`, or `new InjectionToken("seating", { factory: () => new Tables() })`.
fn held_by_token<'a>(ev: &Evaluator<'a>, made: Call<'a>) -> Option<Ty<'a>> {
    made.named(&["InjectionToken"])?;
    let produced = || Some(ev.call(ev.value_of(option(ev, made, 1, "factory")?), Args::none(made.term.unit)));
    made.type_arg(0).map(|written| ev.value_of(written)).or_else(produced)
}
