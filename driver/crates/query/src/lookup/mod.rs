//! From a name, as an agent or a person writes it, to the definitions that it can mean.
//!
//! The readings are tried from the most exact to the least: a route, a place, a file, a symbol in a file, a symbol, an
//! inherited member, a frame of a stack trace, and last a part of a name.

mod frame;
mod place;
mod route;
mod spelling;
mod symbol;
mod trace;

use std::cmp::Reverse;
use std::iter;

use graphify_api::NotFound;
use graphify_index::{Kind, Node, Result, RouteName};

use crate::{Query, terms};

/// One way to read a name, tried only if the more exact ones find nothing.
type Reading<'a> = &'a dyn Fn() -> Result<Vec<Node>>;

/// What a name matches: at least one definition.
pub(crate) struct Matches {
    name: String,
    pub(crate) best: Node,
    /// Best ranked first.
    pub(crate) others: Vec<Node>,
    pub(crate) fit: Fit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fit {
    Exact,
    /// The named type has the member from a base.
    Inherited,
    Partial,
}

impl Matches {
    /// For a definition that was chosen, not named.
    pub(crate) fn only(node: Node) -> Self {
        Self { name: terms::symbol(&node), best: node, others: Vec::new(), fit: Fit::Exact }
    }

    pub(crate) fn count(&self) -> usize {
        1 + self.others.len()
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Node> {
        iter::once(&self.best).chain(&self.others)
    }

    /// What the caller must be told when the answer is about `chosen`, unless that is all the name could mean.
    pub(crate) fn notice(&self, chosen: &Node) -> Option<String> {
        let (name, symbol, count) = (&self.name, terms::symbol(chosen), self.count());
        Some(match (self.fit, count) {
            (Fit::Exact, 1) if chosen.kind == Kind::Route && *name != symbol => {
                format!("`{name}` is the route {symbol}.")
            }
            (Fit::Exact, 1) => return None,
            (Fit::Inherited, 1) => format!("`{name}` is inherited: it is defined as {symbol}."),
            (Fit::Partial, 1) => format!("Nothing is named `{name}`; {symbol} is a partial match."),
            (Fit::Partial, _) => format!("Nothing is named `{name}`; {symbol} is one of {count} partial matches."),
            _ if chosen.kind == Kind::File => format!("`{name}` names {count} files; this is {symbol}."),
            _ if chosen.kind == Kind::Route => {
                format!("`{name}` fits {count} routes; this is {symbol} in {}.", chosen.path)
            }
            _ => format!(
                "`{name}` has {count} definitions; this is {symbol} in {}. Name another by its `at`.",
                chosen.path
            ),
        })
    }

    /// The same, for an answer that is about all of the definitions.
    pub(crate) fn notice_of_all(&self) -> Option<String> {
        if self.fit == Fit::Exact && self.count() > 1 {
            Some(format!("`{}` has {} definitions; all were tried.", self.name, self.count()))
        } else {
            self.notice(&self.best)
        }
    }
}

impl Query<'_> {
    /// The definitions that `name` can mean, or else the answer that says there are none.
    pub(crate) fn look_up(&self, name: &str) -> Result<std::result::Result<Matches, NotFound>> {
        let name = name.trim().trim_matches('`');
        let (nodes, fit) = self.read_name(name)?;
        let mut nodes = nodes.into_iter();
        if let Some(best) = nodes.next() {
            return Ok(Ok(Matches { name: name.to_owned(), best, others: nodes.collect(), fit }));
        }
        if let Some(route) = RouteName::parse(name).filter(|route| route.method.is_some() || name.contains("://")) {
            return self.missing_route(name, &route).map(Err);
        }
        let nearest = self.nearest(name)?;
        let last_word = name.rsplit(|c: char| !c.is_alphanumeric() && c != '_').find(|word| !word.is_empty());
        let gaps = self.gaps(last_word.as_slice(), &[name])?;
        Ok(Err(NotFound {
            message: [vec![format!("Nothing in the graph matches `{name}`.")], gaps].concat().join(" "),
            suggestions: nearest.iter().map(|node| self.viewpoint.definition(node)).collect(),
        }))
    }

    /// The definitions whose names are a few keystrokes from `name`, nearest first.
    pub(crate) fn nearest(&self, name: &str) -> Result<Vec<Node>> {
        spelling::nearest(&self.graph, name)
    }

    fn read_name(&self, name: &str) -> Result<(Vec<Node>, Fit)> {
        let is_request = RouteName::parse(name).is_some_and(|route| route.method.is_some());
        match self.read_whole_name(name)? {
            whole if is_request => Ok(whole),
            (nodes, _) if nodes.is_empty() && self.at_place(name)?.is_none() => {
                let nodes = symbol::below_package(&self.graph, name)?;
                Ok((if nodes.is_empty() { spelling::partial(&self.graph, name)? } else { nodes }, Fit::Partial))
            }
            whole => Ok(whole),
        }
    }

    /// Every reading but that of a part of a name, so nothing is scanned.
    pub(crate) fn read_whole_name(&self, name: &str) -> Result<(Vec<Node>, Fit)> {
        let route = RouteName::parse(name);
        if let Some(request) = route.as_ref().filter(|route| route.method.is_some()) {
            return self.routes_named(request);
        }
        if let Some(nodes) = self.at_place(name)? {
            return Ok((nodes, Fit::Exact));
        }
        let readings: [(Reading, Fit); 4] = [
            (&|| self.files(name), Fit::Exact),
            (&|| self.in_file(name), Fit::Exact),
            (&|| symbol::named(&self.graph, name), Fit::Exact),
            (&|| symbol::inherited(&self.graph, name), Fit::Inherited),
        ];
        for (read, fit) in readings {
            let nodes = read()?;
            if !nodes.is_empty() {
                return Ok((nodes, fit));
            }
        }
        // `/login` may be a path on disk, so without a method it has to fit a route well.
        if let Some((routes, Fit::Exact)) = route.map(|route| self.routes_named(&route)).transpose()?
            && routes.first().is_some_and(|route| !route.name.contains("{*") || !name.contains('.'))
        {
            return Ok((routes, Fit::Exact));
        }
        let is_plain = name.chars().all(|character| character.is_alphanumeric() || character == '_');
        if is_plain { Ok((Vec::new(), Fit::Exact)) } else { self.in_frame(name) }
    }
}

/// Sorts the likeliest meaning first: outside tests, then the closest, then what is no field, then the most used. Ties keep their order.
fn rank<T: Ord>(nodes: &mut [Node], closeness: impl Fn(&Node) -> T) {
    nodes.sort_by_cached_key(|node| {
        let is_field = matches!(node.kind, Kind::Field | Kind::Variant);
        (node.is_test, Reverse(closeness(node)), is_field, Reverse(node.uses), Reverse(node.degree))
    });
}

/// Keeps only the `preferred` nodes, if there are any.
fn narrow(nodes: &mut Vec<Node>, preferred: impl Fn(&Node) -> bool) {
    if nodes.iter().any(&preferred) {
        nodes.retain(preferred);
    }
}
