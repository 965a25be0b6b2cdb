//! A route's URL where a template or a string writes it: `href="/owners/{{ owner.id }}/edit"`.

use graphify_index::{Kind, Node};
use regex::Regex;

/// What stands before a path: anything that is no part of one, or a host.
const START: &str = r"(?:^|[^\w/.-]|//[\w.:-]+)";
const END: &str = r"/?(?:$|[^\w/{$<:#-]|#[^{]|</)";
/// A value or an expression in a parameter's place, which may have spaces and quotes.
const PARAMETER: &str = "[^/]+?";

pub(crate) struct Url(Regex);

/// The word to search for: the last whole segment of a route's path. `GET /{id}` has none.
pub(crate) fn word(route: &Node) -> Option<&str> {
    route.name.split('/').skip(1).filter(|segment| !segment.is_empty() && !segment.contains('{')).last()
}

impl Url {
    /// `None` for what is no route.
    pub(super) fn of(node: &Node) -> Option<Self> {
        let (_, path) = node.name.split_once(' ').filter(|_| node.kind == Kind::Route)?;
        let segment = |text: &str| match text {
            _ if text.starts_with("{*") => "/.*".to_owned(),
            _ if text.contains('{') => format!("/{PARAMETER}"),
            _ => format!("/{}", regex::escape(text)),
        };
        let path: String = path.split('/').filter(|text| !text.is_empty()).map(segment).collect();
        Regex::new(&format!("{START}{path}{END}")).ok().map(Self)
    }

    pub(super) fn is_in(&self, line: &str) -> bool {
        self.0.is_match(line)
    }
}
