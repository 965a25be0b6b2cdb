//! A build's summary as text.

use graphify_api::{BuildSummary, ConfidenceCounts, List};

use super::{Page, counted, cut_from, deep};

pub fn write(page: &mut Page, summary: &BuildSummary) {
    page.line(format!(
        "{}, {} and {} from {} ({} parsed)",
        counted(summary.nodes, "node", "nodes"),
        counted(summary.edges, "edge", "edges"),
        counted(summary.communities, "community", "communities"),
        counted(summary.files, "file", "files"),
        summary.files_parsed,
    ));
    let ConfidenceCounts { extracted, inferred, ambiguous } = summary.confidence;
    page.line(format!("Edges: {extracted} extracted, {inferred} inferred, {ambiguous} ambiguous"));
    page.line(format!("Graph: {}", summary.graph));
    page.line(format!("Report: {}", summary.report));
    page.section("Most connected", &summary.god_nodes, None, |page, hub| {
        page.line(format!("{:>6}  {}  {}", hub.degree, hub.symbol, hub.at));
    });
    let cut = cut_from(&summary.omitted, List::Skipped);
    page.section("Skipped or partly read", &summary.skipped, cut, |page, file| {
        page.line(format!("  {}: {}", file.path, file.reason));
    });
    if let Some(report) = &summary.deep {
        deep::write(page, report);
    }
}
