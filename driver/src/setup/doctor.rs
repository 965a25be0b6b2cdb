//! `doctor`: what this program is, and how the repo's index stands. It builds and refreshes nothing.

use std::env::consts::{ARCH, OS};
use std::fmt;
use std::path::Path;

use graphify_index::{Error, FINGERPRINT, Index, OUT_DIR};
use serde::Serialize;

use super::PROGRAM;
use crate::cli::text::harmless;

#[derive(Serialize)]
pub struct Report {
    version: &'static str,
    platform: String,
    analysis: &'static str,
    languages: Vec<&'static str>,
    index: String,
    state: &'static str,
    detail: String,
}

pub fn examine(root: &Path) -> Report {
    let (state, detail) = match Index::new(root).and_then(|index| index.check(None)) {
        Ok(drift) => match drift.changes.len() {
            0 => ("fresh", "the graph matches the files".to_owned()),
            files => ("stale", format!("files that differ: {files}; `{PROGRAM} check` lists them")),
        },
        Err(Error::NoGraph) => ("missing", format!("run `{PROGRAM} build`")),
        Err(error) => ("unusable", format!("{:#}", anyhow::Error::from(error))),
    };
    Report {
        version: env!("CARGO_PKG_VERSION"),
        platform: format!("{OS} {ARCH}"),
        analysis: FINGERPRINT,
        languages: graphify_languages::names(),
        index: root.join(OUT_DIR).to_string_lossy().into_owned(),
        state,
        detail,
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "version    {} ({})", self.version, self.platform)?;
        writeln!(out, "analysis   {}", self.analysis)?;
        writeln!(out, "languages  {}", self.languages.join(", "))?;
        writeln!(out, "index      {}", harmless(&self.index))?;
        writeln!(out, "state      {}: {}", self.state, harmless(&self.detail))
    }
}
