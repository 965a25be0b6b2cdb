//! Adds graphify to the text of an agent's config, leaving the rest as its owner wrote it.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use jsonc_parser::cst::{CstObject, CstRootNode};
use jsonc_parser::{ParseOptions, json};

use super::PROGRAM;

const SERVER: &str = "graphify";
const BEGIN: &str = "<!-- graphify:begin -->";
const END: &str = "<!-- graphify:end -->";

/// How an agent lists its servers in JSON.
#[derive(Clone, Copy)]
pub struct JsonServers {
    pub key: &'static str,
    /// A server needs `"type": "stdio"`.
    pub names_type: bool,
    /// The agent fills in `${workspaceFolder}`, and may start the server anywhere else.
    pub names_workspace: bool,
}

/// The document, and the object that it holds.
pub fn parse_json(text: &str) -> Result<(CstRootNode, CstObject)> {
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    let root = CstRootNode::parse(text, &options).context("it is not valid JSON; correct it")?;
    let top = root.object_value_or_create().context("it must hold a JSON object")?;
    Ok((root, top))
}

pub fn json_server(text: &str, JsonServers { key, names_type, names_workspace }: JsonServers) -> Result<String> {
    let (root, top) = parse_json(text)?;
    let servers = top.object_value_or_create(key).with_context(|| format!("its {key} must be an object"))?;
    if servers.get(SERVER).is_none() {
        let server = if names_type {
            json!({ "type": "stdio", "command": PROGRAM, "args": ["mcp"] })
        } else {
            json!({ "command": PROGRAM, "args": ["mcp"] })
        };
        servers.append(SERVER, server);
    }
    let server = servers.object_value(SERVER);
    let command = server.as_ref().and_then(|server| server.get("command")?.value()?.as_string_lit());
    ensure_ours(command.and_then(|command| command.decoded_value().ok()).as_deref())?;
    let arguments = server.and_then(|server| server.array_value("args"));
    if let Some(arguments) = arguments.filter(|arguments| names_workspace && arguments.elements().len() == 1) {
        arguments.append(json!("--repo"));
        arguments.append(json!("${workspaceFolder}"));
    }
    Ok(root.to_string())
}

pub fn toml_server(text: &str) -> Result<String> {
    let config: toml::Table = text.parse().context("it is not valid TOML; correct it")?;
    if let Some(servers) = config.get("mcp_servers") {
        ensure!(servers.is_table(), "its mcp_servers must be a table");
        if let Some(server) = servers.get(SERVER) {
            ensure_ours(server.get("command").and_then(toml::Value::as_str))?;
            return Ok(text.to_owned());
        }
    }
    let merged = append(text, &format!("[mcp_servers.{SERVER}]\ncommand = \"{PROGRAM}\"\nargs = [\"mcp\"]\n"));
    ensure!(
        merged.parse::<toml::Table>().is_ok(),
        "its mcp_servers is an inline table; write each server as [mcp_servers.NAME]"
    );
    Ok(merged)
}

pub fn instructions(text: &str) -> Result<String> {
    let block = format!("{BEGIN}\n{}{END}", include_str!("instructions.md"));
    let markers = (text.matches(BEGIN).count(), text.matches(END).count());
    let around = text.split_once(BEGIN).and_then(|(before, rest)| Some((before, rest.split_once(END)?.1)));
    match (markers, around) {
        ((0, 0), _) => Ok(append(text, &(block + "\n"))),
        ((1, 1), Some((before, after))) => Ok(format!("{before}{}{after}", block.replace('\n', line_end(text)))),
        _ => bail!("it must have one {BEGIN} and then one {END}, or neither; correct the markers"),
    }
}

/// An entry that runs this program may have been given a full path or more arguments on purpose, so it stays.
fn ensure_ours(command: Option<&str>) -> Result<()> {
    ensure!(
        command.is_some_and(|command| Path::new(command).ends_with(PROGRAM)),
        "it has a server named {SERVER} that does not run {PROGRAM}; rename or remove that server"
    );
    Ok(())
}

/// Adds `lines` at the end, after a blank line.
fn append(text: &str, lines: &str) -> String {
    let gap = match text.lines().next_back() {
        None => "",
        Some(_) if !text.ends_with('\n') => "\n\n",
        Some("") => "",
        Some(_) => "\n",
    };
    text.to_owned() + &format!("{gap}{lines}").replace('\n', line_end(text))
}

fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}
