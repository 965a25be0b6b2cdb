//! Tells a chat about the graph, in a block of its system prompt.
//!
//! An agent reads that prompt only when its process starts, so the block holds nothing that changes from turn to turn.

mod slot;

use std::fmt::Write;

use graphify_api::{RepoPath, Tool};
use serde_json::{Value, json};

use crate::driver;
use crate::error::Error;
use crate::settings::{self, PromptMode};
use crate::switches::Folder;

/// Leaves room within 2 KB for the count of repos left out and for the delimiters.
const BODY_BYTES: usize = 1850;

/// Answers `session.message.before`: adds, updates or removes the block.
pub fn update(payload: &Value) -> Result<(), Error> {
    let Some(session_id) = payload["session_id"].as_str() else { return Ok(()) };
    let repos = repos_to_mention()?;
    let body = (!repos.is_empty()).then(|| body(&repos));
    Ok(slot::set_block(session_id, body.as_deref())?)
}

fn repos_to_mention() -> Result<Vec<RepoPath>, Error> {
    let repos = match Folder::of_caller()? {
        Some(folder) if folder.is_on()? => folder.repos_on()?,
        _ => Vec::new(),
    };
    Ok(match settings::prompt_mode() {
        PromptMode::Off => Vec::new(),
        PromptMode::WhenGraphExists if !repos.is_empty() => {
            let states = match driver::states(repos.clone()) {
                // Without a driver no graph can be used. Any other failure may pass, and the block stays meanwhile.
                Err(error) if error.needs_install() => Vec::new(),
                states => states?,
            };
            repos.into_iter().zip(states).filter(|(_, state)| state.graph.is_some()).map(|(repo, _)| repo).collect()
        }
        PromptMode::WhenGraphExists | PromptMode::Always => repos,
    })
}

fn body(repos: &[RepoPath]) -> String {
    let mut body = "## Code graph (graphify)\n\n\
        Calls in this graph are resolved through scopes, imports and types. Ask it before you grep for a definition, \
        its callers, or how one function reaches another. It picks up edits by itself.\n\n"
        .to_owned();
    for tool in Tool::ALL {
        let _ = writeln!(body, "- `{}`: {}.", tool.name(), tool.summary());
    }
    body += "\nOpen the `at` of an answer (path:start-end) to read the code. Check a possible caller before you rely \
             on it. If a tool says that there is no graph, call `graphify_build`.\n\nValues for `repo` (default \".\"):";
    for (listed, repo) in repos.iter().enumerate() {
        // Quoted, and without `<`, a directory's name can neither end the block nor pass for a line of it.
        let name = json!(repo).to_string().replace('<', "\\u003c");
        if body.len() + name.len() >= BODY_BYTES {
            let _ = write!(body, " and {} more", repos.len() - listed);
            break;
        }
        let _ = write!(body, " {name}");
    }
    body
}
