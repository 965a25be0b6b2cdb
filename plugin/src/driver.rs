//! Runs `graphify-driver` through the host, once for each [`Call`], and reads its reply.

use graphify_api::boundary::{
    Call, DRIVER, DeepAction, DeepStatus, MISMATCH_EXIT_CODE, ModelAction, ModelStatus, Origin, Outcome, PROTOCOL,
    Pack, PackQuestion, Question, RepoList, RepoState, SUBCOMMAND, Surroundings, Version, Worktree,
};
use graphify_api::{RepoPath, wire};
use serde::de::DeserializeOwned;

use crate::host;

/// To be run in a checkout of graphify.
pub const INSTALL_COMMAND: &str = "cargo install --locked --path driver";

/// Every chat in every folder waits while the driver runs, so even a stuck one is given no longer than this.
pub const LONGEST_RUN_SECS: u32 = 15;

/// A chat's message is not sent until its prompt is settled.
const PROMPT_RUN_SECS: u32 = 2;

/// A context pack is not worth a longer wait.
const PACK_RUN_SECS: u32 = 1;

/// The system refuses to start a program with a longer argument.
const ARGUMENT_BYTES: usize = 128 * 1024 - 1;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "{DRIVER} is not on Peckboard's PATH ({0}). An operator must run `{INSTALL_COMMAND}` in a checkout of \
         graphify, and put Cargo's bin directory on that PATH."
    )]
    Missing(host::Error),
    #[error(
        "{DRIVER} does not match this plugin (version {version}). An operator must run `{INSTALL_COMMAND}` in the \
         checkout that the plugin was built from.",
        version = env!("CARGO_PKG_VERSION")
    )]
    Mismatch,
    #[error("Peckboard would not run {DRIVER}: {0}")]
    Refused(host::Error),
    #[error("{DRIVER} gave no answer within {0} seconds; try again, or ask for less")]
    TimedOut(u32),
    #[error("{DRIVER} ended without an answer ({0}); try again, and if it recurs, rebuild the graph in full")]
    Crashed(String),
    #[error("the request is too large to pass to {DRIVER}; send less than 128 KiB")]
    RequestTooLarge,
    #[error(transparent)]
    Wire(#[from] wire::Error),
    /// The driver's own message.
    #[error("{0}")]
    Failed(String),
}

impl Error {
    /// Whether installing the driver is the cure.
    pub fn needs_install(&self) -> bool {
        matches!(self, Self::Missing(_) | Self::Mismatch)
    }
}

/// The only call that needs no folder, since it touches no file.
pub fn version() -> Result<String, Error> {
    run(&Call::Version, LONGEST_RUN_SECS).map(|Version(version)| version)
}

pub fn find_repos(also: Vec<RepoPath>) -> Result<RepoList, Error> {
    run(&Call::FindRepos { also }, LONGEST_RUN_SECS)
}

pub fn states(repos: Vec<RepoPath>) -> Result<Vec<RepoState>, Error> {
    run(&Call::States(repos), PROMPT_RUN_SECS)
}

pub fn packs(question: PackQuestion) -> Result<Vec<Option<Pack>>, Error> {
    run(&Call::Packs(question), PACK_RUN_SECS)
}

pub fn ask(question: Question) -> Result<Outcome, Error> {
    run(&Call::Ask(question), LONGEST_RUN_SECS)
}

pub fn holds_only_repos() -> Result<bool, Error> {
    run(&Call::HoldsOnlyRepos, LONGEST_RUN_SECS)
}

pub fn surroundings(
    repo: RepoPath,
    set: Vec<RepoPath>,
    worktree: Option<Worktree>,
    origins: Vec<Origin>,
) -> Result<Surroundings, Error> {
    run(&Call::Surroundings { repo, set, worktree, origins }, LONGEST_RUN_SECS)
}

pub fn matches(pattern: String, lines: Vec<String>) -> Result<Vec<bool>, Error> {
    run(&Call::Matches { pattern, lines }, LONGEST_RUN_SECS)
}

pub fn stop(repos: Vec<RepoPath>) -> Result<(), Error> {
    run(&Call::Stop(repos), LONGEST_RUN_SECS)
}

pub fn model(action: ModelAction) -> Result<ModelStatus, Error> {
    run(&Call::Model(action), LONGEST_RUN_SECS)
}

pub fn deep(question: Question, action: DeepAction) -> Result<DeepStatus, Error> {
    run(&Call::Deep(question, action), LONGEST_RUN_SECS)
}

fn run<T: DeserializeOwned>(call: &Call, timeout_secs: u32) -> Result<T, Error> {
    let call = serde_json::json!(call).to_string();
    if call.len() > ARGUMENT_BYTES {
        return Err(Error::RequestTooLarge);
    }
    let output = host::exec(DRIVER, &[SUBCOMMAND, &PROTOCOL.to_string(), &call], timeout_secs).map_err(|error| {
        if error.0.starts_with("failed to start") { Error::Missing(error) } else { Error::Refused(error) }
    })?;
    match output.exit_code {
        _ if output.timed_out => Err(Error::TimedOut(timeout_secs)),
        Some(0) => {
            let reply = serde_json::from_value::<Result<T, String>>(wire::decode(&output.stdout)?);
            reply.map_err(|_| Error::Mismatch)?.map_err(Error::Failed)
        }
        Some(code) if code == i32::from(MISMATCH_EXIT_CODE) => Err(Error::Mismatch),
        code => {
            let end = code.map_or("killed by a signal".to_owned(), |code| format!("exit code {code}"));
            let said: String = output.stderr.trim().chars().take(500).collect();
            Err(Error::Crashed(if said.is_empty() { end } else { format!("{end}: {said}") }))
        }
    }
}
