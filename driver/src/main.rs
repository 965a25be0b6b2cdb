//! graphify-driver: builds a repo's code graph and answers questions about it.
//!
//! `cli` is the way in for a person or a script. Every way in ends at [`answer::answer`], which turns a request into
//! a reply.

mod answer;
mod boundary;
mod cli;
mod mcp;
mod setup;
mod trial;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
    /// Serve the tools to an MCP client over stdio, confined to the working directory
    #[command(after_help = cli::examples(&["mcp", "mcp --repo ~/code/flask"]))]
    Mcp,
    #[command(flatten)]
    Setup(setup::Command),
    #[command(flatten)]
    Boundary(boundary::Command),
    /// Write the graph, or what is near one definition, as GraphML, DOT or Mermaid
    #[command(after_help = cli::examples(&["export --format graphml -o graph.graphml", "export url_for --format dot"]))]
    Export(cli::export::Arguments),
    #[command(name = trial::SUBCOMMAND, hide = true)]
    Trial { path: String },
}

fn main() -> ExitCode {
    let Arguments { options, command } = Arguments::parse();
    match command {
        Command::Tool(tool) => cli::run(tool, &options),
        Command::Setup(command) => setup::run(command, &options),
        Command::Mcp => mcp::run(&options),
        Command::Boundary(command) => boundary::run(command),
        Command::Export(arguments) => cli::export::run(&arguments, &options),
        Command::Trial { path } => trial::run(&options.repo, &path),
    }
}
