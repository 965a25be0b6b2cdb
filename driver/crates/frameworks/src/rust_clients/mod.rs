//! Requests from Rust: reqwest, the builders of `http` and of actix's tests, and the test servers.

pub mod chains;

use crate::shared::url_syntax::{VERBS, below};
use graphify_facts::Name;
use graphify_resolve::{Asked, Call, Evaluator, Framework, HOLE, Source, Term};

pub struct Clients;

/// The crates whose clients have a method for each verb.
const CLIENTS: &[&str] = &["reqwest", "awc", "axum_test", "actix_test", "ureq"];
/// Those with a builder that takes the method and the URL in any order.
const BUILDERS: &[&str] = &["http", "hyper", "axum", "actix_web"];
/// The calls that finish such a builder.
const FINISHES: &[&str] = &["body", "to_request", "to_http_request", "to_srv_request", "send_request"];

impl Framework for Clients {
    fn family(&self) -> &'static str {
        "rust"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["reqwest", "awc", "axum_test", "actix_test", "ureq", "hyper", "axum", "actix_web"]
    }

    fn request<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
        let is_of = |crates: &[&str]| crates.iter().any(|name| ev.is_within(call.callee, name));
        if call.named(FINISHES).is_some() {
            return is_of(BUILDERS).then(|| built(ev, call.receiver()?))?;
        }
        let verb = call.named(VERBS);
        let url = if verb.is_some() { call.arg(0) } else { call.named(&["request", "method"]).and(call.arg(1)) }?;
        let urls = ev.texts(url);
        if !urls.iter().any(|url| url.contains('/')) || !is_of(CLIENTS) {
            return None;
        }
        Some(Asked { methods: verb.map_or_else(|| methods(ev, call.arg(0)), |verb| vec![verb.to_owned()]), urls })
    }

    fn text<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Vec<String>> {
        match call
            .named(&["parse", "join"])
            .filter(|_| ["url", "reqwest"].iter().any(|it| ev.is_within(call.callee, it)))?
        {
            "parse" => Some(ev.texts(call.arg(0)?)),
            _ => Some(ev.texts(call.arg(0)?).iter().map(|path| below(&HOLE.to_string(), path)).collect()),
        }
    }

    /// `url.to_string()`, `String::from(url)`, `Ok(router)`
    fn passes_on<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Term<'a>> {
        const KEEPING: &[&str] = &["to_string", "to_owned", "as_str", "as_ref", "into", "clone", "unwrap", "expect"];
        let value = match call.named(&["Ok", "Some", "from"]) {
            Some("from")
                if call.receiver()?.source().unwrap_or(call.receiver()?).name() != Some(Name::fixed("String")) =>
            {
                None
            }
            Some(_) => call.arg(0),
            None => call.named(KEEPING).and(call.receiver()),
        };
        value.filter(|_| ev.callees(call).is_empty())
    }
}

/// `Request::builder().method("POST").uri("/users")`, `Request::get("/users")`, `TestRequest::post().uri("/users")`
fn built<'a>(ev: &Evaluator<'a>, builder: Term<'a>) -> Option<Asked> {
    let links = chains::links(ev, builder);
    let gives_url = |link: &&Call<'a>| link.named(&["uri", "with_uri"]).or(link.named(VERBS)).is_some();
    let url = links.iter().filter(gives_url).find_map(|link| link.arg(0))?;
    let method = links.iter().find_map(|link| match link.named(VERBS) {
        Some(verb) => Some(vec![verb.to_owned()]),
        None => link.named(&["method"]).map(|_| methods(ev, link.arg(0))),
    });
    Some(Asked { methods: method.unwrap_or_else(|| vec!["GET".into()]), urls: ev.texts(url) })
}

/// The methods that `term` may be: `"POST"` or `Method::POST`.
pub fn methods<'a>(ev: &Evaluator<'a>, term: Option<Term<'a>>) -> Vec<String> {
    let constant = |name: Name| VERBS.iter().map(|verb| verb.to_uppercase()).find(|verb| Name::of(verb) == name);
    let method = |source: &Source<'a>| match *source {
        Source::Text(text) => Some(text.to_owned()),
        Source::Outside(path) => constant(path.name),
        _ => None,
    };
    let methods: Vec<_> = term.into_iter().flat_map(|term| ev.sources(term)).filter_map(method).collect();
    if methods.is_empty() { vec![HOLE.into()] } else { methods }
}
