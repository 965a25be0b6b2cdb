//! Tells a chat about the graph, in a block of its system prompt.
//!
//! An agent reads that prompt only when its process starts, so the block holds nothing that changes from turn to turn.

mod slot;

use graphify_api::{RepoPath, push};

use crate::driver;
use crate::error::Error;
use crate::settings::{self, PromptMode};

/// Leaves room within 2 KB for the count of repos left out and for the delimiters.
const BODY_BYTES: usize = 1900;

/// Adds, updates or removes the session's block, given the repos that are switched on.
pub fn update(session_id: &str, repos: &[RepoPath]) -> Result<(), Error> {
    let repos = repos_to_mention(repos)?;
    let body = (!repos.is_empty()).then(|| push::orientation(&repos, BODY_BYTES));
    Ok(slot::set_block(session_id, body.as_deref())?)
}

fn repos_to_mention(repos: &[RepoPath]) -> Result<Vec<push::Repo>, Error> {
    let mode = settings::prompt_mode();
    if repos.is_empty() || mode == PromptMode::Off {
        return Ok(Vec::new());
    }
    let states = match driver::states(repos.to_vec()) {
        // Without a driver no graph can be used. Any other failure may pass, and the block stays meanwhile.
        Err(error) if error.needs_install() => Vec::new(),
        states => states?,
    };
    let mut graphs = states.into_iter().map(|state| state.graph);
    let repos = repos.iter().map(|repo| (repo.clone(), graphs.next().flatten()));
    Ok(repos.filter(|(_, graph)| graph.is_some() || mode == PromptMode::Always).collect())
}
