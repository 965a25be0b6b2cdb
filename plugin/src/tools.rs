//! Tool calls. Every tool in the catalogue takes the same road: jail, switches, arguments, driver, result.

use base64::prelude::{BASE64_STANDARD, Engine};
use graphify_api::boundary::{Outcome, Progress, Question, Worktree};
use graphify_api::route::{Building, Failure, Unavailable};
use graphify_api::{Answer, BuildRequest, Reply, RepoPath, Request, Tool};
use graphify_diagram::Diagram;
use serde_json::{Value, json};

use crate::error::Error;
use crate::{driver, query_log, screen, settings, siblings, switches};

/// Answers `mcp.tool.invoke`. A failure is an ordinary result, so that the agent reads its message.
pub fn invoke(payload: &Value) -> Value {
    let call = || {
        let name = &payload["tool"];
        let tool = name.as_str().and_then(Tool::from_name).ok_or_else(|| Error::UnknownTool(name.clone()))?;
        let arguments = &payload["arguments"];
        let worktree = payload["context"]["cardId"].as_str().and_then(Worktree::of_card);
        let repo = RepoPath::from_arguments(arguments)?;
        let (all, request) = (siblings::means_all(arguments, &repo)?, tool.request(arguments).map_err(Error::from));
        let result =
            if all { siblings::everywhere(request) } else { ask(&repo, worktree, request) }.unwrap_or_else(failure);
        // The operator's list is not worth an agent's answer.
        let _ = query_log::note(tool, (!all).then_some(&repo), arguments, &result);
        Ok(result)
    };
    call().unwrap_or_else(failure)
}

fn failure(error: Error) -> Value {
    json!(Failure::of(error))
}

/// Asks the driver about `repo`, if it is switched on. A switch that is off outranks a fault in the arguments.
pub fn ask(repo: &RepoPath, worktree: Option<Worktree>, request: Result<Request, Error>) -> Result<Value, Error> {
    if let Some(refusal) = switches::refusal(repo)? {
        return Ok(json!(refusal));
    }
    let request = request?;
    let is_build = matches!(request, Request::Build(_));
    let (build_timeout_secs, deep_allowed) = (settings::build_timeout_secs(), settings::allow_deep_build());
    if request.sends_code() && !deep_allowed {
        return Err(Error::DeepBuildsOff);
    }
    // Summaries are the repo's, or each card would pay for its own.
    let worktree = worktree.filter(|_| !matches!(request, Request::Build(BuildRequest { deep: true, .. })));
    let on = switches::Folder::repos_in_use()?;
    let outcome = screen::ask(Question {
        repo: repo.clone(),
        all: false,
        siblings: on.clone(),
        worktree,
        request,
        build_timeout_secs,
        deep_allowed,
    })?;

    // On a host that runs calls side by side, the switch may have gone off just before a build began.
    if let Some(refusal) = switches::refusal(repo)? {
        driver::stop(vec![repo.clone()])?;
        return Ok(json!(refusal));
    }
    match siblings::withdrawn(repo, &on)? {
        Some(refusal) => Ok(json!(refusal)),
        None => deliver(repo, outcome, is_build),
    }
}

/// What the caller gets of the driver's `outcome`.
pub fn deliver(repo: &RepoPath, outcome: Outcome, is_build: bool) -> Result<Value, Error> {
    Ok(match outcome {
        // The driver's echo of `repo` has been through the mask, and the caller's own has no need to.
        Outcome::Answered(reply) => result(Reply { repo: repo.to_string(), ..*reply }),
        Outcome::Graph { graph, stale, notices } => {
            result(Reply { stale, notices, ..Reply::new(repo.as_str(), Answer::Graph(graph.unpack())) })
        }
        Outcome::Building { progress, last_error } => building(repo, progress, last_error, is_build),
        Outcome::Quoting(_) => return Err(driver::Error::Mismatch.into()),
    })
}

fn result(mut reply: Reply) -> Value {
    reply.shorten();
    let mut result = reply.to_json();
    // Drawn here and not in the driver, so that the picture shows only text that the host has masked.
    if let Answer::Path(path) = &reply.answer
        && settings::path_image()
    {
        match graphify_diagram::render(&Diagram::from(path.as_ref())) {
            Ok(png) => {
                result["_image_base64"] = BASE64_STANDARD.encode(png).into();
                result["_image_mime"] = "image/png".into();
            }
            Err(error) => result["image_error"] = error.to_string().into(),
        }
    }
    result
}

fn building(repo: &RepoPath, progress: Progress, last_error: Option<String>, is_build: bool) -> Value {
    let repo = repo.to_string();
    let next_step =
        "The build goes on in the background. Call graphify_build again in a few seconds for its result.".to_owned();
    if is_build {
        return json!(Building { repo, building: true, progress, last_error, next_step });
    }
    json!(Unavailable {
        repo,
        error: "This repo's first graph is still being built.".to_owned(),
        next_step,
        enabled: None,
        found: Some(false),
        building: Some(true),
        progress: Some(progress),
    })
}
