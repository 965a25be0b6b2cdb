//! The commands that set graphify up and look it over: `init`, `doctor` and `completions`.

mod doctor;
mod hooks;
mod init;
mod merge;
mod project_file;

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::{self, Exit, Options};

const PROGRAM: &str = "graphify-driver";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add the MCP server and short instructions to a coding agent's config in this project
    #[command(after_help = cli::examples(&["init --agent claude --dry-run", "init --agent codex --hooks"]))]
    Init {
        /// The agent to set up
        #[arg(long)]
        agent: init::Agent,
        /// Also add hooks, which send the agent pointers unasked (claude, codex and cursor)
        #[arg(long)]
        hooks: bool,
        /// List what would change, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Report the version, the languages, and the index's place and state
    Doctor,
    /// Print a shell's completion script
    #[command(after_help = cli::examples(&["completions fish > ~/.config/fish/completions/graphify-driver.fish"]))]
    Completions { shell: Shell },
}

pub fn run(command: Command, options: &Options) -> ExitCode {
    let done = match (command, cli::locate_repo(&options.repo)) {
        (Command::Completions { shell }, _) => completions(shell).and_then(|script| cli::print(&script)),
        (_, Err(error)) => return ExitCode::from(cli::report(&error, options, Exit::BadArguments) as u8),
        (Command::Init { agent, hooks: true, .. }, _) if agent.hooks().is_none() => {
            let error = anyhow!("there are hooks only for claude, codex and cursor; leave out --hooks");
            return ExitCode::from(cli::report(&error, options, Exit::BadArguments) as u8);
        }
        (Command::Init { agent, hooks, dry_run }, Ok(location)) => {
            init::init(&location.root, agent, hooks, dry_run).and_then(|outcome| show(&outcome, options))
        }
        (Command::Doctor, Ok(location)) => show(&doctor::examine(&location.root), options),
    };
    ExitCode::from(done.map_or_else(|error| cli::report(&error, options, Exit::Failed), |()| Exit::Answered) as u8)
}

fn show(report: &(impl serde::Serialize + ToString), options: &Options) -> Result<()> {
    cli::print(&if options.json { serde_json::to_string(report)? + "\n" } else { report.to_string() })
}

fn completions(shell: Shell) -> Result<String> {
    // The generator panics if a write fails, so it does not get standard output.
    let mut script = Vec::new();
    // It would also offer the hidden commands, which only graphify itself runs.
    let whole = crate::Arguments::command();
    let shown = whole.get_subcommands().filter(|command| !command.is_hide_set());
    let mut offered = clap::Command::new(PROGRAM).version(env!("CARGO_PKG_VERSION"));
    offered = offered.args(whole.get_arguments()).subcommands(shown);
    clap_complete::generate(shell, &mut offered, PROGRAM, &mut script);
    // For bash it spells the hyphen in the program's name in two ways, and then no subcommand's flags complete.
    Ok(String::from_utf8(script)?.replace("graphify__subcmd__driver", "graphify__driver"))
}
