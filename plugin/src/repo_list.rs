//! The operator's list of a folder's repos: what the driver finds, joined with the switches.

use std::iter;

use graphify_api::RepoPath;
use graphify_api::boundary::{ListedRepo, RepoList, RepoState};
use graphify_api::route::{FolderState, Repo, Repos};
use serde_json::Value;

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
pub fn answer(query: &Value) -> Result<Repos, Error> {
    let folder = Folder::of_caller()?;
    if query["search"] != "false" {
        return list(folder.as_ref());
    }
    join(folder.as_ref(), |on| Ok(named(on, driver::states(on.to_vec())?)))
}

/// The repos that a search of the folder finds, and any others that are on.
pub fn list(folder: Option<&Folder>) -> Result<Repos, Error> {
    join(folder, |on| driver::find_repos(on.to_vec()))
}

/// `find` is given the repos that are on. Without the driver those alone are listed, so that they can be switched off.
fn join(folder: Option<&Folder>, find: fn(&[RepoPath]) -> Result<RepoList, driver::Error>) -> Result<Repos, Error> {
    let on = folder.map(Folder::repos_on).transpose()?.unwrap_or_default();
    let found = if folder.is_some() { find(&on) } else { driver::version().map(|_| RepoList::default()) };
    let state = overview(folder, found.as_ref().err())?;
    let list = found.unwrap_or_else(|_| named(&on, iter::repeat_with(RepoState::default)));
    let repos = list.repos.iter().map(|repo| row(repo, on.iter().any(|on| on.as_str() == repo.path))).collect();
    Ok(Repos { folder: state, truncated: list.truncated, repos })
}

fn named(repos: &[RepoPath], states: impl IntoIterator<Item = RepoState>) -> RepoList {
    let listed = |(repo, state): (&RepoPath, RepoState)| ListedRepo {
        path: repo.to_string(),
        name: repo.as_str().rsplit('/').next().unwrap_or_default().to_owned(),
        state,
    };
    RepoList { repos: repos.iter().zip(states).map(listed).collect(), truncated: false }
}

fn row(repo: &ListedRepo, enabled: bool) -> Repo {
    let RepoState { graph, building, summarizing, error, trouble } = &repo.state;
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
        summarizing: *summarizing,
        last_error: error.clone(),
        trouble: error.as_ref().map(|_| *trouble),
    }
}
