//! Joining the ports of all files.
//!
//! `router.get("/{id}")` in one file and `app.include_router(router, prefix="/items")` in another make the route
//! `GET /items/{id}` (`routes`). `client.get(f"/items/{key}")` in a third is then matched with it (`matching`), which
//! gives the calls client -> route -> handler. The result depends on the ports alone, so it is simply made again when
//! any of them changes.

pub(crate) mod matching;
mod routes;
mod segments;

use graphify_facts::{Confidence, Name, Relation, SymbolKey, Through};
use graphify_resolve::{Edge, FileId, Joined, Port, Request, SymbolId, Unresolved, Why};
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
    let mut joined: Vec<Joined> = files.iter().map(|_| Joined::default()).collect();
    let served = routes::compose(files);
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
    for (file, out) in files.iter().zip(&mut joined) {
        for port in file.ports {
            match *port {
                Port::Request(ref request) => {
                    Requests { served: &served, table: &table, named: &named, files }.lead(request, file.path, out)
                }
                Port::Consumes { through, key, owner, line, is_test } => {
                    let handlers = handlers.get(&key).into_iter().flatten();
                    let handlers = handlers.filter(|it| it.through == through && (is_test || !it.is_test));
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
}

/// By their keys.
fn handlers(files: &[FilePorts<'_>]) -> FxHashMap<Name, Vec<Handler>> {
    let mut handlers = FxHashMap::<Name, Vec<_>>::default();
    for port in files.iter().flat_map(|file| file.ports) {
        if let Port::Provides { through, key, handler, is_test } = *port {
            handlers.entry(key).or_default().push(Handler { id: handler, through, is_test });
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
}

impl Requests<'_> {
    fn lead(&self, request: &Request, from: &str, out: &mut Joined) {
        // A test's own application serves only tests.
        let admits = |at: usize| request.is_test || !self.served[at].is_test;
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
            None => self.table.find(&request.method, &request.url, admits),
        };
        let nearness = |&at: &usize| {
            self.files[self.served[at].place].path.split('/').zip(from.split('/')).take_while(|(a, b)| a == b).count()
        };
        let nearest = found.iter().map(nearness).max();
        let routes: Vec<&Served> =
            found.iter().filter(|at| Some(nearness(at)) == nearest).map(|&at| &self.served[at]).collect();
        let is_one_handler = routes.windows(2).all(|pair| pair[0].handlers.first() == pair[1].handlers.first());
        if is_certain && is_one_handler {
            out.edges.extend(
                routes
                    .iter()
                    .take(MAX_POSSIBLE)
                    .map(|route| call(request.owner, Through::Http, route.id, request.line)),
            );
        } else if routes.len() <= MAX_POSSIBLE {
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
