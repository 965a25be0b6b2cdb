//! Which route a URL asks for. Of those that fit, the most specific wins, as `/users/me` does over `/users/{id}`.

use super::segments::{Fit, Segment, stem};
use graphify_resolve::{ANY_METHOD, HOLE};
use rustc_hash::FxHashMap;

/// Routes by their method and path, for finding the ones that a URL fits.
pub struct RouteTable {
    routes: Vec<Row>,
    /// By a literal segment and its distance from the end: the last one of each route, and all of them.
    by_last_literal: FxHashMap<(String, usize), Vec<usize>>,
    by_literal: FxHashMap<(String, usize), Vec<usize>>,
    /// By the distance from the end at which they have a parameter.
    by_parameter: FxHashMap<usize, Vec<usize>>,
    /// Those that no literal at a fixed distance from the end leads to.
    others: Vec<usize>,
}

struct Row {
    method: String,
    segments: Vec<Segment>,
    ends_with_slash: bool,
}

/// A request's path.
struct Url {
    parts: Vec<String>,
    /// It starts with something unknown, which may be a host and may also hold a prefix.
    is_open: bool,
    ends_with_slash: bool,
}

/// How well a route fits, in the order in which that counts.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    is_certain: bool,
    /// Only where a part of the route lies in the unknown start of the URL, is this less than the greatest.
    literals: usize,
    fits: Vec<Fit>,
    has_same_end: bool,
    has_same_method: bool,
}

impl RouteTable {
    /// Each route is its method and its path, and is known afterwards by its place among them.
    pub fn new<'r>(routes: impl IntoIterator<Item = (&'r str, &'r str)>) -> Self {
        let (by_last_literal, by_literal, by_parameter) = Default::default();
        let mut table = Self { routes: Vec::new(), by_last_literal, by_literal, by_parameter, others: Vec::new() };
        for (at, (method, path)) in routes.into_iter().enumerate() {
            let segments: Vec<_> = path.split('/').filter(|part| !part.is_empty()).map(Segment::parse).collect();
            let literals = segments.iter().rev().zip(0..).filter_map(|(segment, distance)| match segment {
                Segment::Literal(text) if !segments.contains(&Segment::Rest) => Some((text.clone(), distance)),
                _ => None,
            });
            match literals.clone().next() {
                Some(last) => table.by_last_literal.entry(last).or_default().push(at),
                None => table.others.push(at),
            }
            literals.for_each(|literal| table.by_literal.entry(literal).or_default().push(at));
            for (_, distance) in segments.iter().rev().zip(0..).filter(|(it, _)| !matches!(it, Segment::Literal(_))) {
                table.by_parameter.entry(distance).or_default().push(at);
            }
            table.routes.push(Row { method: method.to_owned(), segments, ends_with_slash: path.ends_with('/') });
        }
        table
    }

    /// The routes among those that `admits` lets in that fit best, and whether that fit is more than a guess.
    pub fn find(&self, method: &str, url: &str, admits: impl Fn(usize) -> bool) -> (Vec<usize>, bool) {
        let Some(url) = Url::parse(url) else { return (Vec::new(), false) };
        let literals = || {
            url.parts
                .iter()
                .rev()
                .zip(0..)
                .flat_map(|(part, distance)| [part.as_str(), stem(part)].map(|it| (it.to_owned(), distance)))
        };
        let best = |candidates: &mut dyn Iterator<Item = &usize>| {
            let candidates = candidates.copied().filter(|&at| admits(at) && allows(&self.routes[at].method, method));
            let mut scored: Vec<_> =
                candidates.filter_map(|at| Some((self.routes[at].score(method, &url)?, at))).collect();
            scored.sort_by(|a, b| b.0.cmp(&a.0).then(a.1.cmp(&b.1)));
            scored.dedup();
            let top = scored.chunk_by(|a, b| a.0 == b.0).next()?;
            Some((top.iter().map(|&(_, at)| at).collect(), top[0].0.is_certain))
        };
        let alike: Vec<&Vec<usize>> = literals().filter_map(|key| self.by_last_literal.get(&key)).collect();
        let exact = best(&mut self.narrowed(&alike, &url).iter().chain(&self.others));
        let rarest = || literals().filter_map(|key| self.by_literal.get(&key)).min_by_key(|routes| routes.len());
        exact.or_else(|| best(&mut rarest()?.iter())).unwrap_or_default()
    }

    /// The routes in the lists `alike`, or as many of them as can fit. A thousand routes may end in `/edit`, and few
    /// of them have `owners` or a parameter where `/owners/7/edit` has that word.
    fn narrowed(&self, alike: &[&Vec<usize>], url: &Url) -> Vec<usize> {
        let size = |lists: &[&Vec<usize>]| lists.iter().map(|list| list.len()).sum::<usize>();
        let fitting = |(part, distance): (&String, usize)| {
            let literal = [part.as_str(), stem(part)].map(|text| self.by_literal.get(&(text.to_owned(), distance)));
            literal.into_iter().chain([self.by_parameter.get(&distance)]).flatten().collect::<Vec<_>>()
        };
        let known = url.parts.iter().rev().zip(0..).filter(|(part, _)| !part.contains(HOLE));
        match known.map(fitting).min_by_key(|lists| size(lists)).filter(|lists| size(lists) < size(alike)) {
            Some(fewer) => {
                let is_alike = |at: &usize| alike.iter().any(|list| list.binary_search(at).is_ok());
                fewer.into_iter().flatten().copied().filter(is_alike).collect()
            }
            None => alike.iter().copied().flatten().copied().collect(),
        }
    }
}

