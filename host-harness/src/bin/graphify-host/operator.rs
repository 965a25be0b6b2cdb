//! The commands. Each does what an operator or an agent would do in Peckboard, through the plugin's routes and tools.

use std::fs;
use std::io::{IsTerminal, Write, stderr, stdout};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use graphify_host::{Folder, Host, Request, Server};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::summary::{Progress, Summary, printable};

const CLEAR_LINE: &str = "\r\x1b[K";

pub struct Operator {
    pub host: Host,
    pub folder: Folder,
}

/// The answer of `GET repos`, which `POST enable` repeats.
#[derive(Deserialize)]
struct Listing {
    folder_enabled: bool,
    repos: Vec<Repo>,
    truncated: bool,
}

#[derive(Deserialize)]
struct Repo {
    path: String,
    enabled: bool,
    has_graph: bool,
}

impl Operator {
    pub fn switch_on(&self, repo: Option<String>) -> Result<()> {
        // The repos go first, so that a refused path leaves the folder as it was.
        for repo in self.chosen(repo, |_| true)? {
            self.switch(Some(&repo), true)?;
        }
        self.print(&self.switch(None, true)?)
    }

    pub fn switch_off(&self, repo: Option<String>) -> Result<()> {
        self.print(&self.switch(repo.as_deref(), false)?)
    }

    pub fn list_repos(&self) -> Result<()> {
        self.print(&self.route("GET", "repos", "")?)
    }

    pub fn build(&self, repo: Option<String>, full: bool) -> Result<()> {
        let repos = self.chosen(repo, |repo| repo.enabled)?;
        ensure!(!repos.is_empty(), "no repo is switched on in this folder. Run `graphify-host on` first");
        let mut failures = 0;
        for repo in repos {
            match self.build_one(&repo, full) {
                Ok(summary) => writeln!(stdout(), "{summary}")?,
                Err(error) => {
                    eprintln!("{repo}: {error:#}");
                    failures += 1;
                }
            }
        }
        ensure!(failures == 0, "{failures} of the builds failed");
        Ok(())
    }

    pub fn list_tools(&self) -> Result<()> {
        for tool in &self.host.manifest().mcp_tools {
            let properties = tool.input_schema["properties"].as_object();
            let names: Vec<_> = properties.into_iter().flat_map(Map::keys).map(String::as_str).collect();
            writeln!(stdout(), "{}({})\n  {}\n", tool.name, names.join(", "), tool.description)?;
        }
        Ok(())
    }

