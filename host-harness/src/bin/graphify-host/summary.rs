//! What `graphify_build` answers, as text for a person. Like any client, this program knows it only as JSON.

use std::fmt::{self, Display, Formatter};

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Progress {
    phase: String,
    done: usize,
    total: usize,
}

#[derive(Deserialize)]
pub struct Summary {
    repo: String,
    nodes: usize,
    edges: usize,
    communities: usize,
    confidence: Confidence,
    god_nodes: Vec<Hub>,
    files: usize,
    files_parsed: usize,
    graph: String,
    report: String,
    skipped: Vec<Skipped>,
    #[serde(default)]
    omitted: Vec<serde::de::IgnoredAny>,
    #[serde(default)]
    notices: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
struct Confidence {
    extracted: usize,
    inferred: usize,
    ambiguous: usize,
}

#[derive(Deserialize)]
struct Hub {
    symbol: String,
    at: String,
    degree: usize,
}

#[derive(Deserialize)]
struct Skipped {
    path: String,
    reason: String,
}

impl Display for Progress {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self.total {
            0 => write!(out, "{}", self.phase),
            total => write!(out, "{} {}/{total}", self.phase, self.done),
        }
    }
}

impl Display for Summary {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { repo, nodes, edges, communities, files, files_parsed, .. } = self;
        let Confidence { extracted, inferred, ambiguous } = self.confidence;
        writeln!(out, "Graph of {}: {nodes} nodes, {edges} edges, {communities} communities", printable(repo))?;
        writeln!(out, "  files    {files}, of which {files_parsed} parsed by this build")?;
        writeln!(out, "  edges    {extracted} extracted, {inferred} inferred, {ambiguous} ambiguous")?;
        for Hub { symbol, at, degree } in &self.god_nodes {
            writeln!(out, "  hub      {} (degree {degree})  {}", printable(symbol), printable(at))?;
        }
        for Skipped { path, reason } in &self.skipped {
            writeln!(out, "  skipped  {}: {}", printable(path), printable(reason))?;
        }
        if !self.omitted.is_empty() {
            writeln!(out, "  skipped  more files, which the report lists")?;
        }
        for notice in &self.notices {
            writeln!(out, "  note     {}", printable(notice))?;
        }
        writeln!(out, "  graph    {}\n  report   {}", printable(&self.graph), printable(&self.report))
    }
}

/// A name in a repo can hold control characters, which a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
