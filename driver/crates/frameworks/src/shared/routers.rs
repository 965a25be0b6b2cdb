//! Routers that are values: which one an expression means, and what prefix it is given.

use graphify_facts::Name;
use graphify_resolve::{Evaluator, Source, Term};

/// The identities of the routers that `term` may be: the calls that made them, or else the parameter that they
/// arrive by, as in `group("/api", (router) => ...)`.
pub fn identities<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> Vec<Name> {
    let of = |test: fn(&Source<'a>) -> bool| -> Vec<Name> {
        ev.sources(term).iter().filter(|source| test(source)).filter_map(|&source| ev.identity(source)).collect()
    };
    let made = of(|source| matches!(source, Source::Call(_)));
    let mut identities = if made.is_empty() { of(|source| matches!(source, Source::Param(..))) } else { made };
    if identities.is_empty() {
        identities.extend(of(|source| matches!(source, Source::Variable(_) | Source::Def(..))).last());
    }
    identities.sort_unstable();
    identities.dedup();
    identities
}

/// The one text to take for a path or a prefix: the first that is known in full. None is the empty one.
pub fn path_text<'a>(ev: &Evaluator<'a>, term: Option<Term<'a>>) -> String {
    term.and_then(|term| ev.text(term).or_else(|| ev.texts(term).into_iter().next())).unwrap_or_default()
}
