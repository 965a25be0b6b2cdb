//! Chains of calls on a builder, which may go on through variables and functions.

use graphify_facts::Name;
use graphify_resolve::{Call, Evaluator, Source, Term};

/// How many calls of one chain are read.
const MAX_LINKS: usize = 2_048;

/// Every call that has made `value` what it is, the last first: `post`, then `get`, for `get(list).post(create)`.
pub fn links<'a>(ev: &Evaluator<'a>, value: Term<'a>) -> Vec<Call<'a>> {
    walk(ev, value, |_| false).0
}

/// The identities of the builders that `value` may be: the call that starts its chain, or else a parameter that only a
/// library fills.
pub fn starts<'a>(ev: &Evaluator<'a>, value: Term<'a>, is_start: impl Fn(Call<'a>) -> bool) -> Vec<Name> {
    let mut starts: Vec<_> = walk(ev, value, is_start).1.into_iter().filter_map(|start| ev.identity(start)).collect();
    starts.sort_unstable();
    starts.dedup();
    starts
}

fn walk<'a>(
    ev: &Evaluator<'a>,
    value: Term<'a>,
    is_start: impl Fn(Call<'a>) -> bool,
) -> (Vec<Call<'a>>, Vec<Source<'a>>) {
    let (mut links, mut starts, mut pending) = (Vec::new(), Vec::new(), vec![value]);
    let mut seen = rustc_hash::FxHashSet::default();
    while let Some(value) = pending.pop().filter(|_| links.len() < MAX_LINKS) {
        for &source in ev.sources(value) {
            match source {
                Source::Call(call) if seen.insert(ev.identity(source)) => {
                    links.push(call);
                    if is_start(call) { starts.push(source) } else { pending.extend(call.receiver()) }
                }
                Source::Param(function, index) if ev.passed(function, index).is_empty() => starts.push(source),
                _ => {}
            }
        }
    }
    (links, starts)
}
