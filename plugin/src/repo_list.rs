//! The operator's list of a folder's repos: what the driver finds, joined with the switches.

use graphify_api::RepoPath;
use graphify_api::boundary::{ListedRepo, RepoList, RepoState};
use graphify_api::route::{FolderState, Repo, Repos};

use crate::driver;
use crate::error::Error;
use crate::switches::Folder;

/// The fields that `GET status` and `GET repos` share.
pub fn overview(folder: Option<&Folder>, driver_error: Option<&driver::Error>) -> Result<FolderState, Error> {
    Ok(FolderState {
        graphify_installed: !driver_error.is_some_and(driver::Error::needs_install),
        driver_error: driver_error.map(ToString::to_string),
        folder_known: folder.is_some(),
        folder_enabled: folder.map(Folder::is_on).transpose()?.unwrap_or(false),
    })
}

/// The reply of `GET repos`. No switch gates it, since it is where the switches are shown.
pub fn list(folder: Option<&Folder>) -> Result<Repos, Error> {
    let on = folder.map(Folder::repos_on).transpose()?.unwrap_or_default();
    let found = match folder {
        Some(_) => driver::find_repos(on.clone()),
        None => driver::version().map(|_| RepoList::default()),
    };
    let state = overview(folder, found.as_ref().err())?;
    let list = found.unwrap_or_else(|_| if folder.is_some() { without_driver(&on) } else { RepoList::default() });
    let repos = list.repos.iter().map(|repo| row(repo, on.iter().any(|on| on.as_str() == repo.path))).collect();
    Ok(Repos { folder: state, truncated: list.truncated, repos })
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

fn row(repo: &ListedRepo, enabled: bool) -> Repo {
    let RepoState { graph, building, error, .. } = &repo.state;
    let graph = graph.as_ref();
    Repo {
        path: repo.path.clone(),
        name: repo.name.clone(),
        enabled,
        has_graph: graph.is_some(),
        stats: graph.map(|graph| graph.stats).unwrap_or_default(),
        coverage: graph.map(|graph| graph.coverage.clone()).unwrap_or_default(),
        god_nodes: graph.map(|graph| graph.god_nodes.clone()).unwrap_or_default(),
        built_at: graph.map(|graph| graph.built_at),
        commits_behind: graph.and_then(|graph| graph.commits_behind),
        exports_old: graph.is_some_and(|graph| graph.exports_old),
        changed_since_build: graph.is_some_and(|graph| graph.changed_since_build),
        building: building.is_some(),
        progress: building.clone(),
        last_error: error.clone(),
    }
}
