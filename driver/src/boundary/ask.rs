//! Answers one question within the time that a call may take, and hands anything longer to a job.

use std::time::{Duration, Instant};

use anyhow::Result;
use graphify_api::boundary::{Outcome, PackedGraph, Question};
use graphify_api::{Answer, BuildRequest, GraphView, Reply, Request, wire};
use graphify_index::{BuildOptions, RefreshLimits};

use super::jail::{Folder, Tree};
use super::worktree::Edited;
use super::{job, surroundings};
use crate::answer::{Effort, answer};
use crate::siblings;

/// How long a query may spend bringing the graph up to date before it answers from the last one.
const REFRESH_TIME: Duration = Duration::from_secs(2);

pub fn ask(folder: &Folder, question: &Question) -> Result<Outcome> {
    let tree = folder.tree_for(question)?;
    job::deep::enforce(tree.main.as_ref().unwrap_or(&tree.index), question)?;
    // These start no build, whatever they find.
    if matches!(question.request, Request::Check | Request::Forget { .. }) {
        return query(&tree, question).map(Outcome::from);
    }
    let in_root = Question { worktree: None, ..question.clone() };
    let is_build = matches!(question.request, Request::Build(_));
    if !is_build
        && siblings::is_due(&tree.location)
        && let building @ Outcome::Building { .. } = job::build(&tree, question, &BuildRequest::default())?
    {
        return Ok(building);
    }
    match tree.main.as_ref().map(|main| main.open().is_ok()) {
        // The repo has a graph, so a worker need not ask for its worktree's, which starts from that one.
        Some(true) if !is_build && tree.index.open().is_err() => {
            if let building @ Outcome::Building { .. } = job::build(&tree, question, &BuildRequest::default())? {
                return Ok(building);
            }
        }
        // A worker's edits may go to the root, where only a graph can find them.
        Some(false) if is_build => job::catch_up(&folder.tree(&question.repo, None)?, &in_root)?,
        _ => {}
    }

    let edited = Edited::in_trees_of(folder, &tree);
    let (tree, question) =
        if edited == Edited::Root { (folder.tree_for(&in_root)?, &in_root) } else { (tree, question) };
    let mut reply = match reply_about(&tree, question)? {
        Outcome::Answered(reply) => reply,
        building => return Ok(building),
    };
    reply.notices.extend(edited.notice().map(str::to_owned));
    if edited == Edited::Root {
        reply.tree = Some(".".to_owned());
    }
    match &reply.answer {
        Answer::Graph(view) => Ok(fit(view, &reply)),
        Answer::Page(_) => Ok(fit_page(*reply)),
        _ => surroundings::attach(&tree, *reply),
    }
}

fn reply_about(tree: &Tree, question: &Question) -> Result<Outcome> {
    if let Request::Build(request) = &question.request {
        return job::build(tree, question, request);
    }
    let mut reply = query(tree, question)?;
    if reply.answer == Answer::NoGraph
        && let Some(progress) = job::state(&tree.index)?.building
    {
        return Ok(Outcome::Building { progress, last_error: None });
    }
    if reply.stale {
        reply.notices.push(match job::catch_up(tree, question) {
            Ok(()) => "A build is catching up in the background; ask again shortly.".to_owned(),
            Err(error) => format!("No build could be started to catch up: {error:#}"),
        });
    }
    Ok(reply.into())
}

fn query(tree: &Tree, question: &Question) -> Result<Reply> {
    let refresh = RefreshLimits { deadline: Some(Instant::now() + REFRESH_TIME), ..RefreshLimits::default() };
    let build = BuildOptions { lock_wait: REFRESH_TIME, ..BuildOptions::default() };
    answer(&question.request, &tree.location, &Effort { build, refresh, ..Effort::default() })
}

/// Halves a view's lists until it fits in a reply, which only very long names make necessary.
fn fit_page(reply: Reply) -> Outcome {
    let mut outcome = Outcome::from(reply);
    while wire::encode(&Ok::<_, ()>(&outcome)).is_err() {
        let Outcome::Answered(reply) = &mut outcome else { break };
        let Answer::Page(view) = &mut reply.answer else { break };
        if !view.halve() {
            break;
        }
    }
    outcome
}

/// Drops the least connected nodes until the view fits in a reply.
fn fit(view: &GraphView, reply: &Reply) -> Outcome {
    let mut nodes = view.nodes.len();
    loop {
        let graph = PackedGraph::pack(view, nodes);
        let outcome = Outcome::Graph { graph, stale: reply.stale, notices: reply.notices.clone() };
        if nodes == 0 || wire::encode(&Ok::<_, ()>(&outcome)).is_ok() {
            return outcome;
        }
        nodes = nodes * 3 / 4;
    }
}