pub(super) fn allows(served: &str, asked: &str) -> bool {
    served == asked || served == ANY_METHOD || asked == ANY_METHOD || (served, asked) == ("GET", "HEAD")
}

impl Row {
    fn score(&self, method: &str, url: &Url) -> Option<Score> {
        let (fixed, has_rest) = match self.segments.iter().position(|segment| *segment == Segment::Rest) {
            Some(at) => (&self.segments[..at], true),
            None => (&self.segments[..], false),
        };
        if url.parts.len() > fixed.len() && !has_rest {
            return None;
        }
        // What the URL lacks at its start may be in a base URL.
        let hidden = fixed.len().saturating_sub(url.parts.len());
        let mut fits = fixed[hidden..]
            .iter()
            .zip(&url.parts)
            .map(|(segment, part)| segment.fit(part))
            .collect::<Option<Vec<_>>>()?;
        let literals = fits.iter().filter(|&&fit| fit >= Fit::Formatted).count();
        // `/` is served by its own route before `/{*rest}`.
        fits.push(if has_rest { Fit::Rest } else { Fit::Literal });
        // A catch-all gets what no other route wants, which a URL that is only partly known does not show.
        let is_vague = url.is_open || (has_rest && url.parts.iter().any(|part| part.contains(HOLE)));
        if (hidden > 0 || is_vague) && literals == 0 || (hidden > 0 && has_rest) {
            return None;
        }
        let is_base = fixed[..hidden].iter().all(|segment| matches!(segment, Segment::Literal(_)));
        Some(Score {
            is_certain: (hidden == 0 || (url.is_open && is_base)) && !fits.contains(&Fit::Guess),
            literals: if url.is_open { 2 * literals + usize::from(hidden == 0) } else { usize::from(hidden == 0) },
            fits,
            has_same_end: self.ends_with_slash == url.ends_with_slash,
            has_same_method: self.method == method,
        })
    }
}

impl Url {
    /// `None` for another site's URL, and for one of which too little is known.
    fn parse(url: &str) -> Option<Self> {
        let url = url.split(['?', '#']).next().unwrap_or_default().to_lowercase();
        let (path, is_open) = match url.split_once("://").map(|(_, rest)| rest.split_once('/').unwrap_or((rest, ""))) {
            Some((host, _)) if !may_be_own(host) => return None,
            Some((host, path)) => (path, host.ends_with(HOLE)),
            None => (url.trim_start_matches(HOLE), !url.starts_with('/')),
        };
        let parts: Vec<String> =
            path.split('/').filter(|part| !matches!(*part, "" | "." | "..")).map(String::from).collect();
        let is_known = !is_open || parts.iter().any(|part| part.contains(|c| c != HOLE));
        is_known.then(|| Self { parts, is_open, ends_with_slash: path.ends_with('/') })
    }
}

/// `localhost:8000` and a service's name such as `orders` may be the repo's own server. `api.stripe.com` is not.
fn may_be_own(host: &str) -> bool {
    let name = host.split(':').next().unwrap_or_default();
    match name.rsplit_once('.') {
        None => true,
        Some((_, last)) => {
            matches!(last, "localhost" | "local" | "test" | "internal") || !last.contains(char::is_alphabetic)
        }
    }
}
