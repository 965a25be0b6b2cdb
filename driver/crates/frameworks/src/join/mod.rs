//! Joining the ports of all files.
//!
//! `router.get("/{id}")` in one file and `app.include_router(router, prefix="/items")` in another make the route
//! `GET /items/{id}` (`routes`). `client.get(f"/items/{key}")` in a third is then matched with it (`matching`), which
//! gives the calls client -> route -> handler. The result depends on the ports alone, so it is simply made again when
//! any of them changes.

mod homes;
pub(crate) mod matching;
mod routes;
mod segments;

use graphify_facts::{Confidence, Name, Relation, SymbolKey, Through};
use graphify_resolve::{Edge, FileId, Joined, Port, Repos, Request, SymbolId, Unresolved, Why};
use homes::Homes;
use matching::RouteTable;
use routes::Served;
use rustc_hash::FxHashMap;

/// An event with more listeners than this is led to the first of them.
const MAX_HANDLERS: usize = 256;

/// The ports of one file.
pub struct FilePorts<'p> {
    pub file: FileId,
    pub path: &'p str,
    pub ports: &'p [Port],
}

/// What each of `files`, which are in the order of their paths, adds to the graph.
pub fn join(files: &[FilePorts<'_>]) -> Vec<Joined> {
    join_repos(files, None)
}

/// The same where the files may be those of several `repos`.
pub fn join_repos(files: &[FilePorts<'_>], repos: Option<&Repos>) -> Vec<Joined> {
    let homes = &Homes::new(files, repos);
    let mut joined: Vec<Joined> = files.iter().map(|_| Joined::default()).collect();
    let served = routes::compose(files, homes);
    for route in &served {
        let (out, file) = (&mut joined[route.place], SymbolId { key: SymbolKey::FILE, ..route.id });
        out.routes.push(route.symbol());
        let contains = Edge { relation: Relation::Contains, ..call(file, None, route.id, route.line) };
        out.edges.push(Edge { confidence: Confidence::Extracted, ..contains });
        out.edges.extend(route.handlers.iter().map(|&handler| call(route.id, Through::Http, handler, route.line)));
    }

    let table = RouteTable::new(served.iter().map(|route| (route.method.as_str(), route.path.as_str())));
    let mut named = FxHashMap::<&str, Vec<usize>>::default();
    for (at, route) in served.iter().enumerate() {
        route.names.iter().for_each(|name| named.entry(name).or_default().push(at));
    }
    let handlers = handlers(files);
    for (place, (file, out)) in files.iter().zip(&mut joined).enumerate() {
        let has_routes = file.ports.iter().any(|port| matches!(port, Port::Route(_) | Port::Mount(_)));
        for port in file.ports {
            match *port {
                // What only looks like a request is there a declaration: `@app.get("/users")`.
                Port::Request(Request { is_guess: true, .. }) if has_routes => {}
                Port::Request(ref request) => {
                    Requests { served: &served, table: &table, named: &named, files, homes }.lead(request, place, out)
                }
                Port::Consumes { through, key, owner, line, is_test } => {
                    let handlers = handlers.get(&key).into_iter().flatten();
                    let handlers = handlers.filter(|it| it.through == through && (is_test || !it.is_test));
                    let is_near = |handler: &Handler| match through {
                        // A plain name, as in a template's `url_for(...)`, joins no two repos.
                        None => homes.repo(place) == homes.repo(handler.place),
                        Some(_) => homes.share_code(place, handler.place),
                    };
                    // A queue joins programs that share no code, unless the sender's own has a handler for it.
                    let is_remote = through == Some(Through::Job) && !handlers.clone().any(is_near);
                    let handlers = handlers.filter(|it| is_near(it) || (is_remote && !it.is_test));
                    out.edges.extend(handlers.take(MAX_HANDLERS).map(|it| call(owner, through, it.id, line)));
                }
                _ => {}
            }
        }
        out.edges.dedup();
    }
    joined
}

struct Handler {
    id: SymbolId,
    through: Option<Through>,
    is_test: bool,
    /// Of its file.
    place: usize,
}

/// By their keys.
fn handlers(files: &[FilePorts<'_>]) -> FxHashMap<Name, Vec<Handler>> {
    let mut handlers = FxHashMap::<Name, Vec<_>>::default();
    for (place, port) in
        files.iter().enumerate().flat_map(|(place, file)| file.ports.iter().map(move |port| (place, port)))
    {
        if let Port::Provides { through, key, handler, is_test } = *port {
            handlers.entry(key).or_default().push(Handler { id: handler, through, is_test, place });
        }
    }
    handlers
}

fn call(source: SymbolId, through: impl Into<Option<Through>>, target: SymbolId, line: u32) -> Edge {
    Edge { source, target, relation: Relation::Calls, confidence: Confidence::Inferred, through: through.into(), line }
}

/// A request that may mean more routes than this says too little about any of them.
const MAX_POSSIBLE: usize = 8;

struct Requests<'j> {
    served: &'j [Served],
    table: &'j RouteTable,
    named: &'j FxHashMap<&'j str, Vec<usize>>,
    files: &'j [FilePorts<'j>],
    homes: &'j Homes<'j>,
}

impl Requests<'_> {
    /// The routes of other repos, where they fit better than what the asker's own has `found`. That is so only if it has
    /// none, a guess, or a route for all URLs. A test of a repo that serves routes asks for those.
    fn or_in_siblings(&self, found: (Vec<usize>, bool), request: &Request, place: usize) -> (Vec<usize>, bool) {
        let is_settled = found.1 && found.0.iter().any(|&at| !self.served[at].path.contains("{*"));
        if !self.homes.are_several() || is_settled || (request.is_test && self.homes.serves_routes(place)) {
            return found;
        }
        self.table.find(&request.method, &request.url, |at| !self.served[at].is_test)
    }

    fn lead(&self, request: &Request, place: usize, out: &mut Joined) {
        let from = self.files[place].path;
        // A test's own application serves only tests.
        let admits =
            |at: usize| (request.is_test || !self.served[at].is_test) && self.homes.sees(place, self.served[at].place);
        let (found, is_certain) = match request.url.split_once(graphify_resolve::NAMED_URL) {
            Some((_, name)) => {
                let name = name.split(['?', '#', '/', graphify_resolve::HOLE]).next().unwrap_or_default();
                let named = self.named.get(name).into_iter().flatten().copied();
                (
                    named
                        .filter(|&at| admits(at) && matching::allows(&self.served[at].method, &request.method))
                        .collect(),
                    true,
                )
            }
            None => self.or_in_siblings(self.table.find(&request.method, &request.url, admits), request, place),
        };
        let nearness = |&at: &usize| graphify_resolve::nearness(self.files[self.served[at].place].path, from);
        let nearest = found.iter().map(nearness).max();
        let routes: Vec<&Served> =
            found.iter().filter(|at| Some(nearness(at)) == nearest).map(|&at| &self.served[at]).collect();
        let is_one_handler = routes.windows(2).all(|pair| pair[0].handlers.first() == pair[1].handlers.first());
        if is_certain && is_one_handler && !request.is_guess {
            out.edges.extend(
                routes
                    .iter()
                    .take(MAX_POSSIBLE)
                    .map(|route| call(request.owner, Through::Http, route.id, request.line)),
            );
        } else if routes.len() <= MAX_POSSIBLE && (is_certain || !request.is_guess) {
            out.possible.extend(routes.iter().map(|route| Unresolved {
                caller: request.owner.key,
                name: Name::of(&route.name()),
                line: request.line,
                through_receiver: false,
                why: Why::Unknown,
                arguments: None,
            }));
        }
    }
}
