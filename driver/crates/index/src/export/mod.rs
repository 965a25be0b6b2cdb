//! The two files that a build writes for other programs and for people.
//!
//! Both are streamed from the store in path order, under temporary names, and renamed when both are whole. Each starts
//! with a signature, so another tool's `graph.json` is known, and becomes `graph.json.backup-1`.

mod node_link;
pub(crate) mod orientation;
pub(crate) mod report;

use std::io::Write;

use graphify_store::{OutDir, Stamp, Store};

use crate::{BuildOptions, Error, GRAPH_JSON, OUT_DIR, REPORT, Result, Summary};

/// The exports' stamps as they are on disk now.
pub(crate) fn stamps(out: &OutDir) -> Result<[Option<Stamp>; 2]> {
    Ok([out.stamp(GRAPH_JSON)?, out.stamp(REPORT)?])
}

const SIGNATURES: [(&str, &str); 2] = [(GRAPH_JSON, node_link::SIGNATURE), (REPORT, report::SIGNATURE)];

/// The names of the exports on disk that are ours.
pub(crate) fn signed(out: &OutDir) -> Result<Vec<&'static str>> {
    let ours = |(name, signature)| out.starts_with(name, signature).map(|signed| signed.then_some(name)).transpose();
    SIGNATURES.into_iter().chain([(orientation::ORIENTATION, report::SIGNATURE)]).filter_map(ours).collect()
}

/// Writes both exports, and counts the ambiguous links into `summary`. Another tool's exports are moved aside first.
pub(crate) fn write(
    store: &Store,
    out: &OutDir,
    summary: &mut Summary,
    options: &BuildOptions,
    notices: &mut Vec<String>,
) -> Result<()> {
    let graph = out.draft(GRAPH_JSON)?;
    summary.links.ambiguous = node_link::write(store, &graph, summary, options)?;

    let report = out.draft(REPORT)?;
    let (text, mut file) = (report::render(store, summary)?, report.create()?);
    file.write_all(text.as_bytes()).and_then(|()| file.flush()).map_err(Error::at(report.path()))?;

    for (draft, (name, signature)) in [graph, report].into_iter().zip(SIGNATURES) {
        if let Some(backup) = out.back_up_unless_signed(name, signature)? {
            notices.push(moved_aside(name, &backup));
        }
        draft.publish()?;
    }
    Ok(())
}

fn moved_aside(name: &str, backup: &str) -> String {
    format!("{OUT_DIR}/{name} was written by another tool; it is now {OUT_DIR}/{backup}.")
}
