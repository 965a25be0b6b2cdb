//! Joins the ports of all files again, and stores what differs from the last time.

use graphify_frameworks::FilePorts;
use graphify_store::{NodeId, Recount, Store};

use crate::Result;

/// `recount` is `None` in a first load, which counts all edges at its end.
pub(super) fn join(store: &Store, mut recount: Option<&mut Recount>) -> Result<()> {
    let stored = store.ports()?;
    let files: Vec<_> = stored.iter().map(|it| FilePorts { file: it.file, path: &it.path, ports: &it.ports }).collect();
    for (file, joined) in stored
        .iter()
        .zip(graphify_frameworks::join_repos(&files, store.repo_set()?.as_ref()))
        .filter(|(file, joined)| !file.has(joined))
    {
        if let Some(recount) = &mut recount {
            recount.withdraw(store, file.file, joined.edges.iter().map(|edge| NodeId::from(edge.source)))?;
        }
        store.replace_joined(file.file, &joined)?;
    }
    Ok(())
}
