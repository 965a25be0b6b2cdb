//! The tools as commands: their arguments, their output and their exit codes.

pub mod export;
pub mod model;
mod progress;
pub mod text;
pub mod why;

use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use graphify_api::{
    Answer, BuildRequest, Check, ExplainRequest, FoundPath, ImpactRequest, PathRequest, Reply, Request, Tool,
};
use graphify_diagram::Diagram;
use graphify_index::{BuildOptions, RefreshLimits};
use serde_json::json;

use crate::answer::{Effort, Location, answer};
use crate::siblings::{self, folder::Caller, folder::widen};
use progress::Bar;

pub const AFTER_HELP: &str = "\
Examples:
  graphify-driver build
  graphify-driver find \"where is the session cookie signed?\"
  graphify-driver map src --focus Flask
  graphify-driver explain Flask.wsgi_app --source
  graphify-driver explain src/flask/app.py:1500 --direction in
  graphify-driver impact --base main
  graphify-driver explain Ledger.post --all
  graphify-driver export wsgi_app --format mermaid
  graphify-driver path wsgi_app save_session --png chain.png
  graphify-driver init --agent claude

Exit codes:
  0 answered   1 no match, no path or drift   2 bad arguments   3 no graph yet   4 failed";

/// The end of a command's help.
pub fn examples(commands: &[&str]) -> String {
    commands.iter().fold("Examples:".to_owned(), |text, command| format!("{text}\n  graphify-driver {command}"))
}

/// How long a build waits for another process to finish updating the same graph.
pub const LOCK_WAIT: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
pub struct Options {
    /// The repo's directory
    #[arg(long, global = true, value_name = "DIR", default_value = ".")]
    pub repo: PathBuf,
    /// Cover every repo in that directory, with the calls and requests between them
    #[arg(long, global = true)]
    pub all: bool,
    /// Print what the MCP tool returns, instead of text
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(clap::Subcommand)]
pub enum ToolCommand {
    #[command(about = Tool::Build.summary())]
    #[command(after_help = examples(&["build", "build --full --repo ../flask", "build --deep --dry-run"]))]
    Build(BuildRequest),
    /// List the files that differ from the graph, changing nothing; exit 1 if there are any
    Check,
    /// Delete the graph and its exports, and nothing else in graphify-out
    Forget {
        /// Also delete the summaries that deep builds paid for
        #[arg(long)]
        summaries: bool,
    },
    #[command(about = Tool::Path.summary())]
    #[command(after_help = examples(&["path wsgi_app save_session", "path cli.py Flask.run --png chain.png"]))]
    Path {
        #[command(flatten)]
        request: PathRequest,
        /// Also draw the path into this file
        #[arg(long, value_name = "FILE")]
        png: Option<PathBuf>,
    },
    #[command(about = Tool::Explain.summary())]
    #[command(after_help = examples(&["explain Flask.wsgi_app --source", "explain src/flask/app.py:1500 --direction in"]))]
    Explain(ExplainRequest),
    #[command(about = Tool::Impact.summary())]
    #[command(after_help = examples(&["impact", "impact --base main", "impact url_for helpers.py --depth 1"]))]
    Impact(ImpactRequest),
    #[command(about = Tool::Find.summary())]
    #[command(after_help = examples(&["find 'where is the session cookie signed?'", "find 'TODO|FIXME' --mode regex --in src", "find 'url_for Flask.run' --mode verify --strict"]))]
    Find {
        #[command(flatten)]
        request: graphify_api::FindRequest,
        /// With --mode verify, exit with 1 if a name does not resolve
        #[arg(long)]
        strict: bool,
    },
    #[command(about = Tool::Map.summary())]
    #[command(after_help = examples(&["map --budget 500", "map src --focus Flask", "map src/flask/app.py"]))]
    Map(graphify_api::MapRequest),
}

#[derive(Clone, Copy)]
pub enum Exit {
    Answered = 0,
    NotFound = 1,
    BadArguments = 2,
    NoGraph = 3,
    Failed = 4,
}

pub fn run(command: ToolCommand, options: &Options) -> ExitCode {
    let strict = matches!(command, ToolCommand::Find { strict: true, .. });
    let (request, png) = match command {
        ToolCommand::Build(request) => (Request::Build(request), None),
        ToolCommand::Check => (Request::Check, None),
        ToolCommand::Forget { summaries } => (Request::Forget { summaries }, None),
        ToolCommand::Path { request, png } => (Request::Path(request), png),
        ToolCommand::Explain(request) => (Request::Explain(request), None),
        ToolCommand::Impact(request) => (Request::Impact(request), None),
        ToolCommand::Find { request, .. } => (Request::Find(request), None),
        ToolCommand::Map(request) => (Request::Map(request), None),
    };
    let locate = if is_query(&request) { locate_graph } else { locate };
    let exit = match check(&request).and_then(|()| locate(options)) {
        Err(error) => report(&error, options, Exit::BadArguments),
        Ok(location) => match ask(&request, &location) {
            Err(error) => report(&error, options, Exit::Failed),
            Ok(reply) => deliver(&reply, png.as_deref(), strict, options).unwrap_or_else(|error| {
                // The answer may be on standard output already, so this cannot join it there.
                complain(&error);
                Exit::Failed
            }),
        },
    };
    ExitCode::from(exit as u8)
}

