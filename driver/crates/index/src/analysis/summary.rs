//! Works out the figures of a [`Summary`] that follow from the tables.

use graphify_facts::Kind;
use graphify_store::Store;

use crate::{Hub, Node, Result, Summary};

const HUBS: usize = 10;
const STORED_NOTES: usize = 50;

pub(crate) fn recompute(store: &Store, summary: &mut Summary) -> Result<()> {
    summary.languages = store.language_shares()?;
    summary.files = summary.languages.iter().map(|language| language.files).sum();
    summary.nodes = summary.languages.iter().map(|language| language.nodes).sum();
    summary.call_sites = store.call_sites()?;

    let hubs = store.best_connected(HUBS, |node| node.kind != Kind::File && !node.is_test)?;
    summary.hubs = hubs.into_iter().map(hub).collect();

    let mut notes = store.file_notes()?;
    summary.skipped = notes.iter().filter(|note| note.skipped).count() as u64;
    summary.partly_read = notes.len() as u64 - summary.skipped;
    notes.truncate(STORED_NOTES);
    summary.notes = notes;
    Ok(())
}

fn hub(node: Node) -> Hub {
    let label = node.label();
    let Node { qualified, path, start_line, end_line, degree, .. } = node;
    Hub { label, qualified, path, start_line, end_line, degree }
}
