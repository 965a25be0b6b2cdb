//! `why`: how each site on one line was resolved, or where that stopped.

use std::process::ExitCode;

use anyhow::{Context, Result};
use graphify_index::{Account, Error, Graph, RefreshLimits, Why};
use serde::Serialize;

use super::{Exit, Options, locate, print, report, text};
use crate::answer::Location;

#[derive(clap::Args)]
pub struct Arguments {
    /// The line, as PATH:LINE with the path relative to the repo
    #[arg(value_parser = place)]
    place: (String, u32),
}

fn place(text: &str) -> Result<(String, u32)> {
    let place =
        text.rsplit_once(':').and_then(|(path, line)| Some((path.trim_start_matches("./").into(), line.parse().ok()?)));
    place.context("write it as PATH:LINE, such as src/app.py:42")
}

#[derive(Serialize)]
struct Site {
    relation: &'static str,
    steps: Vec<Step>,
    /// Each edge, then what is left in doubt.
    outcome: Vec<String>,
}

#[derive(Serialize)]
struct Step {
    written: String,
    value: String,
}

pub fn run(arguments: &Arguments, options: &Options) -> ExitCode {
    let exit = match locate(options) {
        Err(error) => report(&error, options, Exit::BadArguments),
        Ok(location) => why(arguments, &location, options.json).unwrap_or_else(|error| {
            let exit = match error.downcast_ref() {
                Some(Error::NoGraph) => Exit::NoGraph,
                Some(Error::Source { .. }) => Exit::NotFound,
                _ => Exit::Failed,
            };
            report(&error, options, exit)
        }),
    };
    ExitCode::from(exit as u8)
}

fn why(Arguments { place: (path, line) }: &Arguments, location: &Location, json: bool) -> Result<Exit> {
    let index = location.index()?;
    index.refresh_quietly(RefreshLimits { max_files: usize::MAX, deadline: None })?;
    let (accounts, graph) = (index.accounts_of_line(path, *line)?, index.open()?);
    let sites = accounts.into_iter().map(|account| describe(account, &graph)).collect::<Result<Vec<_>>>()?;
    print(&match &sites[..] {
        _ if json => format!("{}\n", serde_json::json!({ "sites": sites })),
        [] => text::harmless(&format!("{path}:{line} has no call, import or reference.")) + "\n",
        _ => sites.iter().map(render).collect::<Vec<_>>().join("\n"),
    })?;
    Ok(if sites.is_empty() { Exit::NotFound } else { Exit::Answered })
}

fn describe(account: Account, graph: &Graph) -> Result<Site> {
    let mut outcome = Vec::new();
    for (relation, target) in account.targets {
        let (node, confidence) = (graph.node(target.into())?, if account.deduced { "INFERRED" } else { "EXTRACTED" });
        outcome.push(format!("{} {} at {}:{}, {confidence}", relation.as_str(), node.qualified, node.path, node.line));
    }
    outcome.extend(account.external.map(|name| format!("leads to {name}, outside the repo")));
    outcome.extend(account.doubt.map(|doubt| doubt_in_words(doubt).to_owned()));
    let steps = account.steps.into_iter().map(|(written, value)| Step { written, value }).collect();
    Ok(Site { relation: account.relation.as_str(), steps, outcome })
}

fn doubt_in_words(doubt: Why) -> &'static str {
    match doubt {
        Why::Unplaced => "possible for every definition of its name: its import leads nowhere",
        Why::Unknown => "possible for every definition of its name: a step is unknown",
        Why::Missing => "possible for every definition of its name: a subtype may have that member",
        Why::Open => "also possible for other definitions of its name: the receiver may be something else",
        Why::LibraryValue => "also possible for definitions of its name: a library may hand back the repo's objects",
        Why::Unbound => "no scope binds the name, so it counts as the language's own",
    }
}

fn render(site: &Site) -> String {
    let width = site.steps.iter().map(|step| step.written.chars().count()).max().unwrap_or_default();
    let steps = site.steps.iter().map(|step| format!("  {:width$}  {}", step.written, step.value));
    let lines =
        [site.relation.to_owned()].into_iter().chain(steps).chain(site.outcome.iter().map(|it| format!("  => {it}")));
    lines.map(|line| text::harmless(&line) + "\n").collect()
}
