//! The routes that a change added, moved or removed, and the requests that it left without one.
//!
//! The ports are joined twice: as they are, and with the earlier routes and mounts in place of the present ones. The
//! requests are the present ones both times, so `get("/items")` is broken if only the earlier routes serve it.

use std::collections::BTreeMap;

use graphify_facts::{Relation, Through};
use graphify_frameworks::FilePorts;
use graphify_resolve::{FileId, Joined, Port, Repos, Workspace};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::earlier::Earlier;
use super::versions::{Versions, node};
use super::{Breakage, BrokenReference, Diff, DiffEntry, DiffKind, MAX_DIFF_FILES, suspects};
use crate::update::resolver;
use crate::update::workspace::StoredWorkspace;
use crate::{Node, NodeId, Result};

/// The ports of each file that has any, by its path.
type Ports = BTreeMap<String, (FileId, Vec<Port>)>;

/// What one join gives.
struct Served {
    /// In source order, each with what handles it.
    routes: Vec<(Node, Vec<NodeId>)>,
    /// Each request that leads to a route: its path, line and owner, and that route.
    requests: Vec<((String, u32, NodeId), NodeId)>,
    /// The requests that may.
    possible: FxHashSet<(String, u32, NodeId)>,
}

/// Adds to `diff` what happened to routes. Needs a worker's stack.
pub(super) fn compare(now: &StoredWorkspace, files: &[Versions], diff: &mut Diff) -> Result<()> {
    let stored = now.store().ports()?;
    let present: Ports = stored.into_iter().map(|it| (it.path, (it.file, it.ports))).collect();
    let former = with_earlier_routes(now, files, &present)?;
    if former == present {
        return Ok(());
    }
    let (before, after) = (Served::of(&former, now.repos()), Served::of(&present, now.repos()));
    let ids = |served: &Served| served.routes.iter().map(|(route, _)| route.id).collect::<FxHashSet<_>>();
    let (old_ids, new_ids) = (ids(&before), ids(&after));
    let mut gone: Vec<_> = before.routes.iter().filter(|(route, _)| !new_ids.contains(&route.id)).collect();
    diff.removed.extend(gone.iter().map(|(route, _)| route.clone()));

    let old: FxHashMap<NodeId, _> =
        before.routes.iter().map(|(route, handlers)| (route.id, (route, handlers))).collect();
    for (route, handlers) in &after.routes {
        let edit = if old_ids.contains(&route.id) {
            old.get(&route.id).is_some_and(|(_, was)| *was != handlers).then_some(DiffKind::Modified)
        } else {
            let same = gone.iter().position(|(_, was)| !was.is_empty() && was.first() == handlers.first());
            Some(same.map_or(DiffKind::Added, |place| DiffKind::Renamed(Box::new(gone.remove(place).0.clone()))))
        };
        diff.edits.extend(edit.map(|edit| DiffEntry { node: route.clone(), edit }));
    }
    let unplaced = |route: &Node| Node { parent: None, ..route.clone() };
    diff.edits.extend(gone.into_iter().map(|(route, _)| DiffEntry { node: unplaced(route), edit: DiffKind::Removed }));

    let handler_now: FxHashMap<NodeId, _> = after.routes.iter().map(|(route, by)| (route.id, by.first())).collect();
    let led_now: FxHashMap<_, NodeId> = after.requests.iter().map(|(site, route)| (site, *route)).collect();
    let mut seen = FxHashSet::default();
    for (site @ (path, line, source), route) in &before.requests {
        let Some(&(target, handlers)) = old.get(route).filter(|_| !new_ids.contains(route)) else { continue };
        let successor = led_now.get(site).and_then(|route| handler_now.get(route));
        let is_renamed = |handler: &NodeId| diff.removed.iter().any(|gone| gone.id == *handler);
        // A route such as `/{*rest}` that takes the request now most likely does something else with it.
        let is_served =
            successor.is_some_and(|now| *now == handlers.first() || handlers.first().is_some_and(is_renamed));
        if !is_served && seen.insert(site) {
            diff.broken.push(BrokenReference {
                source: *source,
                path: path.clone(),
                line: *line,
                target: target.clone(),
                relation: Relation::Calls,
                breakage: Breakage::Name,
                is_certain: successor.is_none() && !after.possible.contains(site),
            });
        }
    }
    Ok(())
}

/// Only a changed file, or one that read something which changed, can have had other routes.
fn with_earlier_routes(now: &StoredWorkspace, files: &[Versions], present: &Ports) -> Result<Ports> {
    let earlier = Earlier::new(now, files);
    let mut doubted = if present.is_empty() { Vec::new() } else { suspects::readers(now, &suspects::changes(files))? };
    let serves = |port: &Port| matches!(port, Port::Route(_) | Port::Mount(_));
    doubted.retain(|&file| present.get(now.path(file)).is_some_and(|(_, ports)| ports.iter().any(serves)));
    doubted.truncate(MAX_DIFF_FILES);
    doubted.extend(files.iter().map(|file| file.id));

    let resolver = resolver(&earlier);
    // A file on which the resolver fails has no ports in the graph either.
    let resolve = |file| std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| resolver.resolve(file).ports));
    let found: Vec<_> = doubted.par_iter().map(|&file| (file, resolve(file).unwrap_or_default())).collect();
    let mut former = present.clone();
    for (file, mut routes) in found {
        routes.retain(serves);
        let (_, ports) = former.entry(earlier.path(file).to_owned()).or_insert((file, Vec::new()));
        if !ports.iter().filter(|port| serves(port)).eq(&routes) {
            ports.retain(|port| !serves(port));
            ports.extend(routes);
        }
    }
    former.retain(|_, (_, ports)| !ports.is_empty());
    Ok(former)
}

impl Served {
    fn of(ports: &Ports, repos: Option<&Repos>) -> Self {
        let files: Vec<_> = ports.iter().map(|(path, (file, ports))| FilePorts { file: *file, path, ports }).collect();
        let mut served = Self { routes: Vec::new(), requests: Vec::new(), possible: FxHashSet::default() };
        for (file, Joined { routes, edges, possible }) in
            files.iter().zip(graphify_frameworks::join_repos(&files, repos))
        {
            let mut handlers: FxHashMap<_, Vec<NodeId>> =
                routes.iter().map(|route| (NodeId::new(file.file, route.key), Vec::new())).collect();
            for edge in edges.iter().filter(|edge| edge.through == Some(Through::Http)) {
                match handlers.get_mut(&edge.source.into()) {
                    Some(handlers) => handlers.push(edge.target.into()),
                    None => {
                        served.requests.push(((file.path.into(), edge.line, edge.source.into()), edge.target.into()))
                    }
                }
            }
            served
                .possible
                .extend(possible.iter().map(|it| (file.path.into(), it.line, NodeId::new(file.file, it.caller))));
            served.routes.extend(routes.into_iter().map(|route| {
                let route = node(route, file.file, file.path);
                let handlers = handlers.remove(&route.id).unwrap_or_default();
                (route, handlers)
            }));
        }
        served
    }
}
