//! The MCP server, spoken to over real pipes.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use graphify_api::Tool;
use serde_json::{Value, json};

use crate::repo::{Repo, SHOP};

struct Client {
    server: Child,
    lines: Lines<BufReader<ChildStdout>>,
    id: u32,
}

impl Client {
    fn connect(repo: &Repo, arguments: &[&str]) -> Self {
        let mut server = repo.command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut client = Self { server, lines, id: 0 };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        assert_eq!(client.request("initialize", hello)["result"]["serverInfo"]["name"], "graphify");
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    /// The very next line must be the response, so any stray output fails the test.
    fn request(&mut self, method: &str, params: Value) -> Value {
        self.id += 1;
        self.send(json!({"jsonrpc": "2.0", "id": self.id, "method": method, "params": params}));
        let response: Value = serde_json::from_str(&self.lines.next().unwrap().unwrap()).unwrap();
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
    let declare = |tool: &Tool| json!({"name": tool.name(), "description": tool.description(), "inputSchema": tool.input_schema()});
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
    client.refuses("graphify_build", json!({"repo": outside}), "absolute path");
    client.refuses("graphify_build", json!({"repo": "absent"}), "cannot open the repo");
    assert!(!outside.join("graphify-out").exists());
    assert_eq!(client.answer("graphify_build", json!({"repo": "app"}))["repo"], "app");
    assert!(repo.path().join("inside/app/graphify-out/graph.db").exists());
    client.close();
}
