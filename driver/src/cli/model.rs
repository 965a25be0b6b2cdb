//! `model`: the embedding model by which `find` re-ranks its results.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use graphify_api::boundary::{ModelState, ModelStatus};
use graphify_search::Model;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

use super::{Exit, Options, print, report, text};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Download all-MiniLM-L6-v2 (23 MB) from huggingface.co into your cache, for `find` to use from then on
    Install {
        /// Copy model_quantized.onnx and vocab.txt from this folder instead
        #[arg(long, value_name = "DIR")]
        from: Option<PathBuf>,
    },
    /// Say whether the model is installed and whole; exit 1 if it is not
    Status,
    /// Delete the model, so that `find` ranks by words alone
    Remove,
}

pub fn run(command: &Command, options: &Options) -> ExitCode {
    ExitCode::from(perform(command, options).unwrap_or_else(|error| report(&error, options, Exit::Failed)) as u8)
}

fn perform(command: &Command, options: &Options) -> Result<Exit> {
    let model = Model::in_user_cache()?;
    match command {
        Command::Install { from: None } if model.check().is_ok() => {}
        Command::Install { from } => {
            let style = ProgressStyle::with_template("{msg} {bar:40} {decimal_bytes}/{decimal_total_bytes}")?;
            let bar = ProgressBar::new(Model::BYTES).with_style(style).with_message(Model::NAME);
            let bar = bar.with_finish(ProgressFinish::AndClear);
            model.install(from.as_deref(), &mut |bytes| bar.set_position(bytes))?;
        }
        Command::Remove => model.remove()?,
        Command::Status => {}
    }
    let status = model.status();
    let line = if options.json { json!(status).to_string() } else { text::harmless(&sentence(&status, &model)) };
    print(&format!("{line}\n"))?;
    let is_lacking = matches!(command, Command::Status) && status.state != ModelState::Installed;
    Ok(if is_lacking { Exit::NotFound } else { Exit::Answered })
}

fn sentence(ModelStatus { name, state, error, .. }: &ModelStatus, model: &Model) -> String {
    match (state, error) {
        (ModelState::Installed, _) => format!("{name} is installed in {}, and find uses it.", model.folder().display()),
        (_, Some(error)) => format!("{name} is damaged: {error}. `graphify-driver model install` repairs it."),
        (_, None) => format!("{name} is not installed, so find ranks by words alone."),
    }
}
