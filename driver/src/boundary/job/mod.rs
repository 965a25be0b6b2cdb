//! Builds that outlive a call: starting, joining and stopping them. A tree has one job at a time in each lane.

pub mod deep;
mod files;
pub mod model;
mod worker;

use std::env;
use std::fs::File;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use graphify_api::boundary::{Outcome, Progress, Question, RepoState};
use graphify_api::{BuildRequest, Reply, Request};
use graphify_index::{Forgotten, Index};
use graphify_search::{SUMMARIES, Summaries};

use super::jail::Tree;
pub use files::open_plain;
use files::{JobFiles, Lane, Stage, Status};
pub use worker::run;

pub const SUBCOMMAND: &str = "plugin-job";

const START_WAIT: Duration = Duration::from_secs(2);
const JOIN_WAIT: Duration = Duration::from_secs(1);
const STOP_WAIT: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(5);

const CRASHED: &str = "the build ended unexpectedly, and the last graph is kept; build again";

/// Starts a build or joins the running one, and waits briefly for its result.
pub fn build(tree: &Tree, question: &Question, request: &BuildRequest) -> Result<Outcome> {
    let files = JobFiles::create(&tree.index, Lane::of(request))?;
    let begun = Instant::now();
    let mut patience = JOIN_WAIT;
    let mut saw_it_run = false;
    loop {
        match files.claim()? {
            Some(lock) => {
                match files.status() {
                    Some(status)
                        if (request.update || status.full)
                            && (saw_it_run || is_unheard_failure(&status, request) || is_current(&status, tree)) =>
                    {
                        return collect(&files, status).map(Outcome::from);
                    }
                    _ => start(&files, lock, question, request, true)?,
                }
                patience = START_WAIT;
            }
            None if begun.elapsed() >= patience => {
                let mut status = files.status();
                let last_error = status.as_mut().and_then(|status| status.earlier_failure.take());
                return Ok(Outcome::Building { progress: progress(status), last_error });
            }
            None => sleep(POLL),
        }
        saw_it_run = true;
    }
}

/// Starts a build that nobody waits for, unless one is running.
pub fn catch_up(tree: &Tree, question: &Question) -> Result<()> {
    let files = JobFiles::create(&tree.index, Lane::Build)?;
    files.claim()?.map_or(Ok(()), |lock| start(&files, lock, question, &BuildRequest::default(), false))
}

/// The running build or the last one's failure. Writes nothing.
pub fn state(index: &Index) -> Result<RepoState> {
    let Some(files) = JobFiles::existing(index, Lane::Build) else { return Ok(RepoState::default()) };
    if files.is_running()? {
        return Ok(RepoState { building: Some(progress(files.status())), ..RepoState::default() });
    }
    Ok(RepoState { error: files.status().and_then(failure), ..RepoState::default() })
}

/// Forgets a job's failure after a build that succeeded. One from the command line is no job, and would leave it.
pub fn drop_failure(index: &Index) -> Result<()> {
    let failed = JobFiles::existing(index, Lane::Build).filter(|files| files.status().and_then(failure).is_some());
    let Some(files) = failed else { return Ok(()) };
    files.claim()?.map_or(Ok(()), |_lock| files.remove_status())
}

/// Why a job that has ended failed.
fn failure(status: Status) -> Option<String> {
    match status.stage {
        Stage::Running(_) => Some(CRASHED.to_owned()),
        Stage::Failed(error) => Some(error),
        Stage::Built(_) | Stage::Stopped => None,
    }
}

/// Stops the trees' builds, and returns when they have ended. One tree's failure does not spare the others.
pub fn stop(trees: &[Index]) -> Result<()> {
    stop_jobs(trees.iter().flat_map(lanes))
}

/// Stops the builds of every set of repos in `folder`. Whoever asks next starts that of the repos which are left.
pub fn stop_sets(folder: &std::path::Path) -> Result<()> {
    stop_jobs(Index::set_folders(folder).iter().map(|set| JobFiles::at(set, Lane::Build)))
}