    pub fn call(&self, tool: &str, arguments: &str, png: Option<&Path>) -> Result<()> {
        let arguments: Map<_, _> = serde_json::from_str(arguments)
            .context(r#"the arguments must be a JSON object, such as '{"label": "main"}'"#)?;
        let result = self.host.call_tool(&self.host.open_session(&self.folder), tool, &arguments.into())?;
        writeln!(stdout(), "{:#}", result.value)?;
        check(&result.value)?;
        match (png, result.image) {
            (Some(file), Some(image)) => fs::write(file, BASE64_STANDARD.decode(image.base64)?)
                .with_context(|| format!("cannot write {}", file.display()))?,
            (Some(file), None) => bail!("the result has no picture, so {} was not written", file.display()),
            (None, Some(_)) => eprintln!("The result has a picture. Save it with --png FILE."),
            (None, None) => {}
        }
        Ok(())
    }

    pub fn list_settings(&self) -> Result<()> {
        for setting in &self.host.manifest().settings {
            let value = match self.host.setting(&setting.key)? {
                Value::Null => format!("{} (default)", setting.default),
                saved => saved.to_string(),
            };
            writeln!(stdout(), "{} = {value}\n  {}: {}", setting.key, setting.title, setting.expected())?;
        }
        Ok(())
    }

    /// A value that is not JSON is a string, so that words need no quotes.
    pub fn set(&self, key: &str, value: String) -> Result<()> {
        Ok(self.host.set_setting(key, serde_json::from_str(&value).unwrap_or(Value::String(value)))?)
    }

    pub fn serve(self, port: u16) -> Result<()> {
        let server = Server::bind(self.host, self.folder, port)?;
        let (page, mcp, token) = (server.page_url(), server.mcp_url(), server.token());
        writeln!(stdout(), "Page:   {page}\nMCP:    {mcp}\nHeader: Authorization: Bearer {token}")?;
        eprintln!("Press Ctrl-C to stop.");
        Ok(server.run()?)
    }

    /// The plugin waits for the build for a moment in each call, and the next call joins the same build.
    fn build_one(&self, repo: &str, full: bool) -> Result<Summary> {
        // The page's route, since a tool call would be listed among the agents' queries.
        let call = |body: Value| self.send("POST", "build", &body.to_string());
        let mut answer = call(json!({"repo": repo, "update": !full}))?;
        while answer["building"] == true {
            if let Ok(progress) = Progress::deserialize(&answer["progress"]) {
                show_status(&format!("{repo}: {progress}"));
            }
            answer = call(json!({"repo": repo}))?;
        }
        show_status("");
        check(&answer)?;
        serde_json::from_value(answer).context("the plugin's answer is not a build summary")
    }

    /// The named repo, or else those of the folder that pass the test.
    fn chosen(&self, named: Option<String>, test: fn(&Repo) -> bool) -> Result<Vec<String>> {
        Ok(match named {
            Some(repo) => vec![repo],
            None => self.route("GET", "repos", "")?.repos.into_iter().filter(test).map(|repo| repo.path).collect(),
        })
    }

    fn switch(&self, repo: Option<&str>, enabled: bool) -> Result<Listing> {
        let body = match repo {
            Some(repo) => json!({"scope": "repo", "repo": repo, "enabled": enabled}),
            None => json!({"scope": "folder", "enabled": enabled}),
        };
        self.route("POST", "enable", &body.to_string())
    }

    fn route(&self, method: &str, route: &str, body: &str) -> Result<Listing> {
        let answer = self.send(method, route, body)?;
        check(&answer)?;
        let unexpected = || format!("the plugin's answer to {method} {route} is not a list of repos");
        serde_json::from_value(answer).with_context(unexpected)
    }

    fn send(&self, method: &str, route: &str, body: &str) -> Result<Value> {
        let response = self.host.request(&Request::from_page(&self.folder, method, route).body(body));
        serde_json::from_str(&response.body)
            .with_context(|| format!("the plugin's answer to {method} {route} is not JSON"))
    }

    fn print(&self, listing: &Listing) -> Result<()> {
        let word = |enabled| if enabled { "on " } else { "off" };
        writeln!(stdout(), "{}  folder {}", word(listing.folder_enabled), self.folder.root().display())?;
        for repo in &listing.repos {
            let graph = if repo.has_graph { " (built)" } else { "" };
            writeln!(stdout(), "{}  repo   {}{graph}", word(repo.enabled), printable(&repo.path))?;
        }
        if listing.truncated {
            writeln!(
                stdout(),
                "The search for repos reached its limit. Switch on any other with `graphify-host on PATH`."
            )?;
        }
        Ok(())
    }
}

/// Turns an answer that holds `error` into a failure.
fn check(answer: &Value) -> Result<()> {
    let Some(error) = answer["error"].as_str() else { return Ok(()) };
    let next_step = match answer["next_step"].as_str() {
        // The plugin's own advice is about Peckboard's menus.
        _ if answer["enabled"] == false => "Switch it on with `graphify-host on`.",
        advice => advice.unwrap_or_default(),
    };
    bail!("{}", format!("{error} {next_step}").trim_end())
}

fn show_status(line: &str) {
    if stderr().is_terminal() {
        eprint!("{CLEAR_LINE}{line}");
    }
}
