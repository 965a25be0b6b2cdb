//! `init`: which files each agent reads, and the change that each of them needs.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::merge::{self, JsonServers};
use super::project_file::ProjectFile;
use crate::hook;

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
    Gemini,
    Vscode,
}

#[derive(Clone, Copy)]
enum Content {
    Json(JsonServers),
    TomlServers,
    Hooks(hook::Agent),
    /// A new file starts with `header`.
    Instructions {
        header: &'static str,
    },
}

impl Agent {
    fn files(self) -> [(&'static str, Content); 2] {
        use Content::{Instructions, Json, TomlServers};
        let plain = JsonServers { key: "mcpServers", names_type: false, names_workspace: false };
        match self {
            Self::Claude => [
                (".mcp.json", Json(plain)),
                (".claude/skills/graphify-driver/SKILL.md", Instructions { header: SKILL_HEADER }),
            ],
            Self::Cursor => [
                (".cursor/mcp.json", Json(JsonServers { names_workspace: true, ..plain })),
                (".cursor/rules/graphify.mdc", Instructions { header: RULE_HEADER }),
            ],
            Self::Codex => [(".codex/config.toml", TomlServers), ("AGENTS.md", Instructions { header: "" })],
            Self::Gemini => [(".gemini/settings.json", Json(plain)), ("GEMINI.md", Instructions { header: "" })],
            Self::Vscode => [
                (".vscode/mcp.json", Json(JsonServers { key: "servers", names_type: true, names_workspace: true })),
                (".github/copilot-instructions.md", Instructions { header: "" }),
            ],
        }
    }

    /// The file that holds its hooks, and the form of their events.
    pub fn hooks(self) -> Option<(&'static str, hook::Agent)> {
        match self {
            Self::Claude => Some((".claude/settings.json", hook::Agent::Claude)),
            Self::Cursor => Some((".cursor/hooks.json", hook::Agent::Cursor)),
            Self::Codex => Some((".codex/hooks.json", hook::Agent::Codex)),
            Self::Gemini | Self::Vscode => None,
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
pub fn init(root: &Path, agent: Agent, hooks: bool, dry_run: bool) -> Result<Outcome> {
    let mut planned = Vec::new();
    let hooks = agent.hooks().filter(|_| hooks).map(|(path, agent)| (path, Content::Hooks(agent)));
    for (path, content) in agent.files().into_iter().chain(hooks) {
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
        Content::Json(servers) => merge::json_server(old, servers),
        Content::Hooks(agent) => super::hooks::merge(old, agent),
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
