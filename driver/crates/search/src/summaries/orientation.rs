//! The summaries in Markdown: `INDEX.md`, and a section of the report.
//!
//! A model's text goes in code spans, where it can make no link, picture, heading or HTML.

use graphify_api::ModelSummary;
use graphify_index::{Index, Result, code_span};

use super::Summaries;
use super::subject::Group;

const COMMUNITIES: usize = 20;
const FILES_EACH: usize = 4;
const CAUTION: &str = "A language model wrote the names and summaries below, and they can be wrong.";

/// Brings both up to date with the graph and the summaries. A repo without summaries gets neither. Returns notices.
pub fn write_orientation(index: &Index) -> Result<Vec<String>> {
    let summaries = Summaries::of(index.root());
    if summaries.is_empty() {
        return Ok(Vec::from_iter(summaries.notice()));
    }
    let graph = index.open()?;
    let mut orientation =
        format!("# Orientation\n\n{CAUTION} [The report](GRAPH_REPORT.md) has the graph's figures.\n");
    let mut section =
        format!("## Communities, described by a model\n\n{CAUTION} [INDEX.md](INDEX.md) has their files.\n\n");
    let groups = graph
        .communities_by_role()?
        .into_iter()
        .map(|community| Ok((Group::of(&graph, community.id)?.files, community)));
    for group in
        groups.filter(|group: &Result<_>| !matches!(group, Ok((files, _)) if files.is_empty())).take(COMMUNITIES)
    {
        let (files, community) = group?;
        let summary = summaries.of_community(&graph, community.id)?;
        let name = code_span(summary.as_ref().and_then(|summary| summary.name.as_deref()).unwrap_or(&community.label));
        orientation += &format!("\n## {name}\n\n");
        if let Some(summary) = summary {
            let paragraph = format!("{} (by {})", quoted(&summary), code_span(&summary.model));
            orientation += &format!("Summary: {paragraph}\n\n");
            section += &format!("- #{} {name}: {paragraph}\n", community.id.0);
        }
        for file in files.iter().take(FILES_EACH) {
            let summary = summaries.of_node(&graph, file)?.map(|summary| format!(": {}", quoted(&summary)));
            let target: String = file.path.bytes().map(in_url).collect();
            orientation += &format!("- [{}](../{target}){}\n", code_span(&file.path), summary.unwrap_or_default());
        }
        if files.len() > FILES_EACH {
            orientation += &format!("- and {} more\n", files.len() - FILES_EACH);
        }
    }
    drop(graph);
    index.export_orientation(&orientation, &section)
}

fn quoted(summary: &ModelSummary) -> String {
    format!("{}{}", code_span(&summary.text), if summary.stale { " (stale)" } else { "" })
}

fn in_url(byte: u8) -> String {
    if byte.is_ascii_alphanumeric() || b"/._-".contains(&byte) {
        char::from(byte).into()
    } else {
        format!("%{byte:02X}")
    }
}
