//! Clients that are generated from an API's description. Each hands a literal to a runtime that was generated with it,
//! and that builds the URL in more steps than a trace follows:
//!
//! `client.post({ url: "/items/{id}" })`, `request(config, { method: "POST", url: "/items" })`.

use super::options::{method_texts, with_holes};
use crate::javascript::providers::entry;
use crate::javascript::{among, literal};
use crate::shared::url_syntax::{VERBS, below};
use graphify_facts::{Expr, Flags};
use graphify_resolve::{Asked, Call, CallSite, Decl, Evaluator, HOLE, Source, Term};

/// The keys of a literal that declares a route, and asks for none.
const SERVING: &[&str] = &["handler", "handlers", "action", "controller", "component", "middleware", "middlewares"];

pub(super) fn request<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
    let asked = described(ev, call).or_else(|| by_url_object(ev, call))?;
    let is_verb = |method: &String| VERBS.contains(&method.to_lowercase().as_str());
    let urls = asked.urls.iter().filter(|url| url.starts_with('/'));
    // The runtime puts a base before it.
    let urls: Vec<_> = urls.map(|url| below(&HOLE.to_string(), &with_holes(url))).collect();
    (!urls.is_empty() && asked.methods.iter().all(is_verb)).then_some(Asked { urls, ..asked })
}

fn described<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
    let has_url = |object: &Decl<'a>| entry(*object, "url").or_else(|| entry(*object, "path")).is_some();
    let (options, object) = call.positional().take(2).find_map(|arg| Some((arg, literal(arg).filter(has_url)?)))?;
    let written = |key: &str| entry(object, key).map(|value| options.with(value.expr));
    let url = written("url").or_else(|| written("path").filter(|_| written("method").is_some()))?;
    let methods = match call.named(VERBS) {
        Some(verb) => vec![verb.to_owned()],
        None => method_texts(ev, written("method")?),
    };
    // A test's `expect(sent).toEqual({ method, url })` and its doubles of a request have the same shape.
    if object.has(Flags::TEST) || SERVING.iter().any(|key| written(key).is_some()) || !is_runtime(ev, call) {
        return None;
    }
    Some(Asked { methods, urls: ev.texts(url) })
}

/// Whether `call` runs code of the repo's that makes a request somewhere, but with a URL that cannot be followed.
fn is_runtime<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> bool {
    let is_outside = |source: &Source<'a>| matches!(source, Source::Outside(_));
    let is_followed = |inner: CallSite<'a>| {
        ev.apart(|| ev.deeper(|| ev.request(inner.call)))
            .flatten()
            .is_some_and(|it| it.urls.iter().any(|url| url.contains('/')))
    };
    let is_sender = call.named(VERBS).or(call.named(&["request"])).is_some() || !ev.callees(call).is_empty();
    is_sender && !ev.sources(call.callee).iter().any(is_outside) && !ev.calls_through(call).any(is_followed)
}

/// OpenAPI Generator's axios client: `new URL(path, DUMMY_BASE_URL)`, beside `{ method: "POST", ...options }`.
fn by_url_object<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
    call.named(&["URL"])?;
    among(call.arg(1)?.name()?, &["DUMMY_BASE_URL"])?;
    let Expr::Name { scope, .. } = call.term.unit.expr(call.callee.expr) else { return None };
    let returned = ev.items(call.term.unit.decl(scope).initialiser()).into_iter().map(|(_, value)| value);
    let options = { returned }.find_map(|result: Term<'a>| ev.field(result, "options"))?;
    Some(Asked { methods: method_texts(ev, ev.field(options, "method")?), urls: ev.texts(call.arg(0)?) })
}
