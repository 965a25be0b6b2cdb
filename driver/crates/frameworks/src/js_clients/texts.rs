//! The language's own functions that make a text.

use crate::javascript::{elements, is_any, is_from};
use crate::shared::url_syntax::below;
use graphify_resolve::{Call, Evaluator, HOLE, Term, joined};

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "URL", "String", "encodeURI", "encodeURIComponent", "toString", "trim", "toLowerCase", "toUpperCase", "replace",
    "replaceAll", "concat", "join", "resolve",
];

pub(super) fn of<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Vec<String>> {
    let name = call.named(NAMES)?;
    let each = |change: fn(&str) -> String| Some(ev.texts(call.receiver()?).iter().map(|it| change(it)).collect());
    match name {
        "URL" if is_any(ev, call.callee, &["URL", "url.URL", "node:url.URL"]) => {
            Some(url(ev, call.arg(0)?, call.arg(1)))
        }
        "String" | "encodeURI" | "encodeURIComponent" => Some(ev.texts(call.arg(0)?)),
        "toString" | "trim" => each(|text| text.trim().to_owned()),
        "toLowerCase" => each(str::to_lowercase),
        "toUpperCase" => each(str::to_uppercase),
        "replace" | "replaceAll" => Some(replaced(ev, call.receiver()?, call.arg(0)?, call.arg(1)?)),
        "concat" => Some(join(ev, call.receiver().into_iter().chain(call.positional()), "")),
        "join" | "resolve" if is_from(ev, call.callee, &["path", "node:path"]) => {
            Some(join(ev, call.positional(), "/"))
        }
        "join" => {
            let parts = Some(elements(ev, call.receiver()?)).filter(|parts| parts.len() > 1)?;
            Some(join(ev, parts.into_iter(), &ev.text(call.arg(0)?)?))
        }
        _ => None,
    }
}

/// `new URL("/users", base)` keeps only the host of its base.
fn url<'a>(ev: &Evaluator<'a>, path: Term<'a>, base: Option<Term<'a>>) -> Vec<String> {
    let Some(base) = base.and_then(|base| ev.texts(base).pop()) else { return ev.texts(path) };
    let host = base.match_indices('/').nth(2).map_or(&*base, |(at, _)| &base[..at]);
    let whole = |path: String| match path {
        _ if path.contains("://") => path,
        _ if path.starts_with('/') => {
            if host.contains("://") {
                below(host, &path)
            } else {
                path
            }
        }
        _ => below(&base, &path),
    };
    ev.texts(path).into_iter().map(whole).collect()
}

/// `"/users/{id}".replace("{id}", id)`. A pattern that is no known text, such as `/\/$/`, is taken to only tidy it.
fn replaced<'a>(ev: &Evaluator<'a>, text: Term<'a>, pattern: Term<'a>, by: Term<'a>) -> Vec<String> {
    let Some(pattern) = ev.text(pattern).filter(|pattern| !pattern.is_empty()) else { return ev.texts(text) };
    let by = Some(ev.texts(by)).filter(|texts| texts.len() == 1).map_or_else(|| HOLE.into(), |texts| texts.concat());
    ev.texts(text).iter().map(|text| text.replace(&pattern, &by)).collect()
}

fn join<'a>(ev: &Evaluator<'a>, parts: impl Iterator<Item = Term<'a>>, between: &str) -> Vec<String> {
    let texts = parts.map(|part| ev.texts(part));
    texts.reduce(|start, end| joined(&joined(&start, &[between.to_owned()]), &end)).unwrap_or_default()
}
