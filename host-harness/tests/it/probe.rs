//! Tiny plugins, written out as WebAssembly text, that show what the host does with a given manifest, call or verdict.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::fixture::Fixture;

const ALLOW: &str = r#"{"verdict":"allow","payload":{"body":"#;

/// Its `handle` runs the steps in order, and its verdict is the text that they append.
pub struct Probe {
    manifest: Value,
    imports: Vec<String>,
    data: Vec<u8>,
    steps: String,
}

impl Probe {
    /// A probe with every hook and permission, a tool named `probe`, and routes of both kinds.
    pub fn new() -> Self {
        let manifest = json!({
            "description": "A probe", "version": "1.2.3", "repository": "none", "call_timeout_secs": 60,
            "hooks": ["mcp.tool.invoke", "http.request.before", "http.request.authed", "session.message.before"],
            "permissions": [
                "provide_mcp_tools", "user_authority", "contribute_sidebar", "data_store", "project_files_read",
                "project_files_write", "process_exec", "process_exec_any", "session_prompt_write", "session_read",
                "session_write",
            ],
            "mcp_tools": [{"name": "probe", "description": "Probes.", "input_schema": {"type": "object"}}],
            "http_routes": ["GET /plugin-api/v1/probe", "GET /plugin-api/v1/files/:kind/*rest"],
            "ui_routes": ["* /api/plugin-ui/graphify/probe"],
            "folder_items": [{"id": "probe", "label": "Probe", "path": "/plugin-api/v1/probe"}],
            "settings": [{"key": "depth", "title": "Depth", "type": "integer", "min": 1, "max": 9, "default": 3}],
        });
        Self { manifest, imports: Vec::new(), data: Vec::new(), steps: String::new() }
    }

    /// Answers every hook with this verdict.
    pub fn answering(verdict: Value) -> Self {
        Self::new().text(&verdict.to_string())
    }

    /// Answers with the hook's own input as `body`.
    pub fn echoing() -> Self {
        Self::new().text(ALLOW).code("(call $append_block (call $input_offset) (call $input_length))").text("}}")
    }

    /// Calls host functions and answers with the list of their replies as `body`.
    pub fn calling(calls: &[(&str, Value)]) -> Self {
        let mut probe = Self::new().text(ALLOW).text("[");
        for (index, (function, request)) in calls.iter().enumerate() {
            probe = probe.text(if index == 0 { "" } else { "," }).call(function, request);
        }
        probe.text("]}}")
    }

    pub fn declaring(mut self, field: &str, value: Value) -> Self {
        self.manifest[field] = value;
        self
    }

    pub fn text(mut self, text: &str) -> Self {
        let text = self.constant(text);
        self.code(&format!("(call $append {text})"))
    }

    /// Runs instructions. `$counter` is a global that they may use.
    pub fn code(mut self, instructions: &str) -> Self {
        self.steps.push_str(instructions);
        self
    }

    /// `SESSION` in the request stands for the caller's session id.
    fn call(mut self, function: &str, request: &Value) -> Self {
        if !self.imports.iter().any(|name| name == function) {
            self.imports.push(function.into());
        }
        self = self.code("(local.set $start (global.get $end))");
        for (index, part) in request.to_string().split("SESSION").enumerate() {
            self = self.code(if index == 0 { "" } else { "(call $append_session_id)" }).text(part);
        }
        self.code(&format!("(call $append_reply (call ${function} (call $take (local.get $start))))"))
    }

    /// Places text in the module's memory, and gives the instructions for its start and length.
    fn constant(&mut self, text: &str) -> String {
        let start = self.data.len();
        self.data.extend(text.bytes());
        format!("(i32.const {start}) (i32.const {})", text.len())
    }

    pub fn module(mut self) -> Vec<u8> {
        let manifest = self.constant(&self.manifest.to_string());
        let (mut imports, mut data) = (String::new(), String::new());
        for name in &self.imports {
            let signature = "(param i64) (result i64)";
            write!(imports, r#"(import "extism:host/user" "peckboard_{name}" (func ${name} {signature}))"#).unwrap();
        }
        for byte in &self.data {
            write!(data, "\\{byte:02x}").unwrap();
        }
        let parts = [("IMPORTS", imports), ("DATA", data), ("MANIFEST", manifest), ("STEPS", self.steps)];
        parts.iter().fold(include_str!("probe.wat").to_owned(), |text, (slot, part)| text.replace(slot, part)).into()
    }

    pub fn load(self) -> Fixture {
        Fixture::with_plugin(&self.module())
    }
}

impl Fixture {
    /// The `body` of the probe's answer to a tool call.
    pub fn probe(&self) -> Value {
        self.call("probe", json!({})).value["body"].take()
    }
}

/// A request to run a shell script.
pub fn shell(script: &str) -> (&'static str, Value) {
    ("exec_any", json!({"command": "sh", "args": ["-c", script]}))
}

#[track_caller]
pub fn assert_error(reply: &Value, words: &str) {
    assert!(reply["error"].as_str().is_some_and(|error| error.contains(words)), "no {words:?} in {reply}");
}
