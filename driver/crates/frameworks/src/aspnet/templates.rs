//! Route templates, and which of a solution's applications a setting belongs to.

use crate::shared::dotnet::{library_call, settings};
use crate::shared::url_syntax::{below, from_braces};
use graphify_facts::inflection::snake_case;
use graphify_resolve::{Call, Evaluator, Unit};

/// `orders/{id?}` serves `orders/{id}` and `orders`, and so does `orders/{id=1}`.
pub fn paths(template: &str) -> Vec<String> {
    let is_optional =
        |last: &str| last.starts_with('{') && last.ends_with('}') && (last.ends_with("?}") || last.contains('='));
    let shorter = |template: &str| -> Option<usize> {
        let (rest, last) = template.rsplit_once('/').unwrap_or(("", template));
        is_optional(last).then_some(rest.len())
    };
    let template = template.trim_start_matches('~').trim_matches('/');
    std::iter::successors(Some(template), |it| Some(&it[..shorter(it)?])).map(from_braces).collect()
}

/// A template that starts with `/` or `~/` stands alone.
pub fn combined(outer: &str, inner: &str) -> String {
    if inner.starts_with(['/', '~']) { inner.to_owned() } else { below(outer, inner) }
}

/// The folder of the nearest `Program.cs` or `Startup.cs`.
fn host<'p>(ev: &Evaluator<'_>, path: &'p str) -> Option<&'p str> {
    let mut folders = path.rmatch_indices('/').map(|(at, _)| &path[..=at]).chain([""]);
    folders.find(|folder| {
        ["Program.cs", "Startup.cs"].iter().any(|name| ev.files.file(&format!("{folder}{name}")).is_some())
    })
}

/// The library's calls of this name that configure the application of `unit`. A class library is in every one.
pub fn configured<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, name: &str) -> Vec<Call<'a>> {
    let applies = |call: &Call<'a>| {
        host(ev, unit.path).zip(host(ev, call.term.unit.path)).is_none_or(|(own, other)| own == other)
    };
    settings(ev, unit, name).into_iter().filter(applies).filter(|&it| library_call(ev, it, &[name]).is_some()).collect()
}

/// What a parameter transformer makes of `MyOrders`. It cannot be run, so its name must say.
pub fn transformed(transformer: &str, text: &str) -> String {
    let says = |words: &[&str]| words.iter().any(|word| transformer.to_lowercase().contains(word));
    match () {
        () if says(&["slug", "kebab", "hyphen", "dash"]) => snake_case(text).replace('_', "-"),
        () if says(&["snake"]) => snake_case(text),
        () => text.to_owned(),
    }
}

/// The name of the transformer that the application applies to `[controller]` and `[action]`, or nothing.
pub fn token_transformer<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>) -> &'a str {
    let conventions = configured(ev, unit, "RouteTokenTransformerConvention");
    conventions.into_iter().find_map(|it| ev.value_of(it.arg(0)?).class()?.text()).unwrap_or_default()
}
