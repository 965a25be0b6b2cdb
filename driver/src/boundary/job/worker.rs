//! The detached process. One thread builds; the other reports progress and ends the build when it must.
//! After a build it indexes words for `find`, while calls already count the job as ended.

use std::fs::File;
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, process, thread};

use anyhow::{Context, Result, bail};
use graphify_api::Request;
use graphify_api::boundary::{Phase, Progress, Question};
use graphify_api::limits::MAX_BUILD_SECS;
use graphify_index::{self as index, BuildOptions};
use graphify_search::Summaries;

use super::files::{JobFiles, Lane, Stage, Status};
use crate::answer::{Effort, answer};
use crate::boundary::jail::{Folder, Tree};

const TICK: Duration = Duration::from_millis(100);

/// How long a cancelled build has to tidy up. Some steps never look at the flag, and the index survives a kill.
const GRACE: Duration = Duration::from_millis(500);

const NO_EXPORTS: &str = "A worktree has no exports, so `graph` and `report` were not written.";

enum Event {
    Advanced(index::Progress),
    Ended(Stage),
}

/// Runs the job whose lock is this process's standard input.
pub fn run(question: &str) -> Result<()> {
    // In a session of its own, the job is spared when the host kills its caller's process group.
    rustix::process::setsid().context("cannot detach")?;
    let question: Question = serde_json::from_str(question)?;
    let tree = Folder::current()?.tree_for(&question)?;
    let Request::Build(request) = &question.request else { bail!("a job must be a build") };
    let files = JobFiles::create(&tree.index, Lane::of(request))?;
    let mut status = files.status().context("the job has no status file")?;

    let limit = Duration::from_secs(question.build_timeout_secs);
    let cancelled = &AtomicBool::new(false);
    let (events, received) = mpsc::channel();
    let tree = &tree;
    thread::scope(move |scope| {
        scope.spawn(move || {
            let end = supervise(&files, &mut status, limit, &received, cancelled);
            let is_built = matches!(end, Stage::Built(_));
            // If this fails the status still says "running", which without the lock reads as a crash.
            let written = files.write_status(&Status { stage: end, ..status });
            if is_built {
                // A search does whatever is left undone.
                let _ = warm(&files, tree, limit);
            }
            process::exit(written.is_err().into());
        });
        // The supervisor ends the process, so it is always there to receive.
        let report = |progress| drop(events.send(Event::Advanced(progress)));
        let build = BuildOptions {
            seed: tree.main.as_ref(),
            skip_exports: tree.location.tree.is_some(),
            // Longer than the supervisor allows, whose message names the setting.
            lock_wait: limit.saturating_mul(2),
            cancelled: Some(&|| cancelled.load(Ordering::Relaxed)),
            progress: Some(&report),
            ..BuildOptions::default()
        };
        let built = answer(&question.request, &tree.location, &Effort { build, ..Effort::default() });
        let stage = match built {
            Ok(mut reply) => {
                reply.notices.extend(build.skip_exports.then(|| NO_EXPORTS.to_owned()));
                Stage::Built(reply.into())
            }
            Err(error) => Stage::Failed(error.to_string()),
        };
        drop(events.send(Event::Ended(stage)));
    });
    Ok(())
}

/// Lets the job's lock go, and indexes words for as long again as the build was allowed.
fn warm(files: &JobFiles, tree: &Tree, limit: Duration) -> Result<()> {
    let Some(_warming) = files.claim_warming()? else { return Ok(()) };
    File::from(io::stdin().as_fd().try_clone_to_owned()?).unlock()?;
    let begun = Instant::now();
    let summaries = Summaries::of(&tree.location.summarized(&tree.index)?);
    Ok(graphify_search::warm(&tree.index, &summaries, &|| files.stop_requested() || begun.elapsed() >= limit)?)
}

/// Reports the build's progress, and returns its end.
fn supervise(
    files: &JobFiles,
    status: &mut Status,
    limit: Duration,
    events: &Receiver<Event>,
    cancelled: &AtomicBool,
) -> Stage {
    let begun = Instant::now();
    let mut progress = Progress::default();
    loop {
        if let Some(end) = follow(events, TICK, &mut progress) {
            break end;
        }
        let interruption = if files.stop_requested() {
            Stage::Stopped
        } else if begun.elapsed() >= limit && progress.phase != Phase::Summarizing {
            Stage::Failed(timed_out(limit.as_secs()))
        } else {
            status.stage = Stage::Running(Progress { elapsed_secs: begun.elapsed().as_secs(), ..progress.clone() });
            // Progress that cannot be shown is no reason to give up.
            let _ = files.write_status(status);
            continue;
        };
        cancelled.store(true, Ordering::Relaxed);
        let finished = follow(events, GRACE, &mut progress).filter(|end| matches!(end, Stage::Built(_)));
        break finished.unwrap_or(interruption);
    }
}

fn timed_out(secs: u64) -> String {
    let remedy = if secs < MAX_BUILD_SECS {
        "raise the build_timeout_secs setting"
    } else {
        "run `graphify-driver build` in the repo, which has no limit"
    };
    format!(
        "the build was stopped at its limit of {secs} seconds, and the last graph is kept; {remedy}, or list what \
         needs no graph in .graphifyignore"
    )
}

/// Keeps `progress` up to date for a while, and returns the build's end if that comes first.
fn follow(events: &Receiver<Event>, time: Duration, progress: &mut Progress) -> Option<Stage> {
    let until = Instant::now() + time;
    loop {
        match events.recv_timeout(until.checked_duration_since(Instant::now())?) {
            Ok(Event::Advanced(index::Progress { phase, done, total })) => {
                *progress = Progress { phase: wire_phase(phase), done, total, elapsed_secs: 0 };
            }
            Ok(Event::Ended(end)) => return Some(end),
            Err(RecvTimeoutError::Timeout) => return None,
            Err(RecvTimeoutError::Disconnected) => return Some(Stage::Failed(super::CRASHED.to_owned())),
        }
    }
}

fn wire_phase(phase: index::Phase) -> Phase {
    match phase {
        index::Phase::Scanning => Phase::Scanning,
        index::Phase::Parsing => Phase::Parsing,
        index::Phase::Resolving => Phase::Resolving,
        index::Phase::Clustering => Phase::Clustering,
        index::Phase::Exporting => Phase::Exporting,
        index::Phase::Summarizing => Phase::Summarizing,
    }
}
