//! Works out the figures of a [`Summary`] that follow from the tables.

use std::cmp::Reverse;

use graphify_facts::Through;
use graphify_store::{Role, Store};
use rustc_hash::{FxHashMap, FxHashSet};

use super::is_landmark;
use super::parts::Parts;
use crate::{Hub, Node, NodeId, Result, Summary};

const HUBS: usize = 10;
/// The hubs are chosen among this many of the best-connected definitions, and ten times as many if there are several parts.
const CANDIDATES: usize = 30;
const STORED_NOTES: usize = 50;

pub(crate) fn recompute(store: &Store, summary: &mut Summary) -> Result<()> {
    summary.languages = store.language_shares()?;
    summary.files = summary.languages.iter().map(|language| language.files).sum();
    summary.nodes = summary.languages.iter().map(|language| language.nodes).sum();
    summary.call_sites = store.call_sites()?;

    summary.hubs = hubs(store)?.into_iter().map(hub).collect();

    let mut notes = store.file_notes()?;
    summary.skipped = notes.iter().filter(|note| note.skipped).count() as u64;
    summary.partly_read = notes.len() as u64 - summary.skipped;
    notes.truncate(STORED_NOTES);
    summary.notes = notes;
    Ok(())
}

/// The product's best-connected definitions, with a share for each part. A type's links to its own fields do not count,
/// nor do those from routes, of which a filter may have hundreds.
fn hubs(store: &Store) -> Result<Vec<Node>> {
    let parts = Parts::of(store)?;
    let limit = if parts.are_several() { 10 * CANDIDATES } else { CANDIDATES };
    let is_eligible = |node: &Node| is_landmark(node.kind) && !node.is_test;
    let mut candidates =
        store.best_connected(limit, |node| is_eligible(node) && parts.role(&node.path) == Role::Product)?;
    if candidates.is_empty() {
        candidates = store.best_connected(limit, is_eligible)?;
    }
    let (mut scored, guarded) = (Vec::new(), routes_by_target(store)?);
    for node in candidates {
        let fields = if node.kind.is_type() { store.count_fields(node.id)? } else { 0 };
        let links = node.degree.saturating_sub(fields + guarded.get(&node.id).copied().unwrap_or(0));
        scored.push((f64::from(links) * Parts::prominence(&node.path), node));
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut hubs = parts.share_out(scored.into_iter().map(|(_, node)| node).collect());
    hubs.truncate(HUBS);
    hubs.sort_by_key(|node| Reverse(node.degree));
    Ok(hubs)
}

/// How many routes lead to each handler or filter.
fn routes_by_target(store: &Store) -> Result<FxHashMap<NodeId, u32>> {
    let files: FxHashSet<_> = store.routes()?.iter().map(|route| route.id.file_id()).collect();
    let mut counts = FxHashMap::default();
    for file in files {
        for site in store.sites_from(file)?.iter().filter(|site| site.through == Some(Through::Http)) {
            *counts.entry(site.link.target).or_default() += 1;
        }
    }
    Ok(counts)
}

fn hub(node: Node) -> Hub {
    let label = node.label();
    let Node { qualified, path, start_line, end_line, degree, .. } = node;
    Hub { label, qualified, path, start_line, end_line, degree }
}
