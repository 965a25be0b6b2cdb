//! The MCP server, spoken to over real pipes.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use graphify_api::Tool;
use serde_json::{Value, json};

use crate::provider::{Provider, Request};
use crate::repo::{Repo, SHOP};

struct Client {
    server: Child,
    lines: Lines<BufReader<ChildStdout>>,
    id: u32,
    root_uri: Option<String>,
    hello: Value,
}

impl Client {
    fn connect(repo: &Repo, arguments: &[&str]) -> Self {
        Self::start(repo.command(arguments), None)
    }

    fn start(mut command: Command, root_uri: Option<String>) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(server.stdout.take().unwrap()).lines();
        let capabilities = if root_uri.is_some() { json!({"roots": {}}) } else { json!({}) };
        let mut client = Self { server, lines, id: 0, root_uri, hello: Value::Null };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": {"name": "test", "version": "1"}});
        client.hello = client.request("initialize", hello)["result"].take();
        assert_eq!(client.hello["serverInfo"]["name"], "graphify");
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn send_call(&mut self, id: u32, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params}));
    }

    /// The server's next message, other than a request for the roots.
    fn next(&mut self) -> Value {
        let message: Value = serde_json::from_str(&self.lines.next().unwrap().unwrap()).unwrap();
        if message["method"] != "roots/list" {
            return message;
        }
        self.send(json!({"jsonrpc": "2.0", "id": message["id"], "result": {"roots": [{"uri": self.root_uri}]}}));
        self.next()
    }

    /// The very next line must be the response, so any stray output fails the test.
    fn request(&mut self, method: &str, params: Value) -> Value {
        self.id += 1;
        self.send(json!({"jsonrpc": "2.0", "id": self.id, "method": method, "params": params}));
        let response = self.next();
        assert_eq!(response["id"], self.id);
        response
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}))["result"].take()
    }

    fn answer(&mut self, tool: &str, arguments: Value) -> Value {
        let result = self.call(tool, arguments);
        assert_eq!(result["isError"], false, "{result}");
        serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap()
    }

    fn refuses(&mut self, tool: &str, arguments: Value, cause: &str) {
        let result = self.call(tool, arguments);
        assert_eq!(result["isError"], true, "{result}");
        assert!(result["content"][0]["text"].as_str().unwrap().contains(cause), "{result}");
    }

    fn close(mut self) {
        drop(self.server.stdin.take());
        assert!(self.lines.next().is_none());
        assert!(self.server.wait().unwrap().success());
    }
}

#[test]
fn lists_the_catalogue() {
    let repo = Repo::new(&[]);
    let mut client = Client::connect(&repo, &["mcp"]);
    let schema = |tool: &Tool| {
        let mut schema = tool.input_schema();
        schema["properties"].as_object_mut().unwrap().retain(|name, _| !["deep", "dry_run"].contains(&name.as_str()));
        schema
    };
    let declare = |tool: &Tool| json!({"name": tool.name(), "description": tool.description(), "inputSchema": schema(tool), "annotations": tool.annotations()});
    assert_eq!(
        client.request("tools/list", json!({}))["result"]["tools"],
        Value::from_iter(Tool::ALL.iter().map(declare))
    );
    client.close();
}

#[test]
fn builds_and_then_answers_as_the_commands_do() {
    let repo = Repo::new(SHOP);
    let mut client = Client::connect(&repo, &["mcp"]);
    assert_eq!(client.answer("graphify_map", json!({}))["error"], "This repo has no graph yet.");
    client.answer("graphify_build", json!({}));
    for (tool, arguments, command) in [
        ("graphify_explain", json!({"label": "checkout"}), &["explain", "checkout"][..]),
        ("graphify_path", json!({"source": "checkout", "target": "write_bytes"}), &["path", "checkout", "write_bytes"]),
        ("graphify_find", json!({"query": "keep an order"}), &["find", "keep an order"]),
        ("graphify_impact", json!({"symbols": ["checkout"]}), &["impact", "checkout"]),
        ("graphify_map", json!({}), &["map"]),
    ] {
        assert_eq!(client.answer(tool, arguments), repo.json(command), "{tool}");
    }
    repo.write("late.py", "def latecomer():\n    pass\n");
    assert_eq!(client.answer("graphify_explain", json!({"label": "latecomer"}))["found"], true);
    client.close();
}

