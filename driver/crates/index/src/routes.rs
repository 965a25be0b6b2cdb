//! The routes that a method and a URL ask for, and the handler of a route.
//!
//! `GET /owners/:id`, `GET /owners/<int:pk>` and `GET https://example.com/owners/7?tab=pets` all mean `GET /owners/{id}`.

use graphify_frameworks::RouteTable;
use graphify_resolve::{ANY_METHOD, HOLE};

use crate::{Direction, Graph, Node, Result};

const METHODS: &[&str] = &["ANY", "CONNECT", "DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT", "TRACE"];
/// What stands for a parameter of one segment, and for all that follows, in the shape of a path.
const PARAMETER: &str = "{}";
const REST: &str = "{*}";

/// A route's name or a request, as a person writes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RouteName {
    /// In upper case.
    pub method: Option<String>,
    /// From its first `/`, without a host, a query or a fragment.
    pub path: String,
}

/// The routes that a name means.
pub struct RouteMatches {
    pub routes: Vec<Node>,
    /// `false` if they fit only with a prefix that the name lacks, or with a literal where it has a parameter.
    pub is_certain: bool,
}

impl RouteName {
    /// Reads `POST /a`, `/a`, a whole URL, or a log's `GET /a HTTP/1.1`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut words: Vec<&str> = text.split_whitespace().collect();
        words.pop_if(|last| last.starts_with("HTTP/"));
        let (method, url) = match words[..] {
            [url] => (None, url),
            [method, url] if METHODS.contains(&method.to_uppercase().as_str()) => (Some(method.to_uppercase()), url),
            _ => return None,
        };
        let path = match url.strip_prefix("https://").or_else(|| url.strip_prefix("http://")) {
            Some(from_host) => from_host.find('/').map_or("/", |slash| &from_host[slash..]),
            None if url.starts_with('/') => url,
            None if method.is_some() && url.contains('/') => &format!("/{url}"),
            None => return None,
        };
        Some(Self { method, path: without_query(path).to_owned() })
    }

    fn allows(&self, route: &Node) -> bool {
        let (served, _) = method_and_path(route);
        self.method.as_deref().is_none_or(|asked| asked == served || asked == ANY_METHOD || served == ANY_METHOD)
    }
}

/// The `?` of `/a/{id?}` and the `#` of `/a/#{id}` start neither a query nor a fragment.
fn without_query(path: &str) -> &str {
    let ends = |&(at, _): &(usize, &str)| !path[at + 1..].starts_with(['{', '}']);
    path.match_indices(['?', '#']).find(ends).map_or(path, |(at, _)| &path[..at])
}

fn method_and_path(route: &Node) -> (&str, &str) {
    route.name.split_once(' ').unwrap_or((ANY_METHOD, &route.name))
}

/// The segments of a path, with one spelling for every parameter.
fn shape(path: &str) -> Vec<String> {
    let segment = |text: &str| {
        let is_enclosed = [("{", "}"), ("<", ">"), ("[", "]"), ("${", "}"), ("#{", "}"), ("(?P<", ")")]
            .iter()
            .any(|(open, close)| text.starts_with(open) && text.ends_with(close) && !text.contains("}.{"));
        let is_rest = ["{*", "*", "[...", "[[...", "<path:"].iter().any(|start| text.starts_with(start));
        if is_rest || text.ends_with("...}") || text.ends_with(":path}") {
            REST.to_owned()
        } else if is_enclosed || text.starts_with([':', '$']) || matches!(text, "%s" | "%d") {
            PARAMETER.to_owned()
        } else {
            // `{name}.svg` is `{id}.svg`.
            let pieces = text.split('{').map(|piece| piece.split_once('}').map_or(piece, |(_, after)| after));
            pieces.collect::<Vec<_>>().join(PARAMETER).to_lowercase()
        }
    };
    path.split('/').filter(|text| !text.is_empty()).map(segment).collect()
}

impl Graph {
    /// The routes of that very name, else those of its shape, else those that would serve it as a request.
    pub fn routes_for(&self, name: &RouteName) -> Result<RouteMatches> {
        let (all, asked) = (self.routes()?, shape(&name.path));
        let mut routes: Vec<Node> = all
            .iter()
            .filter(|route| name.allows(route) && shape(method_and_path(route).1) == asked)
            .cloned()
            .collect();
        let closeness = |route: &Node| {
            let (method, path) = method_and_path(route);
            (!route.is_test, name.method.as_deref() == Some(method), name.method.is_some() && path == name.path)
        };
        if let Some(best) = routes.iter().map(closeness).max() {
            routes.retain(|route| closeness(route) == best);
            return Ok(RouteMatches { routes, is_certain: true });
        }

        let table = RouteTable::new(all.iter().map(method_and_path));
        let url = format!("/{}", asked.join("/")).replace(REST, PARAMETER).replace(PARAMETER, &HOLE.to_string());
        let find = |in_tests: bool| {
            table.find(name.method.as_deref().unwrap_or(ANY_METHOD), &url, |at| all[at].is_test == in_tests)
        };
        let (found, is_certain) =
            Some(find(false)).filter(|(found, _)| !found.is_empty()).unwrap_or_else(|| find(true));
        Ok(RouteMatches { routes: found.into_iter().map(|at| all[at].clone()).collect(), is_certain })
    }

    /// The definition that serves a route. A handler that is written in place has none.
    pub fn handler(&self, route: &Node) -> Result<Option<Node>> {
        let Some(&first) = self.run_by_route(route.id)?.first() else { return Ok(None) };
        // In `app.get("/a", () => load())`, the code around the route calls `load` itself, from that line on.
        for edge in self.edges(first, Direction::In)? {
            if edge.path == route.path && edge.line >= route.line && edge.through.is_none() && edge.source != first {
                let caller = self.node(edge.source)?;
                let is_around = caller.start_line <= route.line && route.line <= caller.end_line;
                if is_around && matches!(edge.relation, crate::Relation::Calls | crate::Relation::Instantiates) {
                    return Ok(None);
                }
            }
        }
        self.node(first).map(Some)
    }
}
