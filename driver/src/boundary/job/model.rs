//! The operator's controls for the embedding model. Its download is a job, with its files in the user's cache.

use std::process;

use anyhow::{Context, Result};
use graphify_api::boundary::{ModelAction, ModelState, ModelStatus, Progress};
use graphify_search::Model;

use super::files::{JobFiles, Lane, Stage, Status};
use super::{progress, spawn, stop_jobs};

pub const SUBCOMMAND: &str = "plugin-install-model";

/// Progress is written each time that this many bytes have arrived.
const STEP_BYTES: u64 = 1 << 19;

pub fn control(action: ModelAction) -> Result<ModelStatus> {
    let model = Model::in_user_cache()?;
    let job = || JobFiles::at(model.cache(), Lane::Install);
    let files = job();
    match action {
        ModelAction::Install if model.check().is_err() => {
            std::fs::create_dir_all(model.cache())
                .with_context(|| format!("cannot create {}", model.cache().display()))?;
            if let Some(lock) = files.claim()? {
                files.withdraw_stop()?;
                write(&files, Stage::Running(Progress::default()))?;
                spawn(&[SUBCOMMAND], lock)?;
            }
        }
        ModelAction::Remove => {
            stop_jobs([job()])?;
            model.remove()?;
        }
        ModelAction::Install | ModelAction::Status => {}
    }
    let is_running = files.is_running()?;
    let mut status = model.status();
    if is_running {
        let bytes_done = progress(files.status()).done as u64;
        status = ModelStatus { state: ModelState::Installing, bytes_done, error: None, ..status };
    } else if status.state != ModelState::Installed
        && let Some(Stage::Failed(error)) = files.status().map(|status| status.stage)
    {
        status.error = Some(error);
    }
    Ok(status)
}

/// Runs the job whose lock is this process's standard input.
pub fn run() -> Result<()> {
    rustix::process::setsid().context("cannot detach")?;
    let model = Model::in_user_cache()?;
    let files = JobFiles::at(model.cache(), Lane::Install);
    let mut steps = 0;
    let installed = model.install(None, &mut |bytes| {
        if files.stop_requested() {
            process::exit(0);
        }
        if std::mem::replace(&mut steps, bytes / STEP_BYTES) < steps {
            // Progress that cannot be shown is no reason to give up.
            let _ = write(&files, Stage::Running(Progress { done: bytes as usize, ..Progress::default() }));
        }
    });
    write(&files, installed.map_or_else(|error| Stage::Failed(error.to_string()), |()| Stage::Stopped))
}

fn write(files: &JobFiles, stage: Stage) -> Result<()> {
    files.write_status(&Status { full: false, awaited: false, earlier_failure: None, stage })
}
