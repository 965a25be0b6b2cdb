//! `graphify-host`: use graphify without Peckboard, through the same `plugin.wasm` and driver.

mod operator;
mod summary;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, io};

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use graphify_host::{Config, Host};

use crate::operator::Operator;

const EXAMPLES: &str = r#"Examples:
  graphify-host --folder ~/code/app on
  graphify-host --folder ~/code/app build
  graphify-host call graphify_explain '{"label": "Flask.wsgi_app"}'
  graphify-host call graphify_path '{"source": "main", "target": "save"}' --png path.png
  graphify-host serve"#;

/// Runs graphify's plugin as Peckboard does, and serves its page and tools.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Arguments {
    /// The folder to work in: a repo, or a directory of repos
    #[arg(long, global = true, value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Where switches and settings are kept [default: $XDG_DATA_HOME/graphify, or ~/.local/share/graphify]
    #[arg(long, global = true, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// The plugin to load [default: plugin.wasm beside this program]
    #[arg(long, global = true, value_name = "FILE")]
    plugin: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Switch on the folder and one repo, or every repo in it
    On { repo: Option<String> },
    /// Switch off one repo, or the folder
    Off { repo: Option<String> },
    /// List the folder's repos and their switches
    Repos,
    /// Build the graph of one repo, or of every repo that is on, and wait for its summary
    Build {
        repo: Option<String>,
        /// Parse every file, changed or not
        #[arg(long)]
        full: bool,
    },
    /// List the tools and their arguments
    Tools,
    /// Call one tool and print its result as JSON
    Call {
        tool: String,
        /// The tool's arguments, as a JSON object
        #[arg(default_value = "{}")]
        arguments: String,
        /// Save the result's picture
        #[arg(long, value_name = "FILE")]
        png: Option<PathBuf>,
    },
    /// List the plugin's settings
    Settings,
    /// Save a setting; the value `null` goes back to its default
    Set {
        key: String,
        #[arg(allow_negative_numbers = true)]
        value: String,
    },
    /// Serve the page and MCP on 127.0.0.1
    Serve {
        /// 0 takes any free port
        #[arg(long, default_value_t = 7420)]
        port: u16,
    },
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("graphify-host: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<()> {
    let program = env::current_exe().and_then(|path| path.canonicalize()).context("cannot find this program's file")?;
    let plugin = arguments.plugin.unwrap_or_else(|| program.with_file_name("plugin.wasm"));
    // A driver must match its plugin, and the two are built into one directory.
    let plugin = std::path::absolute(plugin).context("cannot find the plugin's file")?;
    let host = Host::load(Config {
        environment: environment_searching(plugin.parent().context("the plugin is in no directory")?)?,
        data_dir: arguments.data_dir.map_or_else(default_data_dir, Ok)?,
        plugin,
    })?;
    let operator = Operator { folder: host.open_folder(&arguments.folder)?, host };
    match arguments.command {
        Command::On { repo } => operator.switch_on(repo),
        Command::Off { repo } => operator.switch_off(repo),
        Command::Repos => operator.list_repos(),
        Command::Build { repo, full } => operator.build(repo, full),
        Command::Tools => operator.list_tools(),
        Command::Call { tool, arguments, png } => operator.call(&tool, &arguments, png.as_deref()),
        Command::Settings => operator.list_settings(),
        Command::Set { key, value } => operator.set(&key, value),
        Command::Serve { port } => operator.serve(port),
    }
}

fn default_data_dir() -> Result<PathBuf> {
    let chosen = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let base = chosen.or_else(|| Some(env::home_dir()?.join(".local/share")));
    Ok(base.context("there is no home directory: name a place for the switches with --data-dir")?.join("graphify"))
}

/// Our own environment with `directory` first on its `PATH`, so that the driver built with this program is found.
fn environment_searching(directory: &Path) -> Result<BTreeMap<OsString, OsString>> {
    let inherited = env::var_os("PATH");
    let path = env::join_paths([directory.to_owned()].into_iter().chain(inherited.iter().flat_map(env::split_paths)))
        .with_context(|| format!("cannot put {} on PATH", directory.display()))?;
    Ok(env::vars_os().chain([("PATH".into(), path)]).collect())
}