#[test]
fn a_path_comes_with_its_picture() {
    let repo = Repo::built(SHOP);
    let mut client = Client::connect(&repo, &["mcp"]);
    let result = client.call("graphify_path", json!({"source": "handle_request", "target": "write_bytes"}));
    let image = &result["content"][1];
    assert_eq!([&image["type"], &image["mimeType"]], ["image", "image/png"]);
    assert!(BASE64_STANDARD.decode(image["data"].as_str().unwrap()).unwrap().starts_with(b"\x89PNG"));
    client.close();
}

#[test]
fn bad_arguments_are_tool_errors_and_the_server_goes_on() {
    let repo = Repo::built(SHOP);
    let mut client = Client::connect(&repo, &["mcp"]);
    client.refuses("graphify_explain", json!({}), "missing field `label`");
    client.refuses("graphify_explain", json!({"label": 7}), "label: invalid type");
    client.refuses("graphify_explain", json!({"label": " "}), "`label` is blank");
    client.refuses("graphify_find", json!({"query": "(", "mode": "regex"}), "unclosed group");
    client.refuses("graphify_map", json!({"repo": 7}), "`repo` must be a string");
    assert_eq!(client.request("tools/call", json!({"name": "graphify_guess"}))["error"]["code"], -32602);
    assert_eq!(client.answer("graphify_explain", json!({"label": "checkout"}))["found"], true);
    client.close();
}

#[test]
fn stays_inside_its_directory() {
    let repo = Repo::new(&[("inside/app/a.py", "def a():\n    pass\n"), ("outside/b.py", "def b():\n    pass\n")]);
    let outside = repo.path().join("outside");
    std::os::unix::fs::symlink(&outside, repo.path().join("inside/link")).unwrap();
    let mut client = Client::connect(&repo, &["mcp", "--repo", "inside"]);
    client.refuses("graphify_build", json!({"repo": "../outside"}), "leads out of the folder");
    client.refuses("graphify_build", json!({"repo": "link"}), "leads out of the folder");
    client.refuses("graphify_build", json!({"repo": outside}), "no directory of the project");
    client.refuses("graphify_build", json!({"repo": "absent"}), "cannot open the repo");
    assert!(!outside.join("graphify-out").exists());
    assert_eq!(client.answer("graphify_build", json!({"repo": "app"}))["repo"], "app");
    assert!(repo.path().join("inside/app/graphify-out/graph.db").exists());
    client.close();
}

#[test]
fn declares_instructions_and_that_only_a_build_writes() {
    let repo = Repo::new(&[]);
    let mut client = Client::connect(&repo, &["mcp"]);
    assert!(client.hello["instructions"].as_str().unwrap().contains("graphify_impact"));
    for tool in client.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap() {
        let writes = tool["name"] == "graphify_build";
        assert_eq!([&tool["annotations"]["readOnlyHint"], &tool["annotations"]["destructiveHint"]], [!writes, writes]);
    }
}

#[test]
fn finds_the_project_wherever_it_starts_and_leaves_home_alone() {
    let home = Repo::new(&[("my app/a.py", "def a():\n    pass\n"), ("other/b.py", "def b():\n    pass\n")]);
    let start = |arguments: &[&str], variable: Option<&str>, root: Option<&str>| {
        let mut command = home.command(arguments);
        command.env("HOME", home.path()).envs(variable.map(|name| ("CLAUDE_PROJECT_DIR", home.path().join(name))));
        Client::start(command, root.map(|name| format!("file://{}/{name}", home.path().display())))
    };
    start(&["mcp"], None, None).refuses("graphify_build", json!({}), "home directory");
    start(&["mcp"], Some(""), None).refuses("graphify_build", json!({}), "home directory");
    assert!(!home.path().join("graphify-out").exists());
    for (mut client, name) in [
        (start(&["mcp"], Some("other"), None), "b"),
        (start(&["mcp"], Some("other"), Some("my%20app")), "a"),
        (start(&["mcp", "--repo", "other"], None, Some("my%20app")), "b"),
    ] {
        client.answer("graphify_build", json!({}));
        assert_eq!(client.answer("graphify_explain", json!({"label": name}))["at"], format!("{name}.py:1-2"));
    }
    assert_eq!(start(&["mcp", "--repo", "."], None, None).answer("graphify_build", json!({}))["files"], 2);
}

