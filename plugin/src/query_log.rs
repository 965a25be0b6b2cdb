//! The agents' latest tool calls in a folder, by which an operator can see whether the graph helps.
//!
//! Each folder has one short record, in a collection apart from the switches: the store has no compare-and-set, and a
//! race may cost an entry but never a switch.

use graphify_api::route::{AgentQuery, Queries, QueryOutcome};
use graphify_api::{RepoPath, Tool};
use serde_json::{Value, json};

use crate::error::Error;
use crate::host;
use crate::switches::Folder;

const QUERIES: &str = "queries";
const ALL_REPOS: &str = "*";
const MOST_ENTRIES: usize = 30;
const ARGUMENT_CHARS: usize = 120;
const REASON_CHARS: usize = 200;

/// Notes a call and its `result`, if both of the repo's switches are on. No `repo` is all that are on.
pub fn note(tool: Tool, repo: Option<&RepoPath>, arguments: &Value, result: &Value) -> Result<(), Error> {
    let Some(folder) = Folder::of_caller()? else { return Ok(()) };
    if !folder.is_on()? || !repo.map_or(Ok(true), |repo| folder.repo_is_on(repo))? {
        return Ok(());
    }
    let entry = AgentQuery {
        tool: tool.name().to_owned(),
        arguments: shortened(arguments),
        repo: repo.map_or(ALL_REPOS, RepoPath::as_str).to_owned(),
        outcome: outcome(result),
        reason: reason(result),
        at: host::now_ms(),
    };
    // An agent waits for a build by asking again and again, which is one query with one outcome.
    let mut earlier = entries(&folder)?;
    earlier.retain(|old| (old.outcome, &old.tool, &old.repo) != (QueryOutcome::Building, &entry.tool, &entry.repo));
    let queries = [entry].into_iter().chain(earlier).take(MOST_ENTRIES).collect();
    Ok(host::store_put(QUERIES, folder.id(), json!(Queries { queries }))?)
}

/// The reply of `GET queries`: newest first, and only about the repos that are on.
pub fn list() -> Result<Queries, Error> {
    let mut queries = Folder::of_caller()?.as_ref().map(entries).transpose()?.unwrap_or_default();
    let on = Folder::repos_in_use()?;
    queries.retain(|entry| on.iter().any(|repo| entry.repo == repo.as_str() || entry.repo == ALL_REPOS));
    Ok(Queries { queries })
}

fn entries(folder: &Folder) -> Result<Vec<AgentQuery>, Error> {
    Ok(serde_json::from_value::<Queries>(host::store_get(QUERIES, folder.id())?).unwrap_or_default().queries)
}

fn outcome(result: &Value) -> QueryOutcome {
    if result["building"] == true {
        QueryOutcome::Building
    } else if result["error"].is_string() {
        QueryOutcome::Error
    } else if result["found"] == false {
        QueryOutcome::Miss
    } else {
        QueryOutcome::Hit
    }
}

fn reason(result: &Value) -> Option<String> {
    let mut reason = match outcome(result) {
        QueryOutcome::Error => result["error"].as_str(),
        QueryOutcome::Miss => result["message"].as_str(),
        QueryOutcome::Hit | QueryOutcome::Building => None,
    }?
    .to_owned();
    graphify_api::clip(&mut reason, REASON_CHARS);
    Some(reason)
}

fn shortened(arguments: &Value) -> String {
    let given = arguments.as_object().into_iter().flatten().filter(|(name, _)| *name != "repo");
    let given = given.map(|(name, value)| match value.as_str() {
        Some(text) => format!("{name}: {text}"),
        None => format!("{name}: {value}"),
    });
    let mut text = given.collect::<Vec<_>>().join(", ");
    graphify_api::clip(&mut text, ARGUMENT_CHARS);
    text
}
