//! The nodes that run when a framework calls a value.

use super::{closure, variables};
use graphify_resolve::{Call, Decl, Evaluator, Term};

/// The nodes that stand for `handler`, the most telling first.
///
/// `const show = wrap(async () => ...)` is `show`, `wrap(show)` is `show` and `wrap`, and `allow("admin")` is `allow`.
/// A closure has no node, so what it calls stands for it.
pub fn handlers<'a>(ev: &Evaluator<'a>, handler: Term<'a>) -> Vec<Decl<'a>> {
    if let Some(call) = Call::of(handler) {
        let wrapped = call.positional().filter(|&arg| is_function(ev, arg));
        let wrapped = wrapped.flat_map(|arg| ev.deeper(|| handlers(ev, arg)).unwrap_or_default());
        return wrapped.chain(ev.callees(call)).collect();
    }
    for variable in variables(ev, handler).filter(|variable| variable.symbol().is_some()) {
        let value = variable.initialiser();
        if holds_closure(value) {
            return vec![variable];
        }
        if Call::of(value).is_some() {
            return ev.deeper(|| handlers(ev, value)).unwrap_or_default().into_iter().chain([variable]).collect();
        }
    }
    let standing_for = |function: Decl<'a>| match function.symbol() {
        Some(_) => vec![function],
        None => ev.calls_in(function).flat_map(|site| ev.callees(site.call)).collect(),
    };
    ev.definitions(handler).into_iter().filter(|it| it.kind().is_callable()).flat_map(standing_for).collect()
}

/// Whether `value` is a function of the repo's, or what some call has made of one.
pub fn is_function<'a>(ev: &Evaluator<'a>, value: Term<'a>) -> bool {
    let wraps = |made: Call<'a>| made.positional().any(|arg| ev.deeper(|| is_function(ev, arg)) == Some(true));
    ev.definitions(value).iter().any(|it| it.kind().is_callable()) || ev.makers(value).into_iter().any(wraps)
}

/// `() => ...`, and `wrap(() => ...)`.
fn holds_closure(value: Term<'_>) -> bool {
    closure(value).is_some() || Call::of(value).is_some_and(|call| call.positional().any(holds_closure))
}
