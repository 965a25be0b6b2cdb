//! `export`: the graph, or a definition's neighbourhood, in a format that other programs draw or analyse.

mod format;

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use graphify_api::{Answer, ExplainRequest, Reply, Request};
use graphify_index::{Error, RefreshLimits};
use graphify_query::{Excerpt, Query, Viewpoint};

use super::{Exit, Options, locate_graph, report, text};
use crate::answer::Location;
use format::Format;

/// Mermaid's default `maxEdges`.
const MERMAID_LINKS: usize = 500;

#[derive(clap::Args)]
pub struct Arguments {
    /// Export only what is near this: a name, Type.method, path::symbol, path:line or a file
    name: Option<String>,
    /// The format to write
    #[arg(long, value_enum)]
    format: Format,
    /// How many links to follow from NAME, in either direction
    #[arg(long, default_value_t = 1, requires = "name")]
    depth: u32,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, options: &Options) -> ExitCode {
    let exit = match check(arguments, options).and_then(|()| locate_graph(options)) {
        Err(error) => report(&error, options, Exit::BadArguments),
        Ok(location) => export(arguments, &location).unwrap_or_else(|error| report(&error, options, Exit::Failed)),
    };
    ExitCode::from(exit as u8)
}

fn check(arguments: &Arguments, options: &Options) -> Result<()> {
    anyhow::ensure!(!options.json, "export has no JSON form; use graphify-out/graph.json, which a build writes");
    if let Some(name) = &arguments.name {
        // A name here has the limits of a name given to `explain`.
        let request: ExplainRequest = serde_json::from_value(serde_json::json!({ "label": name }))?;
        Request::Explain(request).check()?;
    }
    Ok(())
}

fn export(arguments: &Arguments, location: &Location) -> Result<Exit> {
    let index = location.index()?;
    let viewpoint = Viewpoint::new(&location.repo, index.root());
    let query = match Query::look_on(&index, &viewpoint, RefreshLimits { max_files: usize::MAX, deadline: None }) {
        Err(Error::NoGraph) => return Ok(decline(&Reply::new(&location.repo, Answer::NoGraph), Exit::NoGraph)),
        Err(unusable @ Error::Unusable(_)) => {
            super::complain(&unusable.into());
            return Ok(Exit::NoGraph);
        }
        opened => opened?,
    };
    let excerpt = match &arguments.name {
        None => query.whole_graph(),
        Some(name) => match query.neighbourhood(name, arguments.depth)? {
            Ok(excerpt) => excerpt,
            Err(miss) => return Ok(decline(&miss, Exit::NotFound)),
        },
    };
    excerpt.notices().iter().for_each(|notice| note(notice));
    let written = match &arguments.output {
        Some(path) => File::create(path)
            .map_err(anyhow::Error::from)
            .and_then(|file| write(&excerpt, arguments.format, file))
            .with_context(|| format!("cannot write the export to {}", path.display())),
        None => write(&excerpt, arguments.format, io::stdout().lock()).context("cannot write the export"),
    };
    match written {
        Ok(links) if arguments.format == Format::Mermaid && links > MERMAID_LINKS => note(&format!(
            "This has {links} links, and Mermaid draws at most {MERMAID_LINKS} by default. \
             Name a definition, lower --depth or use --format dot."
        )),
        Err(error) if !is_closed_pipe(&error) => return Err(error),
        _ => {}
    }
    Ok(Exit::Answered)
}

/// Streams the nodes and then the links between them, and returns the number of links.
fn write(excerpt: &Excerpt, format: Format, out: impl Write) -> Result<usize> {
    let mut out = BufWriter::new(out);
    out.write_all(format.opening().as_bytes())?;
    let (mut order, mut keys) = (Vec::new(), HashMap::new());
    excerpt.each_node(|node| {
        let key = format.key(&node, order.len());
        format.node(&mut out, &key, &node)?;
        order.push(node.id);
        keys.insert(node.id, key);
        anyhow::Ok(())
    })?;
    let mut links = 0;
    for id in order {
        for link in excerpt.links_from(id)? {
            if let Some((source, target)) = keys.get(&link.source).zip(keys.get(&link.target)) {
                format.link(&mut out, source, target, link)?;
                links += 1;
            }
        }
    }
    out.write_all(format.closing().as_bytes())?;
    out.flush()?;
    Ok(links)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn decline(reply: &Reply, exit: Exit) -> Exit {
    aside(&text::render(reply));
    exit
}

fn note(notice: &str) {
    aside(&format!("Note: {}\n", text::harmless(notice)));
}

/// Standard output holds the export alone, so that it can be piped.
fn aside(message: &str) {
    // With standard error closed there is nobody left to tell.
    let _ = io::stderr().write_all(message.as_bytes());
}
