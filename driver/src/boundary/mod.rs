//! The plugin's way in: hidden subcommands, all run in the folder root.
//!
//! One answers a [`Call`] in the wire format, and is always quick, since every chat on the host waits for it. The
//! others are the detached processes of a build and of the model's download.

mod ask;
pub mod discovery;
mod jail;
mod job;
mod pack;
mod surroundings;
mod worktree;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use graphify_api::boundary::{Call, MISMATCH_EXIT_CODE, PROTOCOL, SUBCOMMAND, Version};
use graphify_api::wire;
use serde::Serialize;

use crate::siblings::folder::holds_only_repos;
pub use discovery::state;
pub use jail::Folder;
pub use job::{drop_failure, forget, open_plain, stop};

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(name = SUBCOMMAND, hide = true)]
    Call { protocol: u32, call: String },
    #[command(name = job::SUBCOMMAND, hide = true)]
    Job { question: String },
    #[command(name = job::model::SUBCOMMAND, hide = true)]
    InstallModel,
}

pub fn run(command: Command) -> ExitCode {
    let done = match command {
        Command::Job { question } => job::run(&question),
        Command::InstallModel => job::model::run(),
        Command::Call { protocol, call } => match serde_json::from_str(&call) {
            Ok(call) if protocol == PROTOCOL => serve(call),
            _ => return ExitCode::from(MISMATCH_EXIT_CODE),
        },
    };
    done.map_or_else(
        |error| {
            let _ = writeln!(io::stderr(), "{error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn serve(call: Call) -> Result<()> {
    let folder = Folder::current();
    match call {
        Call::Version => print(Ok(Version(env!("CARGO_PKG_VERSION").to_owned()))),
        Call::FindRepos { also } => print(folder.map(|folder| discovery::list(&folder, &also))),
        Call::States(repos) => {
            print(folder.map(|folder| repos.iter().map(|repo| discovery::state(&folder, repo)).collect::<Vec<_>>()))
        }
        Call::HoldsOnlyRepos => print(folder.map(|folder| holds_only_repos(folder.root()))),
        Call::Ask(question) => print(folder.and_then(|folder| ask::ask(&folder, &question))),
        Call::Surroundings { repo, set, worktree, origins } => {
            let tree =
                folder.and_then(|it| if set.is_empty() { it.tree(&repo, worktree.as_ref()) } else { it.set(&set) });
            print(tree.and_then(|tree| surroundings::read(&tree, &origins, 0)))
        }
        Call::Matches { pattern, lines } => print(graphify_query::match_masked(&pattern, &lines).map_err(Into::into)),
        Call::Packs(question) => print(folder.map(|folder| pack::gather(&folder, &question))),
        Call::Model(action) => print(job::model::control(action)),
        Call::Deep(question, action) => {
            print(folder.and_then(|folder| job::deep::control(&folder.tree(&question.repo, None)?, &question, action)))
        }
        Call::Stop(repos) => {
            print(folder.and_then(|folder| job::stop_sets(folder.root()).and(job::stop(&folder.trees_of(&repos)))))
        }
    }
}

fn print<T: Serialize>(reply: Result<T>) -> Result<()> {
    let encoded = wire::encode(&reply.map_err(|error| format!("{error:#}")))
        .or_else(|error| wire::encode(&Err::<T, _>(error.to_string())))?;
    let mut stdout = io::stdout().lock();
    stdout.write_all(encoded.as_bytes())?;
    Ok(stdout.flush()?)
}
