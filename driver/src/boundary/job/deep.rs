//! The operator's controls for a deep build, which is a job in a lane of its own.

use anyhow::Result;
use graphify_api::boundary::{DeepAction, DeepEndpoint, DeepStatus, Question};
use graphify_api::{Answer, BuildRequest, DeepReport};
use graphify_index::Index;
use graphify_search::Endpoint;

use super::files::{JobFiles, Lane, Stage};
use super::{CRASHED, progress, start, stop_jobs};
use crate::boundary::jail::Tree;

pub fn control(tree: &Tree, question: &Question, action: DeepAction) -> Result<DeepStatus> {
    let index = &tree.index;
    enforce(index, question)?;
    match action {
        DeepAction::Status => {}
        DeepAction::Stop => stop_jobs(JobFiles::existing(index, Lane::Deep))?,
        DeepAction::Start | DeepAction::Estimate => {
            Endpoint::from_environment()?;
            let request =
                BuildRequest { deep: true, dry_run: action == DeepAction::Estimate, ..BuildRequest::default() };
            let files = JobFiles::create(index, Lane::of(&request))?;
            files.claim()?.map_or(Ok(()), |lock| start(&files, lock, question, &request, false))?;
        }
    }
    let mut status = DeepStatus { allowed: question.deep_allowed, ..DeepStatus::default() };
    match Endpoint::from_environment() {
        Ok(it) => status.endpoint = Some(DeepEndpoint { model: it.model().to_owned(), host: it.host().to_owned() }),
        Err(problem) => status.problem = Some(problem.to_string()),
    }
    let [Some(deep), Some(estimate)] = [Lane::Deep, Lane::Estimate].map(|lane| JobFiles::existing(index, lane)) else {
        return Ok(status);
    };
    if deep.is_running()? {
        status.running = Some(progress(deep.status()));
    } else {
        status.last = outcome(&deep, &mut status.error);
    }
    status.estimating = estimate.is_running()?;
    if !status.estimating && estimate.status_time() > deep.status_time() {
        status.estimate = outcome(&estimate, &mut status.error);
    }
    Ok(status)
}

/// The host tells nobody when a setting changes, so each call about a repo stops a deep build that is no longer allowed.
pub fn enforce(index: &Index, question: &Question) -> Result<()> {
    stop_jobs(JobFiles::existing(index, Lane::Deep).filter(|_| !question.deep_allowed))
}

pub fn is_running(index: &Index) -> Result<bool> {
    JobFiles::existing(index, Lane::Deep).map_or(Ok(false), |files| files.is_running())
}

/// The report of a job that has ended, or else its `error`.
fn outcome(files: &JobFiles, error: &mut Option<String>) -> Option<DeepReport> {
    match files.status()?.stage {
        Stage::Built(reply) => return if let Answer::Build(summary) = reply.answer { summary.deep } else { None },
        Stage::Failed(failure) => *error = Some(failure),
        Stage::Running(_) => *error = Some(CRASHED.to_owned()),
        Stage::Stopped => {}
    }
    None
}
