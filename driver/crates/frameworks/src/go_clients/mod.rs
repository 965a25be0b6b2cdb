//! Requests from Go: net/http, httptest and Resty, and the ways in which their URLs are put together.

use crate::shared::formats::percent;
use crate::shared::url_syntax::below;
use graphify_facts::Name;
use graphify_resolve::{Asked, Call, Evaluator, Framework, HOLE, Path, Source, Term};

pub struct Clients;

const RESTY: [&str; 2] = ["github.com/go-resty/resty", "resty.dev"];

const VERBS: &[&str] = &["Get", "Head", "Post", "Put", "Patch", "Delete", "Options", "PostForm"];

impl Framework for Clients {
    fn family(&self) -> &'static str {
        "go"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["net/http", "github.com/gin-gonic/gin", "github.com/labstack/echo", RESTY[0], RESTY[1]]
    }

    fn request<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
        if let Some(name) = call.named(&["NewRequest", "NewRequestWithContext"]) {
            let at = usize::from(name != "NewRequest");
            let (method, url) = (call.arg(at)?, call.arg(at + 1)?);
            return ev
                .is_within(call.callee, "net/http")
                .then(|| Asked { methods: methods(ev, method), urls: ev.texts(url) });
        }
        let (verb, url) = (call.named(VERBS)?, call.arg(0)?);
        let urls = ev.texts(url);
        let is_request = urls.iter().any(|url| url.contains('/')) && ev.paths(call.callee).into_iter().any(is_clients);
        is_request.then(|| Asked::new(verb.trim_end_matches("Form"), urls))
    }

    fn text<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Vec<String>> {
        #[rustfmt::skip]
        let name = call.named(&[
            "Sprintf", "Join", "JoinPath", "Parse", "ParseRequestURI", "String", "ResolveReference", "TrimSuffix",
            "TrimRight", "TrimSpace", "ToUpper", "ToLower",
        ])?;
        let is_of = |package| ev.is_within(call.callee, package);
        let is_method = || !ev.is(call.callee, "net/url.JoinPath") && !ev.is(call.callee, "net/url.Parse");
        let args: Vec<_> = call.positional().collect();
        match name {
            "Sprintf" if is_of("fmt") => Some(percent(ev, &ev.texts(*args.first()?), &args[1..])),
            "Join" if ev.is(call.callee, "path.Join") => Some(joined_paths(ev, args)),
            "JoinPath" if is_of("net/url") => {
                Some(joined_paths(ev, call.receiver().filter(|_| is_method()).into_iter().chain(args)))
            }
            "String" if is_of("net/url") => Some(ev.texts(call.receiver()?)),
            // `base.Parse("users")` is relative to a URL that is not known.
            "Parse" | "ResolveReference" if is_of("net/url") && is_method() => {
                Some(ev.texts(*args.first()?).iter().map(|path| below(&HOLE.to_string(), path)).collect())
            }
            "Parse" | "ParseRequestURI" if is_of("net/url") => Some(ev.texts(*args.first()?)),
            "TrimSuffix" | "TrimRight" | "TrimSpace" | "ToUpper" | "ToLower" if is_of("strings") => {
                Some(ev.texts(*args.first()?))
            }
            _ => None,
        }
    }
}

/// `http.Get`, and the same on a client, but not `r.Header.Get`.
fn is_clients(method: Path<'_>) -> bool {
    let Some(receiver) = method.parent() else { return false };
    let is_client = ["Client", "DefaultClient"].map(Name::fixed).contains(&receiver.name);
    receiver.is("net/http")
        || (is_client && receiver.is_within("net/http"))
        || RESTY.iter().any(|package| receiver.is_within(package))
}

fn joined_paths<'a>(ev: &Evaluator<'a>, parts: impl IntoIterator<Item = Term<'a>>) -> Vec<String> {
    let first_text = |part| crate::shared::routers::path_text(ev, Some(part));
    vec![parts.into_iter().fold(String::new(), |path, part| below(&path, &first_text(part)))]
}

/// The methods that `term` may be or list: `"GET"`, `http.MethodPost`, `[]string{"GET", "HEAD"}`.
pub fn methods<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> Vec<String> {
    let constant = |name: Name| {
        let is_meant =
            |verb: &&&str| [format!("Method{verb}"), verb.to_uppercase()].iter().any(|it| Name::of(it) == name);
        VERBS.iter().find(is_meant).map(|verb| verb.to_uppercase())
    };
    let values = ev.items(term).into_iter().map(|(_, item)| item).chain([term]);
    let mut methods = Vec::new();
    for source in values.flat_map(|value| ev.sources(value)) {
        let method = match *source {
            Source::Text(text) => Some(text.to_owned()),
            Source::Outside(path) => constant(path.name),
            _ => None,
        };
        methods.extend(method.filter(|method| !methods.contains(method)));
    }
    if methods.is_empty() { vec![HOLE.into()] } else { methods }
}