pub fn check(request: &Request) -> Result<()> {
    request.check()?;
    match request {
        Request::Find(find) if find.mode == graphify_api::FindMode::Regex => {
            Ok(graphify_query::check_pattern(&find.query)?)
        }
        _ => Ok(()),
    }
}

/// The repo, or the set of repos, that the options name.
pub fn locate(options: &Options) -> Result<Location> {
    let own = locate_repo(&options.repo)?;
    let here = std::env::current_dir().unwrap_or_else(|_| own.root.clone());
    widen(own, options.all.then_some(true), Caller { here: &here, is_confined: false })
}

/// The same for a query, which in a folder without a graph of its own uses the one above it.
pub fn locate_graph(options: &Options) -> Result<Location> {
    let own = locate(options)?;
    let Some(above) = own.index().ok().filter(|_| own.set.is_none()).and_then(|index| index.above()) else {
        return Ok(own);
    };
    let here = std::env::current_dir().unwrap_or(own.root);
    let location = Location::of_repo(above.root().to_owned(), siblings::folder::way(&here, above.root()));
    widen(location, options.all.then_some(true), Caller { here: &here, is_confined: false })
}

fn is_query(request: &Request) -> bool {
    !matches!(request, Request::Build(_) | Request::Check | Request::Forget { .. })
}

pub fn locate_repo(repo: &Path) -> Result<Location> {
    let root = repo.canonicalize().with_context(|| format!("cannot open the repo {}", repo.display()))?;
    ensure!(root.is_dir(), "the repo {} is not a directory; give --repo a directory", repo.display());
    let below = std::env::current_dir().ok().and_then(|here| root.strip_prefix(here).ok());
    let tidy: PathBuf = below.unwrap_or(repo).components().filter(|part| *part != Component::CurDir).collect();
    let name = if tidy.as_os_str().is_empty() { ".".into() } else { tidy.to_string_lossy() };
    Ok(Location::of_repo(root, name.into_owned()))
}

/// A person at a terminal can wait and can interrupt, so a build or a refresh has no deadline.
fn ask(request: &Request, location: &Location) -> Result<Reply> {
    let bar = Bar::default();
    let show = |progress| bar.show(progress);
    ask_with(request, location, BuildOptions { progress: Some(&show), ..BuildOptions::default() })
}

/// The same for a caller that follows a build in its own way.
pub fn ask_with(request: &Request, location: &Location, build: BuildOptions) -> Result<Reply> {
    let effort = Effort {
        build: BuildOptions { lock_wait: LOCK_WAIT, ..build },
        refresh: RefreshLimits { max_files: usize::MAX, deadline: None },
        whole_lists: true,
    };
    if is_query(request) && siblings::is_due(location) {
        answer(&Request::Build(BuildRequest::default()), location, &effort)?;
    }
    let mut reply = answer(request, location, &effort)?;
    reply.shorten();
    Ok(reply)
}

fn deliver(reply: &Reply, png: Option<&Path>, strict: bool, options: &Options) -> Result<Exit> {
    let exit = match reply.answer {
        Answer::NotFound(_) => Exit::NotFound,
        Answer::Find(ref findings) if !findings.found() && (strict || findings.missing.is_none()) => Exit::NotFound,
        Answer::NoGraph => Exit::NoGraph,
        Answer::Check(Check { drift: true, .. }) => Exit::NotFound,
        _ => Exit::Answered,
    };
    print(&if options.json { format!("{}\n", reply.to_json()) } else { text::render(reply) })?;
    if let (Answer::Path(path), Some(file)) = (&reply.answer, png) {
        draw(path, file)?;
    }
    Ok(exit)
}

fn draw(path: &FoundPath, file: &Path) -> Result<()> {
    let picture = graphify_diagram::render(&Diagram::from(path))?;
    std::fs::write(file, picture).with_context(|| format!("cannot write the picture to {}", file.display()))
}

/// A reader that has seen enough, such as `head`, closes the pipe. That is no failure.
pub fn print(output: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(output.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the answer"),
    }
}

pub fn report(error: &anyhow::Error, options: &Options, exit: Exit) -> Exit {
    if !options.json || print(&format!("{}\n", json!({ "error": format!("{error:#}") }))).is_err() {
        complain(error);
    }
    exit
}

pub fn complain(error: &anyhow::Error) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "graphify-driver: {}", text::harmless(&format!("{error:#}")));
}
