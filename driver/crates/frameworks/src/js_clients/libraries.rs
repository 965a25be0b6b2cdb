//! HTTP libraries, and the instances that are made of them with a base URL.

use super::options::{base, method_texts, methods, urls, with_holes};
use crate::javascript::{FAMILY, among, is_any, literal, option, split_member};
use crate::shared::url_syntax::VERBS;
use graphify_facts::{Handover, Name};
use graphify_resolve::{Asked, Call, Evaluator, Framework, HOLE, Path, Term, Ty};

pub struct Libraries;

const PACKAGES: &[&str] = &[
    "axios",
    "redaxios",
    "@nestjs/axios",
    "@nuxtjs/axios",
    "@angular/common/http",
    "ky",
    "got",
    "superagent",
    "ofetch",
    "openapi-fetch",
    "@hey-api/client-fetch",
    "@hey-api/client-axios",
];
/// What a client is called in those, beside the module itself.
#[rustfmt::skip]
const CLIENTS: &[&str] = &[
    "create", "extend", "agent", "createClient", "Axios", "AxiosInstance", "AxiosStatic", "axiosRef", "HttpService",
    "HttpClient", "KyInstance", "Got", "Client", "NuxtAxiosInstance",
];
const CAPITALS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

impl Framework for Libraries {
    fn family(&self) -> &'static str {
        FAMILY
    }

    fn packages(&self) -> &'static [&'static str] {
        PACKAGES
    }

    fn request<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
        let first = call.arg(0)?;
        let verb = match call.named(&["postForm", "putForm", "patchForm", "del"]) {
            Some("del") => Some("delete"),
            Some(form) => Some(form.trim_end_matches("Form")),
            None => call.named(VERBS).or(call.named(CAPITALS)),
        };
        if let Some(asked) = verb.is_none().then(|| by_given_verb(ev, call)).flatten() {
            return Some(asked);
        }
        let client = match call.receiver() {
            Some(client) if verb.or(call.named(&["request"])).is_some() => client,
            // Any name may hold an instance: `api({ url })`. What the repo defines as a function does not.
            _ if may_be_instance(ev, call.callee) && call.named(CLIENTS).is_none() => call.callee,
            _ => return None,
        };
        if !ev.paths(client).into_iter().any(is_client) {
            return None;
        }
        let (url, methods) = match (ev.field(first, "url"), verb) {
            (url, Some(verb)) => (url.unwrap_or(first), vec![verb.to_owned()]),
            (Some(url), None) => (url, methods(ev, Some(first))),
            // Angular's `request("POST", url)`.
            (None, None) if ev.is_within(client, "@angular") => (call.arg(1)?, method_texts(ev, first)),
            (None, None) => (first, methods(ev, call.arg(1))),
        };
        let own_base = call.positional().filter(|&arg| literal(arg).is_some()).find_map(|options| base(ev, options));
        let urls = urls(ev, own_base.or_else(|| base_of(ev, client)), url);
        Some(Asked { methods, urls: urls.iter().map(|url| with_holes(url)).collect() })
    }
}

/// `send(url)` in a wrapper that was given `axios.post` for `send`.
fn by_given_verb<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
    (call.receiver().is_none() && call.callee.has_param()).then_some(())?;
    let verb_of = |path: Path<'a>| among(path.name, VERBS).filter(|_| path.parent().is_some_and(is_client));
    let [verb] = ev.paths(call.callee).into_iter().filter_map(verb_of).collect::<Vec<_>>()[..] else { return None };
    // The instance's base is out of reach here, so the URL starts with something unknown.
    Some(Asked::new(verb, ev.texts(call.arg(0)?).iter().map(|url| format!("{HOLE}{}", with_holes(url))).collect()))
}

fn may_be_instance<'a>(ev: &Evaluator<'a>, callee: Term<'a>) -> bool {
    let value = ev.value_of(callee);
    let is_own = |value: &Ty<'a>| matches!(value, Ty::Defs([first, ..]) if !first.decl.is_library());
    let is_method = split_member(callee).is_some_and(|_| !matches!(ev.find_in(callee), Some(Ty::Defs(_))));
    !is_method && !value.alternatives().iter().any(is_own)
}

fn is_client(path: Path<'_>) -> bool {
    let is_in = |package: &&str| path.is(package) || (path.is_within(package) && among(path.name, CLIENTS).is_some());
    PACKAGES.iter().any(is_in)
}

/// The base that a client was made with, or that is given to it later: `axios.defaults.baseURL = "/api"`.
fn base_of<'a>(ev: &Evaluator<'a>, client: Term<'a>) -> Option<Term<'a>> {
    let made = ev.makers(client);
    let inherited = |made: &Call<'a>| ev.deeper(|| base_of(ev, made.receiver()?))?;
    made.iter().find_map(|made| made.arg(0).and_then(|it| base(ev, it)).or_else(|| inherited(made))).or_else(|| {
        let is_this_client = |other: Term<'a>| match ev.makers(other)[..] {
            [] => made.is_empty() && ev.is(other, "axios") && ev.is(client, "axios"),
            [other, ..] => {
                made.iter().any(|it| it.term.expr == other.term.expr && it.term.unit.path == other.term.unit.path)
            }
        };
        let mut assigned = ev.flows(client.unit, Handover::Assign, Name::fixed("baseURL")).into_iter();
        assigned.find_map(|(target, flow)| {
            let (owner, _) = split_member(split_member(target)?.0)?;
            is_this_client(owner).then(|| target.with(flow.value))
        })
    })
}

/// `$.post("/users")` and `$.ajax({ url, type })`. jQuery is mostly loaded by a page, and not imported.
pub(super) fn jquery<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
    let name = call.named(&["get", "getJSON", "post", "ajax"])?;
    let receiver =
        call.receiver().filter(|it| it.name().is_some_and(|name| among(name, &["$", "jQuery"]).is_some()))?;
    if !is_any(ev, receiver, &["$", "jQuery", "jquery"]) {
        return None;
    }
    let setting = |key| option(ev, call, 0, key).or_else(|| option(ev, call, 1, key).filter(|_| name == "ajax"));
    let written = setting("method").or_else(|| setting("type")).map(|method| method_texts(ev, method));
    let methods = written.unwrap_or_else(|| vec![if name == "post" { "POST" } else { "GET" }.to_owned()]);
    Some(Asked { methods, urls: ev.texts(setting("url").or(call.arg(0))?) })
}
