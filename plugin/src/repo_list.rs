//! The operator's list of a folder's repos: what the driver finds, joined with the switches.

use graphify_api::boundary::{Coverage, ListedRepo, RepoList, RepoState};
use graphify_api::{ConfidenceCounts, RepoPath};
use serde_json::{Value, json};

use crate::driver;
use crate::error::Error;
use crate::switches::Folder;

/// The fields that `GET status` and `GET repos` share.
pub fn overview(folder: Option<&Folder>, driver_error: Option<&driver::Error>) -> Result<Value, Error> {
    Ok(json!({
        "graphify_installed": !driver_error.is_some_and(driver::Error::needs_install),
        "driver_error": driver_error.map(ToString::to_string),
        "folder_known": folder.is_some(),
        "folder_enabled": folder.map(Folder::is_on).transpose()?.unwrap_or(false),
    }))
}

/// The reply of `GET repos`. No switch gates it, since it is where the switches are shown.
pub fn list(folder: Option<&Folder>) -> Result<Value, Error> {
    let on = folder.map(Folder::repos_on).transpose()?.unwrap_or_default();
    let found = match folder {
        Some(_) => driver::find_repos(on.clone()),
        None => driver::version().map(|_| RepoList::default()),
    };
    let mut reply = overview(folder, found.as_ref().err())?;
    let list = found.unwrap_or_else(|_| if folder.is_some() { without_driver(&on) } else { RepoList::default() });
    reply["repos"] = list.repos.iter().map(|repo| row(repo, on.iter().any(|on| on.as_str() == repo.path))).collect();
    reply["truncated"] = list.truncated.into();
    Ok(reply)
}

/// What is known from the switches alone, so that they can still be switched off.
fn without_driver(on: &[RepoPath]) -> RepoList {
    let root = [RepoPath::root()];
    let listed = |repo: &RepoPath| ListedRepo {
        path: repo.to_string(),
        name: repo.as_str().rsplit('/').next().unwrap_or_default().to_owned(),
        state: RepoState::default(),
    };
    RepoList { repos: if on.is_empty() { &root } else { on }.iter().map(listed).collect(), truncated: false }
}

fn row(repo: &ListedRepo, enabled: bool) -> Value {
    let RepoState { graph, building, error, .. } = &repo.state;
    let stats = graph.as_ref().map(|graph| graph.stats);
    let none = Coverage::default();
    let coverage = graph.as_ref().map_or(&none, |graph| &graph.coverage);
    json!({
        "path": repo.path,
        "name": repo.name,
        "enabled": enabled,
        "has_graph": graph.is_some(),
        "nodes": stats.map_or(0, |stats| stats.nodes),
        "edges": stats.map_or(0, |stats| stats.edges),
        "communities": stats.map_or(0, |stats| stats.communities),
        "confidence": stats.map_or(ConfidenceCounts::default(), |stats| stats.confidence),
        "god_nodes": graph.as_ref().map_or(&[][..], |graph| &graph.god_nodes),
        "built_at": graph.as_ref().map(|graph| graph.built_at),
        "commits_behind": graph.as_ref().and_then(|graph| graph.commits_behind),
        "exports_old": graph.as_ref().is_some_and(|graph| graph.exports_old),
        "changed_since_build": graph.as_ref().is_some_and(|graph| graph.changed_since_build),
        "files": coverage.files,
        "languages": coverage.languages,
        "call_sites": coverage.call_sites,
        "skipped": coverage.skipped,
        "skipped_count": coverage.skipped_count,
        "building": building.is_some(),
        "progress": building,
        "last_error": error,
    })
}