#[test]
fn takes_an_absolute_path_in_the_project_or_in_a_worktree_of_it() {
    let (repo, elsewhere) = (Repo::committed(SHOP), Repo::new(&[("forged/a.py", "def a():\n    pass\n")]));
    let worktree = elsewhere.path().canonicalize().unwrap().join("feature");
    repo.in_git(&format!("worktree add -q {}", worktree.display()));
    elsewhere.write("feature/new.py", "def fresh():\n    pass\n");
    let mut client = Client::connect(&repo, &["mcp"]);
    assert_eq!(
        client.answer("graphify_explain", json!({"label": "alone", "repo": repo.path()}))["at"],
        "island.py:1-2"
    );
    let fresh = client.answer("graphify_explain", json!({"label": "fresh", "repo": worktree}));
    assert_eq!((&fresh["tree"], &fresh["at"]), (&json!(worktree), &json!(worktree.join("new.py:1-2"))));

    std::fs::copy(worktree.join(".git"), elsewhere.path().join("forged/.git")).unwrap();
    client.refuses("graphify_build", json!({"repo": elsewhere.path().join("forged")}), "no directory of the project");
}

#[test]
fn calls_sent_together_after_an_edit_are_all_fresh() {
    let repo = Repo::built(SHOP);
    let mut client = Client::connect(&repo, &["mcp"]);
    (0..30).for_each(|number| repo.write(&format!("m{number}.py"), &format!("def late{number}():\n    pass\n")));
    (10..18).for_each(|id| client.send_call(id, json!({"name": "graphify_explain", "arguments": {"label": "late7"}})));
    for _ in 10..18 {
        let reply: Value =
            serde_json::from_str(client.next()["result"]["content"][0]["text"].as_str().unwrap()).unwrap();
        assert_eq!((&reply["at"], &reply["stale"]), (&json!("m7.py:1-2"), &Value::Null));
    }
}

#[test]
fn a_build_reports_its_progress_and_can_be_cancelled() {
    let repo = Repo::new(SHOP);
    let mut client = Client::connect(&repo, &["mcp"]);
    repo.write("graphify-out/graph.lock", "");
    let other_build = std::fs::File::open(repo.path().join("graphify-out/graph.lock")).unwrap();
    other_build.lock().unwrap();
    client.send_call(10, json!({"name": "graphify_build"}));
    client.send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 10}}));
    client.send(json!({"jsonrpc": "2.0", "id": 11, "method": "ping"}));
    while client.next()["id"] != 11 {}
    other_build.unlock().unwrap();

    client.send_call(12, json!({"name": "graphify_build", "_meta": {"progressToken": "t"}}));
    let mut figures = Vec::new();
    let summary = loop {
        let message = client.next();
        figures.extend(message["params"]["progress"].as_f64());
        if message["id"] == 12 {
            break serde_json::from_str::<Value>(message["result"]["content"][0]["text"].as_str().unwrap()).unwrap();
        }
    };
    assert!(figures.len() >= 3 && figures.is_sorted_by(|a, b| a < b), "{figures:?}");
    assert_eq!(summary["files_parsed"], SHOP.len(), "the cancelled build left no graph");
}

#[test]
fn a_deep_build_is_offered_only_with_the_flag() {
    let (repo, provider) = (Repo::new(SHOP), Provider::new(Request::answer));
    let start = |arguments: &[&str]| {
        let mut command = repo.command(arguments);
        command.envs(provider.variables());
        Client::start(command, None)
    };
    let mut client = start(&["mcp"]);
    client.refuses("graphify_build", json!({"deep": true}), "--allow-deep");
    assert!(provider.requests().is_empty());
    client.close();

    let mut client = start(&["mcp", "--allow-deep"]);
    let build = &client.request("tools/list", json!({}))["result"]["tools"][0];
    assert!(build["inputSchema"]["properties"]["deep"].is_object() && build["annotations"]["openWorldHint"] == true);
    assert_eq!(client.answer("graphify_build", json!({"deep": true}))["deep"]["requests"], provider.requests().len());
    client.close();
}

#[test]
fn a_worktree_shows_the_summaries_of_its_repo() {
    let (repo, provider) = (Repo::new(SHOP), Provider::new(Request::answer));
    let author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    for git in ["init -q", "add .", "commit -qm first", "worktree add -q .trees/one"] {
        assert!(
            Command::new("git").args(author).args(git.split(' ')).current_dir(repo.path()).status().unwrap().success()
        );
    }
    repo.deepen(&provider);
    repo.write(".trees/one/island.py", "def alone():\n    return 1\n");
    let mut client = Client::connect(&repo, &["mcp"]);
    let mut summary = |label| {
        client.answer("graphify_explain", json!({"label": label, "repo": ".trees/one"}))["model_summary"].take()
    };
    assert_eq!(summary("checkout"), json!({"text": "About checkout.", "model": "small-1"}));
    assert_eq!(summary("alone")["stale"], true);
    client.close();
}
