//! Requests from Python: HTTP libraries and the frameworks' test clients, and the ways in which their URLs are put
//! together.

use crate::shared::formats::{braces, percent};
use crate::shared::url_syntax::{VERBS, below};
use graphify_resolve::{Asked, Call, Evaluator, Framework, HOLE, Path, Term};

pub struct Clients;

/// The libraries all of whose `get`, `post` and so on make requests, but for those of a response's parts.
const LIBRARIES: &[&str] = &["requests", "httpx", "aiohttp", "webtest"];
/// What a client is called in those libraries and in the frameworks: `httpx.Client()`, `self.client`.
#[rustfmt::skip]
const CLIENTS: &[&str] = &[
    "Session", "session", "Client", "AsyncClient", "ClientSession", "TestApp", "TestClient", "APIClient", "client",
    "async_client", "client_class", "test_client", "FlaskClient",
];
const FRAMEWORKS: &[&str] = &[
    "django.test",
    "rest_framework.test",
    "flask",
    "quart",
    "werkzeug.test",
    "fastapi.testclient",
    "starlette.testclient",
];

/// The fixtures of pytest-django and pytest-flask, which the repo does not define.
const FIXTURES: &[&str] = &["client", "admin_client", "async_client"];

impl Framework for Clients {
    fn family(&self) -> &'static str {
        "python"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["requests", "httpx", "aiohttp", "webtest", "django", "flask", "quart", "werkzeug", "fastapi", "starlette"]
    }

    fn request<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
        let verb = call.named(VERBS);
        verb.or(call.named(&["request", "generic", "stream", "open"]))?;
        if !ev.paths(call.callee).into_iter().any(is_clients) {
            return None;
        }
        let is_url_first = verb.is_some() || call.named(&["open"]).is_some();
        let url = call.labelled("url").or(call.arg_or(usize::from(!is_url_first), "path"))?;
        let method = if is_url_first { call.labelled("method") } else { call.arg_or(0, "method") };
        let methods = method.map_or_else(|| vec![verb.unwrap_or("GET").to_owned()], |method| ev.texts(method));
        let base = call.receiver().and_then(|client| ev.makers(client).pop()?.labelled("base_url"));
        let bases = base.map_or_else(|| vec![String::new()], |base| ev.texts(base));
        Some(Asked {
            methods,
            urls: ev.texts(url).iter().flat_map(|url| bases.iter().map(move |base| below(base, url))).collect(),
        })
    }
}

fn is_clients(method: Path<'_>) -> bool {
    let Some(receiver) = method.parent() else { return false };
    let is_client = CLIENTS.iter().any(|&name| graphify_facts::Name::of(name) == receiver.name);
    LIBRARIES.iter().chain(FIXTURES).any(|it| receiver.is(it))
        || (is_client && LIBRARIES.iter().chain(FRAMEWORKS).any(|it| receiver.is_within(it)))
}

/// Python's own functions that make a text.
pub struct Texts;

impl Framework for Texts {
    fn family(&self) -> &'static str {
        "python"
    }

    fn packages(&self) -> &'static [&'static str] {
        &[]
    }

    fn text<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Vec<String>> {
        let texts = |term: Option<Term<'a>>| Some(ev.texts(term?));
        let name =
            call.named(&["format", "__mod__", "rstrip", "lstrip", "strip", "lower", "upper", "str", "urljoin"])?;
        match name {
            "format" => Some(braces(ev, &texts(call.receiver())?, |field, at| call.arg_or(at, field))),
            "__mod__" => {
                let args = call.arg(0)?;
                let items: Vec<_> = ev.items(args).into_iter().map(|(_, item)| item).collect();
                Some(percent(ev, &texts(call.receiver())?, &if items.is_empty() { vec![args] } else { items }))
            }
            "str" => texts(call.arg(0)),
            "urljoin" => Some(ev.texts(call.arg(1)?).iter().map(|path| below(&HOLE.to_string(), path)).collect()),
            _ => texts(call.receiver()),
        }
    }
}
