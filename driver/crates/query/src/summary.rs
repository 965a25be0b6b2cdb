//! The answer to a build.

use graphify_api::{Answer, BuildSummary, Hub, List, Omitted, Reply, SkippedFile};
use graphify_index::{Built, GRAPH_JSON, OUT_DIR, REPORT};

use crate::{Viewpoint, terms};

/// The reply of `graphify_build` for a finished build.
pub fn summarize(built: Built, viewpoint: &Viewpoint) -> Reply {
    let Built { summary, update, full_rebuild, notices } = built;
    let output = |name: &str| viewpoint.path(&format!("{OUT_DIR}/{name}"));
    let unlisted = ((summary.skipped + summary.partly_read) as usize).saturating_sub(summary.notes.len());
    let omitted = Omitted { list: List::Skipped, count: unlisted, next_step: format!("read {}", output(REPORT)) };
    let hubs = summary.hubs.into_iter().map(|hub| Hub {
        at: viewpoint.span(&hub.path, hub.start_line, hub.end_line),
        label: hub.label,
        degree: hub.degree as usize,
        symbol: hub.qualified,
    });
    let skipped =
        summary.notes.into_iter().map(|note| SkippedFile { path: viewpoint.path(&note.path), reason: note.reason });
    let answer = Answer::Build(BuildSummary {
        nodes: summary.nodes as usize,
        edges: summary.links.total() as usize,
        communities: summary.communities as usize,
        confidence: terms::confidence_counts(summary.links),
        god_nodes: hubs.collect(),
        files: summary.files as usize,
        files_parsed: update.files_parsed,
        full_rebuild,
        graph: output(GRAPH_JSON),
        report: output(REPORT),
        skipped: skipped.collect(),
        deep: None,
        omitted: if unlisted > 0 { vec![omitted] } else { Vec::new() },
    });
    Reply { notices, ..Reply::new(viewpoint.repo(), answer) }
}