fn lanes(index: &Index) -> impl Iterator<Item = JobFiles> {
    Lane::OF_A_TREE.into_iter().filter_map(|lane| JobFiles::existing(index, lane))
}

fn stop_jobs(jobs: impl IntoIterator<Item = JobFiles>) -> Result<()> {
    let is_running = |files: &JobFiles| files.is_running().unwrap_or(false) || files.is_warming().unwrap_or(false);
    let running: Vec<_> = jobs.into_iter().filter(is_running).collect();
    let requests: Vec<_> = running.iter().map(JobFiles::request_stop).collect();
    let begun = Instant::now();
    while running.iter().any(is_running) && begun.elapsed() < STOP_WAIT {
        sleep(POLL);
    }
    requests.into_iter().collect()
}

/// Stops the tree's jobs, and removes its index with their files, and its `summaries` if told to. Any
/// other writer is given `lock_wait` to finish.
pub fn forget(index: &Index, summaries: bool, lock_wait: Duration) -> Result<Forgotten> {
    stop(std::slice::from_ref(index))?;
    // While these are held, no other call can start a job.
    let claim = |files: JobFiles| files.claim()?.context("the running build has not stopped yet; try again");
    let _locks = lanes(index).map(claim).collect::<Result<Vec<_>>>()?;
    let had_summaries = summaries && Summaries::forget(index)?;
    let names = Lane::OF_A_TREE.map(Lane::file_names);
    let names: Vec<&str> = names.iter().flatten().map(String::as_str).chain([crate::hook::FILE]).collect();
    let mut forgotten = index.forget(&names, lock_wait)?;
    forgotten.removed.extend(had_summaries.then(|| SUMMARIES.to_owned()));
    Ok(forgotten)
}

/// Whether a build that ended between two calls left exactly what another would now. Without this, a caller who polls
/// a long build would only ever start the next one. A failure never counts, since its cause may be gone.
fn is_current(status: &Status, tree: &Tree) -> bool {
    let has_exports = tree.location.tree.is_none();
    status.awaited
        && matches!(status.stage, Stage::Built(_))
        && tree.index.check(Some(Instant::now() + START_WAIT)).is_ok_and(|drift| {
            drift.changes.is_empty()
                && !drift.summary.changed_since_build
                && drift.age.commits_behind.unwrap_or(0) == 0
                && !(has_exports && (drift.exports_behind || drift.age.exports_old))
        })
}

/// A deep build that has failed is started again only by a caller who has been told so, since it costs money.
fn is_unheard_failure(status: &Status, request: &BuildRequest) -> bool {
    request.deep && status.awaited && matches!(status.stage, Stage::Failed(_))
}

fn collect(files: &JobFiles, mut status: Status) -> Result<Reply> {
    status.awaited = false;
    files.write_status(&status)?;
    match status.stage {
        Stage::Built(reply) => Ok(*reply),
        Stage::Failed(error) => bail!(error),
        Stage::Running(_) => bail!(CRASHED),
        Stage::Stopped => bail!("the build was stopped, because graphify was switched off or told to forget the graph"),
    }
}

fn start(files: &JobFiles, lock: File, question: &Question, request: &BuildRequest, awaited: bool) -> Result<()> {
    files.withdraw_stop()?;
    let earlier_failure = files.status().filter(|status| status.awaited).and_then(failure);
    let stage = Stage::Running(Progress::default());
    files.write_status(&Status { full: !request.update, awaited, earlier_failure, stage })?;
    let question = Question { request: Request::Build(request.clone()), ..question.clone() };
    spawn(&[SUBCOMMAND, &serde_json::to_string(&question)?], lock)
}

fn spawn(arguments: &[&str], lock: File) -> Result<()> {
    // The lock goes along as standard input, so it is never free between this process and the job. The host waits
    // for whoever holds its pipes, so the job must inherit none.
    Command::new(env::current_exe()?)
        .args(arguments)
        .stdin(lock)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .map(drop)
        .context("cannot start the job")
}

fn progress(status: Option<Status>) -> Progress {
    match status.map(|status| status.stage) {
        Some(Stage::Running(progress)) => progress,
        _ => Progress::default(),
    }
}
