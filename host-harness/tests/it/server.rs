//! `graphify-host serve`, on a port of its own choosing: the guards, the frame and MCP.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::command_line::host_command;
use crate::fixture::Fixture;
use crate::probe::Probe;

const AUTHED: &str = "GET /api/plugin-ui/graphify/probe";
const PUBLIC: &str = "GET /plugin-api/v1/probe";

struct Served {
    process: Child,
    address: String,
    token: String,
}

struct Answer {
    status: u16,
    head: String,
    body: String,
}

impl Served {
    fn start(fixture: &Fixture) -> Self {
        let mut process = host_command(fixture)
            .args(["serve", "--port", "0"])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let lines: Vec<_> =
            BufReader::new(process.stdout.take().unwrap()).lines().take(3).map(Result::unwrap).collect();
        let (address, token) = lines[0].split_once("http://").unwrap().1.split_once("/?token=").unwrap();
        Self { process, address: address.into(), token: token.into() }
    }

    /// Sends exactly these headers, which an HTTP client library would not allow.
    fn exchange(&self, line: &str, headers: &[&str], body: &str) -> Answer {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let headers: String = headers.iter().flat_map(|header| [header, "\r\n"]).collect();
        let length = body.len();
        let request =
            format!("{line} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Answer { status: head.split(' ').nth(1).unwrap().parse().unwrap(), head: head.into(), body: body.into() }
    }

    fn host(&self) -> String {
        format!("Host: {}", self.address)
    }

    fn login(&self) -> String {
        format!("Authorization: Bearer {}", self.token)
    }

    fn logged_in(&self, line: &str, body: &str) -> Answer {
        self.exchange(line, &[&self.host(), &self.login()], body)
    }

    fn rpc(&self, method: &str, params: Value) -> Value {
        let message = json!({"jsonrpc": "2.0", "id": 7, "method": method, "params": params});
        let answer = self.logged_in("POST /mcp", &message.to_string());
        assert!(answer.status == 200 && answer.head.contains("application/json"), "{}", answer.head);
        let reply: Value = serde_json::from_str(&answer.body).unwrap();
        assert_eq!(reply["id"], 7);
        reply
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn everything_but_the_public_page_needs_the_token() {
    let fixture = Probe::echoing().load();
    let served = Served::start(&fixture);
    assert!(served.address.starts_with("127.0.0.1:"));
    let in_query = format!("{AUTHED}?token={}", served.token);
    let (short, wrong) = (&served.token[..8], "0".repeat(served.token.len()));
    for line in ["GET /", "GET /?token=", "POST /mcp", AUTHED, &in_query] {
        assert_eq!(served.exchange(line, &[&served.host()], "").status, 401, "{line}");
        for token in [short, &wrong] {
            let login = format!("Authorization: Bearer {token}");
            assert_eq!(served.exchange(line, &[&served.host(), &login], "").status, 401, "{line}");
        }
    }
    assert_eq!(served.exchange(PUBLIC, &[&served.host()], "").status, 200);
    assert_eq!(served.logged_in(AUTHED, "").status, 200);
}

#[test]
fn other_hosts_and_origins_are_refused_even_with_the_token() {
    let fixture = Probe::echoing().load();
    let served = Served::start(&fixture);
    let (host, login) = (served.host(), served.login());
    for line in [AUTHED, PUBLIC] {
        let status = |headers: &[&str]| served.exchange(line, &[headers, &[&login]].concat(), "").status;
        assert_eq!(status(&[]), 403);
        assert_eq!(status(&["Host: 127.0.0.1:1"]), 403);
        assert_eq!(status(&[&host.replace("127.0.0.1", "localhost.example.test")]), 403);
        for origin in ["null", "http://example.test", "http://127.0.0.1:1"] {
            assert_eq!(status(&[&host, &format!("Origin: {origin}")]), 403, "{origin}");
        }
        assert_eq!(status(&[&host, &format!("Origin: http://{}", served.address)]), 200);
        assert_eq!(status(&[&host.replace("127.0.0.1", "localhost")]), 200);
    }
}

#[test]
fn the_page_is_framed_in_a_sandbox_and_its_requests_get_the_folder() {
    let fixture = Probe::calling(&[("caller_scope", json!({}))]).load();
    let served = Served::start(&fixture);
    let frame = served.exchange(&format!("GET /?theme=dark&token={}", served.token), &[&served.host()], "");
    assert!(frame.body.contains(r#"sandbox="allow-scripts allow-forms allow-popups allow-downloads""#));
    assert!(frame.body.contains(r#""/plugin-api/v1/probe""#));
    assert!(frame.head.contains("referrer-policy: no-referrer"));
    assert!(served.logged_in(AUTHED, "").body.contains(fixture.folder.id()));
    assert!(!served.logged_in(PUBLIC, "").body.contains(fixture.folder.id()));
}

#[test]
fn the_plugins_status_and_headers_are_sent_as_they_are() {
    let payload = json!({"status": 418, "headers": {"Content-Type": "text/html"}, "body": "<p>é"});
    let fixture = Probe::answering(json!({"verdict": "allow", "payload": payload})).load();
    let answer = Served::start(&fixture).logged_in(PUBLIC, "");
    assert_eq!((answer.status, answer.body.as_str()), (418, "<p>é"));
    assert!(answer.head.contains("content-type: text/html") && !answer.head.contains("content-security-policy"));
}

#[test]
fn the_token_outlasts_a_restart_and_a_taken_port_is_named() {
    let fixture = Probe::echoing().load();
    let token = Served::start(&fixture).token.clone();
    let served = Served::start(&fixture);
    assert_eq!(served.token, token);
    let port = served.address.split_once(':').unwrap().1;
    let second = host_command(&fixture).args(["serve", "--port", port]).output().unwrap();
    assert!(String::from_utf8(second.stderr).unwrap().contains("Choose another port with --port"));
}

#[test]
fn an_mcp_client_can_connect_list_and_call() {
    let payload = json!({"found": true, "_image_base64": "QUJD"});
    let fixture = Probe::answering(json!({"verdict": "allow", "payload": payload})).load();
    let served = Served::start(&fixture);
    let agreed =
        |version| served.rpc("initialize", json!({"protocolVersion": version}))["result"]["protocolVersion"].take();
    assert_eq!([agreed("2025-06-18"), agreed("1999-01-01")], ["2025-06-18", "2025-11-25"]);
    assert_eq!(served.logged_in("POST /mcp", r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#).status, 202);
    assert_eq!(
        served.rpc("tools/list", json!({}))["result"],
        json!({"tools": [{"name": "probe", "description": "Probes.", "inputSchema": {"type": "object"}}]})
    );
    assert_eq!(
        served.rpc("tools/call", json!({"name": "probe"}))["result"],
        json!({"content": [
            {"type": "image", "data": "QUJD", "mimeType": "image/png"},
            {"type": "text", "text": r#"{"found":true}"#},
        ]})
    );
}

#[test]
fn mcp_faults_have_their_codes() {
    let fixture = Probe::answering(json!({"verdict": "cancel", "reason": "not now"})).load();
    let served = Served::start(&fixture);
    let cancelled = served.rpc("tools/call", json!({"name": "probe"}))["error"].take();
    assert_eq!(cancelled, json!({"code": -32000, "message": "the plugin refused the call: not now"}));
    assert_eq!(served.rpc("tools/call", json!({"name": "absent"}))["error"]["code"], -32602);
    assert_eq!(served.rpc("resources/list", json!({}))["error"]["code"], -32601);
    for (body, code) in [("{", "-32700"), ("[]", "-32600")] {
        let answer = served.logged_in("POST /mcp", body);
        assert!(answer.status == 400 && answer.body.contains(code), "{}", answer.body);
    }
    assert_eq!(served.logged_in("GET /mcp", "").status, 405);
}
