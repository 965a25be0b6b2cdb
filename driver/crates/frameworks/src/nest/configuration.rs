//! Settings by their keys, from which prefixes and the names of queues are often read.

use crate::javascript::{calls_named, is_from};
use graphify_resolve::{Call, Evaluator, Term};

const PACKAGE: &[&str] = &["@nestjs/config"];

/// `config.get("app.prefix")` is the `prefix` of `registerAs("app", () => ({ prefix }))`, or else the call's default.
pub(super) fn setting<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Term<'a>> {
    call.named(&["get", "getOrThrow"]).filter(|_| is_from(ev, call.callee, PACKAGE))?;
    let key = ev.text(call.arg(0)?)?;
    let registered = || {
        let (namespace, path) = key.split_once('.')?;
        let is_named = |it: &Call<'a>| it.arg(0).and_then(|name| ev.text(name)).as_deref() == Some(namespace);
        let registration = calls_named(ev, call.term.unit, "registerAs").into_iter().find(is_named)?;
        let settings = ev.definitions(registration.arg(1)?).pop()?.initialiser();
        path.split('.').try_fold(settings, |settings, key| ev.field(settings, key))
    };
    registered().or_else(|| call.arg(1).filter(|&default| ev.text(default).is_some()))
}
