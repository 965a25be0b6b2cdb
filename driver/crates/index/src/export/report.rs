//! Renders `GRAPH_REPORT.md`. It holds no time, so that one tree always gives the same text.

use graphify_store::Store;

use crate::{CallSites, Community, FileNote, Hub, LinkCounts, Result, Summary};

/// How every report of ours starts.
pub(super) const SIGNATURE: &str = "<!-- generator: graphify-driver -->";
const LISTED_COMMUNITIES: usize = 50;
const LISTED_EXTENSIONS: usize = 30;

pub(super) fn render(store: &Store, summary: &Summary) -> Result<String> {
    let communities = store.communities_by_role()?;
    let mut listed: Vec<String> = communities.iter().take(LISTED_COMMUNITIES).map(community).collect();
    if communities.len() > listed.len() {
        listed.push(format!("and {} more", communities.len() - listed.len()));
    }
    let languages = summary.languages.iter();
    let languages =
        languages.map(|it| format!("{}: {}, {}", it.name, counted(it.files, "file"), counted(it.nodes, "node")));
    let (skipped, partly_read): (Vec<_>, Vec<_>) = store.file_notes()?.into_iter().partition(|note| note.skipped);

    let sections = [
        ("Summary", overview(summary)),
        ("Languages", languages.collect()),
        ("Hubs", summary.hubs.iter().map(hub).collect()),
        ("Communities", listed),
        ("Not read", unread(&summary.unread)),
        ("Skipped", skipped.iter().map(note).collect()),
        ("Partly read", partly_read.iter().map(note).collect()),
    ];
    let mut text = format!("{SIGNATURE}\n# Graph report\n");
    for (title, items) in sections.iter().filter(|(_, items)| !items.is_empty()) {
        text += &format!("\n## {title}\n\n- {}\n", items.join("\n- "));
    }
    Ok(text)
}

fn overview(summary: &Summary) -> Vec<String> {
    let LinkCounts { extracted, inferred, ambiguous } = summary.links;
    let CallSites { resolved, external, unknown } = summary.call_sites;
    let mut items = vec![
        format!("Files: {} indexed, {} skipped, {} partly read", summary.files, summary.skipped, summary.partly_read),
        format!("Nodes: {}", summary.nodes),
        format!("Links: {} ({extracted} EXTRACTED, {inferred} INFERRED, {ambiguous} AMBIGUOUS)", summary.links.total()),
        format!("Call sites: {resolved} resolved, {external} leave the repo, {unknown} unknown"),
        format!("Communities: {}", summary.communities),
    ];
    items.extend(summary.commit.as_ref().map(|commit| format!("Commit: {commit}")));
    items
}

/// The files that no front end reads, by extension.
fn unread(counts: &[(String, u64)]) -> Vec<String> {
    let (listed, rest) = counts.split_at(counts.len().min(LISTED_EXTENSIONS));
    let name = |extension: &str| {
        if extension.is_empty() { "no extension".to_owned() } else { code_span(&format!(".{extension}")) }
    };
    let others = (!rest.is_empty()).then(|| ("others".to_owned(), rest.iter().map(|(_, files)| files).sum()));
    let rows = listed.iter().map(|(extension, files)| (name(extension), *files)).chain(others);
    rows.map(|(name, files)| format!("{name}: {}", counted(files, "file"))).collect()
}

fn hub(hub: &Hub) -> String {
    let place = format!("{}:{}-{}", hub.path, hub.start_line, hub.end_line);
    format!("{} at {}: {}", code_span(&hub.qualified), code_span(&place), counted(hub.degree.into(), "link"))
}

fn community(Community { id, label, files, nodes }: &Community) -> String {
    format!(
        "#{} {}: {}, {}",
        id.0,
        code_span(label),
        counted((*files).into(), "file"),
        counted((*nodes).into(), "node")
    )
}

fn note(note: &FileNote) -> String {
    // A parser's message can quote the source.
    format!("{}: {}", code_span(&note.path), if note.skipped { note.reason.clone() } else { code_span(&note.reason) })
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Text from the repo as a code span that it cannot end or break out of.
pub fn code_span(text: &str) -> String {
    let text = text.replace(char::is_control, "\u{fffd}");
    match text.split(|c| c != '`').map(str::len).max().unwrap_or(0) {
        0 => format!("`{text}`"),
        longest => format!("{fence} {text} {fence}", fence = "`".repeat(longest + 1)),
    }
}
