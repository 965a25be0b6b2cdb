//! graphify-driver: builds a repo's code graph and answers questions about it.
//!
//! `cli` is the way in for a person or a script. Every way in ends at [`answer::answer`], which turns a request into
//! a reply.

mod answer;
mod boundary;
mod build;
mod cli;
mod hook;
mod mcp;
mod setup;
mod siblings;
mod timing;
mod trial;

use std::process::ExitCode;

use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// What a main thread has, so that work on another thread can do whatever a command can.
const STACK_BYTES: usize = 8 << 20;

/// A build makes many small allocations on every core at once, which the system allocators handle poorly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A code graph for coding agents: who calls what, resolved through scopes, imports and types.
#[derive(Parser)]
#[command(name = "graphify-driver", version, after_help = cli::AFTER_HELP)]
struct Arguments {
    #[command(flatten)]
    options: cli::Options,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Tool(cli::ToolCommand),
    /// Serve the tools to an MCP client over stdio, confined to the project
    #[command(after_help = cli::examples(&["mcp", "mcp --repo ~/code/flask"]))]
    Mcp {
        /// Let the agent start a deep build, which sends source to GRAPHIFY_BASE_URL and may cost money
        #[arg(long)]
        allow_deep: bool,
    },
    /// Read a coding agent's hook event on standard input, and print pointers for its model
    #[command(after_help = cli::examples(&["hook --agent claude < event.json"]))]
    Hook {
        /// The agent that sent the event
        #[arg(long)]
        agent: hook::Agent,
    },
    #[command(flatten)]
    Setup(setup::Command),
    #[command(flatten)]
    Boundary(boundary::Command),
    /// Write the graph, or what is near one definition, as GraphML, DOT or Mermaid
    #[command(after_help = cli::examples(&["export --format graphml -o graph.graphml", "export url_for --format dot"]))]
    Export(cli::export::Arguments),
    /// Install, check or remove the local model by which `find` ranks by meaning
    #[command(subcommand, after_help = cli::examples(&["model install", "model install --from ~/all-MiniLM-L6-v2", "model status"]))]
    Model(cli::model::Command),
    /// Show how each call and reference on a line was resolved, or where that stopped
    #[command(after_help = cli::examples(&["why src/flask/app.py:941"]))]
    Why(cli::why::Arguments),
    #[command(name = trial::SUBCOMMAND, hide = true)]
    Trial { path: String },
}

fn main() -> ExitCode {
    timing::start();
    let given = Arguments::command().get_matches();
    let Arguments { options, command } = Arguments::from_arg_matches(&given).unwrap_or_else(|error| error.exit());
    let named_repo = (given.value_source("repo") == Some(ValueSource::CommandLine)).then(|| options.repo.clone());
    match command {
        Command::Tool(tool) => cli::run(tool, &options),
        Command::Setup(command) => setup::run(command, &options),
        Command::Mcp { allow_deep } => mcp::run(named_repo, allow_deep),
        Command::Hook { agent } => hook::run(agent, named_repo),
        Command::Boundary(command) => boundary::run(command),
        Command::Export(arguments) => cli::export::run(&arguments, &options),
        Command::Model(command) => cli::model::run(&command, &options),
        Command::Why(arguments) => cli::why::run(&arguments, &options),
        Command::Trial { path } => trial::run(&options.repo, &path),
    }
}
