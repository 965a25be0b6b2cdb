//! Questions about all the repos of a folder that are switched on. The driver is told of those alone.

use graphify_api::boundary::Question;
use graphify_api::route::Unavailable;
use graphify_api::{RepoPath, Request};
use serde_json::{Value, json};

use crate::error::Error;
use crate::switches::{self, Folder};
use crate::{driver, screen, settings, tools};

/// Whether a tool call is about all repos: because it says so, or names none in a folder that holds only repos.
pub fn means_all(arguments: &Value, repo: &RepoPath) -> Result<bool, Error> {
    Ok(match graphify_api::asks_for_all(arguments)? {
        Some(all) => all,
        None => repo.is_root() && Folder::repos_in_use()?.iter().any(|on| !on.is_root()) && driver::holds_only_repos()?,
    })
}

/// Asks the driver about the graph of all the repos that are on.
pub fn everywhere(request: Result<Request, Error>) -> Result<Value, Error> {
    let (folder, siblings) = (RepoPath::root(), Folder::repos_in_use()?);
    if siblings.iter().all(RepoPath::is_root) {
        // With none on, this is the refusal.
        return tools::ask(&folder, None, request);
    }
    let request = request?;
    let is_build = matches!(request, Request::Build(_));
    let outcome = screen::ask(Question {
        repo: folder.clone(),
        all: true,
        siblings: siblings.clone(),
        worktree: None,
        request,
        build_timeout_secs: settings::build_timeout_secs(),
        deep_allowed: settings::allow_deep_build(),
    })?;
    match withdrawn(&folder, &siblings)? {
        Some(refusal) => Ok(json!(refusal)),
        None => tools::deliver(&folder, outcome, is_build),
    }
}

/// What to answer in place of a reply that drew on `siblings`, if one of them has been switched off meanwhile.
pub fn withdrawn(repo: &RepoPath, siblings: &[RepoPath]) -> Result<Option<Unavailable>, Error> {
    let on = Folder::repos_in_use()?;
    let off: Vec<_> = siblings.iter().filter(|sibling| !on.contains(sibling)).cloned().collect();
    if off.is_empty() {
        return Ok(None);
    }
    driver::stop(off)?;
    if on.is_empty() {
        return switches::refusal(repo);
    }
    let (error, next_step) = ("A repo was switched off during this call.".to_owned(), "Ask again.".to_owned());
    Ok(Some(Unavailable { repo: repo.to_string(), error, next_step, ..Unavailable::default() }))
}
