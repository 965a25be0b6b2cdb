//! Composing each route's whole path from the routers above it.

use super::{FilePorts, Homes};
use crate::shared::url_syntax::below;
use graphify_facts::{Name, Symbol, SymbolKey};
use graphify_resolve::{HOLE, Mount, Port, SymbolId};
use rustc_hash::FxHashMap;

/// How deep routers are mounted in each other, and at how many prefixes one is served.
const MAX_DEPTH: usize = 16;
const MAX_PREFIXES: usize = 32;

/// A route at one of its whole paths.
pub(super) struct Served {
    pub id: SymbolId,
    /// Of its file, among the files with ports.
    pub place: usize,
    pub method: String,
    pub path: String,
    /// What code calls it to get its URL.
    pub names: Vec<String>,
    pub handlers: Vec<SymbolId>,
    pub line: u32,
    pub is_test: bool,
}

impl Served {
    /// `GET /owners/{id}`
    pub fn name(&self) -> String {
        format!("{} {}", self.method, self.path.replace("{#", "{").replace("{*_}", ""))
    }

    pub fn symbol(&self) -> Symbol {
        Symbol::route(self.id.key, self.name(), self.line, self.is_test)
    }
}

/// Where a router is served.
#[derive(Clone, Default)]
struct Position {
    prefix: String,
    name_prefix: String,
    guards: Vec<SymbolId>,
}

struct Routers<'p> {
    /// By the router that is mounted, each with the place of its file.
    mounts: FxHashMap<Name, Vec<(&'p Mount, usize)>>,
    /// By router and repo. A framework's root router has one name in every repo.
    positions: FxHashMap<(Name, usize), Vec<Position>>,
    homes: &'p Homes<'p>,
}

impl Routers<'_> {
    fn positions(&mut self, router: Name, place: usize, depth: usize) -> Vec<Position> {
        let key = (router, self.homes.repo(place));
        if let Some(known) = self.positions.get(&key) {
            return known.clone();
        }
        // A router that is mounted in itself adds nothing the second time.
        self.positions.insert(key, Vec::new());
        let mut mounts = self.mounts.get(&router).filter(|_| depth < MAX_DEPTH).cloned().unwrap_or_default();
        mounts.retain(|&(_, mounter)| self.homes.sees(mounter, place));
        let rank = |mount: &Mount| (mount.is_fallback, mount.is_test);
        let best = mounts.iter().map(|(mount, _)| rank(mount)).min();
        mounts.retain(|(mount, _)| Some(rank(mount)) == best);
        let mut positions = Vec::new();
        for (mount, mounter) in mounts {
            positions.extend(self.positions(mount.parent, mounter, depth + 1).into_iter().map(|outer| Position {
                prefix: below(&outer.prefix, &mount.prefix),
                name_prefix: outer.name_prefix + &mount.name_prefix,
                guards: [outer.guards, mount.guards.clone()].concat(),
            }));
            positions.truncate(MAX_PREFIXES);
        }
        positions.extend(positions.is_empty().then(Position::default));
        self.positions.insert(key, positions.clone());
        positions
    }
}

/// Every route at each of its paths, in the order of the source. Those of one name in one file are one.
pub(super) fn compose(files: &[FilePorts<'_>], homes: &Homes<'_>) -> Vec<Served> {
    let mut routers = Routers { mounts: FxHashMap::default(), positions: FxHashMap::default(), homes };
    for (place, file) in files.iter().enumerate() {
        for port in file.ports {
            if let Port::Mount(mount) = port {
                routers.mounts.entry(mount.child).or_default().push((mount, place));
            }
        }
    }
    let (mut served, mut places) = (Vec::<Served>::new(), FxHashMap::default());
    for (place, file) in files.iter().enumerate() {
        let routes =
            file.ports.iter().filter_map(|port| if let Port::Route(route) = port { Some(route) } else { None });
        for route in routes {
            for Position { prefix, name_prefix, guards } in routers.positions(route.router, place, 0) {
                let path = format!("/{}", below(&prefix, &route.path).trim_start_matches('/')).replace(HOLE, "{}");
                let (method, line, is_test) = (route.method.clone(), route.line, route.is_test);
                let id = SymbolId { file: file.file, key: SymbolKey::FILE };
                let mut new =
                    Served { id, place, method, path, names: Vec::new(), handlers: Vec::new(), line, is_test };
                new.id.key = SymbolKey(Name::fixed("<route>").child(Name::of(&new.name())).0 as u32);
                let at = *places.entry(new.id).or_insert(served.len());
                served.extend((at == served.len()).then_some(new));
                served[at].names.extend((!route.name.is_empty()).then(|| name_prefix + &route.name));
                for &handler in route.handlers.iter().chain(&guards) {
                    if !served[at].handlers.contains(&handler) {
                        served[at].handlers.push(handler);
                    }
                }
            }
        }
    }
    served
}
