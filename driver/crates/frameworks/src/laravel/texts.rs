//! The functions of PHP and Laravel from which URLs, paths and settings come.

use super::lookup::{file, helper, is_facade};
use crate::shared::formats::percent;
use graphify_resolve::{Call, Evaluator, HOLE, NAMED_URL, Term, Unit, joined};

#[rustfmt::skip]
const FUNCTIONS: &[&str] = &[
    "route", "url", "secure_url", "base_path", "app_path", "module_path", "dirname", "sprintf", "implode", "join", "trim",
    "ltrim", "rtrim", "urlencode", "rawurlencode", "strval", "strtolower", "realpath",
];

pub fn of<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Vec<String>> {
    let by_facade = call.named(&["route", "signedRoute", "temporarySignedRoute", "to"]);
    let name = match by_facade.filter(|_| is_facade(ev, call.callee, "URL")) {
        Some("to") => "url",
        Some(_) => "route",
        None => helper(ev, call, FUNCTIONS)?,
    };
    let texts = ev.texts(call.arg_or(0, "name")?);
    let each = |change: &dyn Fn(&str) -> String| Some(texts.iter().map(|text| change(text)).collect());
    match name {
        "route" => each(&|name| if name.contains(HOLE) { HOLE.into() } else { format!("{NAMED_URL}{name}") }),
        "url" | "secure_url" => each(&|path| {
            let is_whole = path.contains("://") || path.starts_with(['/', HOLE]);
            if is_whole { path.into() } else { format!("/{path}") }
        }),
        "base_path" => each(&|path| path.trim_start_matches('/').into()),
        "app_path" => each(&|path| format!("app/{path}")),
        "module_path" => Some(joined(&[HOLE.into()], &ev.texts(call.arg(1)?))),
        "dirname" if call.arg(1).is_none() => each(&|path| format!("{path}/..")),
        "dirname" => None,
        "sprintf" => Some(percent(ev, &texts, &call.positional().skip(1).collect::<Vec<_>>())),
        "implode" | "join" => {
            let mut items = ev.items(call.arg(1)?).into_iter().map(|(_, item)| ev.texts(item));
            let first = items.next()?;
            Some(items.fold(first, |start, item| joined(&joined(&start, &texts), &item)))
        }
        "trim" | "ltrim" | "rtrim" => {
            let cut = call.arg(1).and_then(|cut| ev.text(cut)).unwrap_or_else(|| " ".into());
            each(&|text| {
                let text = if name == "rtrim" { text } else { text.trim_start_matches(|c| cut.contains(c)) };
                if name == "ltrim" { text } else { text.trim_end_matches(|c| cut.contains(c)) }.into()
            })
        }
        _ => Some(texts),
    }
}

/// What `config('shop.prefix')` is in the repo, where `env('PREFIX', 'shop')` is taken for its default.
pub fn configured<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Term<'a>> {
    match helper(ev, call, &["config", "env"])? {
        "env" => call.arg(1),
        _ => setting(ev, call.term.unit, &ev.text(call.arg(0)?)?).or(call.arg(1)),
    }
}

/// `auth.providers.users` is under `providers`, then `users`, in what `config/auth.php` returns.
pub fn setting<'a>(ev: &Evaluator<'a>, from: &Unit<'a>, key: &str) -> Option<Term<'a>> {
    let mut parts = key.split('.');
    let settings = file(ev, from, &format!("config/{}.php", parts.next()?))?.root().initialiser();
    parts.try_fold(settings, |settings, part| ev.field(settings, part))
}
