//! `init`: which files each agent reads, and the change that each of them needs.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::merge;
use super::project_file::ProjectFile;

const SKILL_HEADER: &str = "---
name: graphify-driver
description: Query this project's code graph. Use to find symbols, callers, call paths and what a change affects.
---
";
const RULE_HEADER: &str = "---\ndescription: Query this project's code graph\nalwaysApply: true\n---\n";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Agent {
    Claude,
    Cursor,
    Codex,
}

#[derive(Clone, Copy)]
enum Content {
    JsonServers,
    TomlServers,
    /// A new file starts with `header`.
    Instructions {
        header: &'static str,
    },
}

impl Agent {
    fn files(self) -> [(&'static str, Content); 2] {
        use Content::{Instructions, JsonServers, TomlServers};
        match self {
            Self::Claude => [
                (".mcp.json", JsonServers),
                (".claude/skills/graphify-driver/SKILL.md", Instructions { header: SKILL_HEADER }),
            ],
            Self::Cursor => [
                (".cursor/mcp.json", JsonServers),
                (".cursor/rules/graphify.mdc", Instructions { header: RULE_HEADER }),
            ],
            Self::Codex => [(".codex/config.toml", TomlServers), ("AGENTS.md", Instructions { header: "" })],
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Create,
    Update,
    Keep,
}

#[derive(Serialize)]
struct Change {
    path: &'static str,
    action: Action,
}

#[derive(Serialize)]
pub struct Outcome {
    dry_run: bool,
    files: Vec<Change>,
}

/// Merges every file before it writes any, so that a refusal changes nothing.
pub fn init(root: &Path, agent: Agent, dry_run: bool) -> Result<Outcome> {
    let mut planned = Vec::new();
    for (path, content) in agent.files() {
        let plan = plan(root, path, content).with_context(|| format!("nothing was changed: cannot merge {path}"))?;
        planned.push((path, plan));
    }
    let mut files = Vec::new();
    for (path, (file, text)) in planned {
        let action = match file.text() {
            None => Action::Create,
            Some(old) if old == text => Action::Keep,
            Some(_) => Action::Update,
        };
        if !dry_run && action != Action::Keep {
            file.replace(&text).with_context(|| format!("cannot write {path}; fix that and run init again"))?;
        }
        files.push(Change { path, action });
    }
    Ok(Outcome { dry_run, files })
}

fn plan(root: &Path, path: &str, content: Content) -> Result<(ProjectFile, String)> {
    let file = ProjectFile::read(root, path)?;
    let old = file.text().unwrap_or_default();
    let text = match content {
        Content::JsonServers => merge::json_server(old),
        Content::TomlServers => merge::toml_server(old),
        Content::Instructions { header } => merge::instructions(if old.trim().is_empty() { header } else { old }),
    }?;
    Ok((file, text))
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.files.iter().try_for_each(|Change { path, action }| {
            let verb = match (action, self.dry_run) {
                (Action::Create, false) => "created",
                (Action::Create, true) => "would create",
                (Action::Update, false) => "updated",
                (Action::Update, true) => "would update",
                (Action::Keep, _) => "unchanged",
            };
            writeln!(out, "{verb} {path}")
        })
    }
}
