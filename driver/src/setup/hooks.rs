//! Adds graphify's hooks to the text of an agent's config, beside those that are there.

use anyhow::{Context, Result};
use jsonc_parser::cst::CstInputValue;
use jsonc_parser::json;

use super::PROGRAM;
use super::merge::parse_json;
use crate::hook::Agent;

/// The hook ends by itself within one.
const TIMEOUT_SECS: u32 = 5;

pub fn merge(text: &str, agent: Agent) -> Result<String> {
    let (root, top) = parse_json(text)?;
    if agent == Agent::Cursor && top.get("version").is_none() {
        top.append("version", json!(1));
    }
    let events = top.object_value_or_create("hooks").context("its hooks must be an object")?;
    let command = format!("{PROGRAM} hook --agent {}", agent.name());
    for hook in agent.hooks() {
        let entries = events.array_value_or_create(hook.name);
        let entries = entries.with_context(|| format!("its hooks.{} must be a list", hook.name))?;
        // An entry may have been given a full path or another matcher on purpose, so it stays.
        if entries.elements().iter().any(|entry| entry.to_string().contains(&format!("{PROGRAM} hook"))) {
            continue;
        }
        let field = |name: &str, value: CstInputValue| (name.to_owned(), value);
        let mut entry = Vec::from_iter(hook.tools.map(|tools| field("matcher", tools.into())));
        let handler = [field("command", command.as_str().into()), field("timeout", TIMEOUT_SECS.into())];
        match agent {
            Agent::Cursor => entry.extend(handler),
            Agent::Claude | Agent::Codex => {
                let handler = [field("type", "command".into())].into_iter().chain(handler).collect();
                entry.push(field("hooks", CstInputValue::Array(vec![CstInputValue::Object(handler)])));
            }
        }
        entries.append(CstInputValue::Object(entry));
    }
    Ok(root.to_string())
}
