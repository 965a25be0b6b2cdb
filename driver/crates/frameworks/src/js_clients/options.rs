//! The method and the URL that a request's options give it.

use crate::shared::url_syntax::{below, replace_between};
use graphify_facts::{Expr, Name};
use graphify_resolve::{Evaluator, HOLE, Source, Term};

/// The `method` of `options`. Without one it is `GET`, unless the options may hold more than is known.
pub(super) fn methods<'a>(ev: &Evaluator<'a>, options: Option<Term<'a>>) -> Vec<String> {
    match options.map(|options| (options, ev.field(options, "method"))) {
        Some((_, Some(method))) => method_texts(ev, method),
        Some((options, None)) if may_hold_more(ev, options) => vec![HOLE.into()],
        _ => vec!["GET".to_owned()],
    }
}

/// In `options.method ?? "GET"`, the default does not count if the first is known.
pub(super) fn method_texts<'a>(ev: &Evaluator<'a>, method: Term<'a>) -> Vec<String> {
    let is_written = |part: Term<'a>| matches!(part.unit.expr(part.expr), Expr::Str(_));
    let given = method.parts().next().filter(|&first| !is_written(first) && ev.text(first).is_some());
    let mut texts = ev.texts(given.unwrap_or(method));
    if texts.iter().any(|text| !text.contains(HOLE)) {
        texts.retain(|text| !text.contains(HOLE));
    }
    texts
}

fn may_hold_more<'a>(ev: &Evaluator<'a>, options: Term<'a>) -> bool {
    let is_unread = |source: &Source<'a>| matches!(source, Source::Param(..) | Source::Call(_) | Source::Outside(_));
    let mut spreads = ev.items(options).into_iter().filter(|(label, _)| *label == Name::SPREAD);
    ev.sources(options).iter().any(is_unread)
        || spreads.any(|(_, spread)| ev.deeper(|| may_hold_more(ev, spread)) != Some(false))
}

/// What `options` put before a relative URL.
pub(super) fn base<'a>(ev: &Evaluator<'a>, options: Term<'a>) -> Option<Term<'a>> {
    ["baseURL", "baseUrl", "prefixUrl"].into_iter().find_map(|key| ev.field(options, key))
}

/// Each text of `url` below each of `base`. A URL with a host of its own takes no base.
pub(super) fn urls<'a>(ev: &Evaluator<'a>, base: Option<Term<'a>>, url: Term<'a>) -> Vec<String> {
    let Some(base) = base else { return ev.texts(url) };
    let whole = |base: &String, url: &String| if url.contains("://") { url.clone() } else { below(base, url) };
    // `/api` and a path that is not known at all say nothing about which route is meant.
    let (bases, urls) =
        (ev.texts(base), ev.texts(url).into_iter().filter(|url| url.is_empty() || url.contains(|c| c != HOLE)));
    urls.flat_map(|url| bases.iter().map(|base| whole(base, &url)).collect::<Vec<_>>()).collect()
}

/// `/users/{id}` with a hole for the parameter that an SDK fills in.
pub(super) fn with_holes(template: &str) -> String {
    replace_between(template, '{', '}', |_| HOLE.into())
}
