//! What each hook is given, what it may do, and what becomes of its verdict.

use std::{fs, thread};

use graphify_host::{Error, Image, Request, Turn};
use serde_json::json;

use crate::probe::{Probe, assert_error, shell};

const AUTHED: &str = "/api/plugin-ui/graphify/probe";
const PUBLIC: &str = "/plugin-api/v1/probe";

#[test]
fn a_tool_call_carries_its_context() {
    let fixture = Probe::echoing().load();
    let worker = fixture.host.open_worker(&fixture.folder, "0123abcd-card");
    let input = fixture.host.call_tool(&worker, "probe", &json!({"any": "thing"})).unwrap().value;
    let context = json!({
        "sessionId": worker.id(), "projectId": fixture.folder.project_id(), "cardId": "0123abcd-card",
        "folderId": fixture.folder.id(),
    });
    let payload = json!({"tool": "probe", "arguments": {"any": "thing"}, "context": context});
    assert_eq!(input["body"], json!({"hook": "mcp.tool.invoke", "payload": payload}));
}

#[test]
fn a_result_has_sorted_keys_and_its_picture_lifted_out() {
    let verdict = r#"{"verdict":"allow","payload":{"z":1,"_image_base64":"QUJD","a":{"y":2,"b":3}}}"#;
    let result = Probe::new().text(verdict).load().call("probe", json!({}));
    assert_eq!(result.value.to_string(), r#"{"a":{"b":3,"y":2},"z":1}"#);
    assert_eq!(result.image, Some(Image { base64: "QUJD".into(), mime: "image/png".into() }));
}

#[test]
fn routes_match_by_method_and_pattern() {
    let fixture = Probe::echoing().load();
    let (status, input) = fixture.send(Request::new("GET", "/plugin-api/v1/files/css/a/b.css?x=%2F"));
    assert_eq!(status, 200);
    assert_eq!(input["payload"]["params"], json!({"kind": "css", "rest": "a/b.css"}));
    assert_eq!(input["payload"]["query"], "x=%2F");
    assert_eq!(fixture.post("probe", json!([1])).1["payload"]["body"], "[1]");
    assert_eq!(fixture.send(Request::new("POST", PUBLIC)).0, 404);
    assert_eq!(fixture.get("probe/more").0, 404);
    assert_eq!(fixture.send(Request::new("POST", AUTHED).body("x".repeat((20 << 20) + 1))).0, 413);
}

#[test]
fn skip_cancel_and_a_bare_allow_mean_different_things_to_each_hook() {
    let sent = || Turn::Sent("hello".into());
    for (verdict, tool, turn) in [
        (json!({"verdict": "allow"}), Ok(json!(null)), sent()),
        (json!({"verdict": "skip"}), Err("failed"), sent()),
        (json!({"verdict": "defer"}), Err("failed"), sent()),
        (json!({"verdict": "cancel", "reason": "no"}), Err("cancelled"), Turn::Parked("no".into())),
    ] {
        let fixture = Probe::answering(verdict).load();
        let outcome = fixture.host.call_tool(&fixture.session, "probe", &json!({}));
        let kind = |error| if matches!(error, Error::Cancelled(_)) { "cancelled" } else { "failed" };
        assert_eq!(outcome.map(|result| result.value).map_err(kind), tool);
        assert_eq!(fixture.get("probe").0, 500);
        assert_eq!(fixture.host.send_message(&fixture.session, "hello"), turn);
    }
}

#[test]
fn a_chat_turn_can_be_rewritten_but_a_workers_cannot() {
    let fixture = Probe::answering(json!({"verdict": "allow", "payload": {"text": "rewritten"}})).load();
    let worker = fixture.host.open_worker(&fixture.folder, "card");
    assert_eq!(fixture.host.send_message(&fixture.session, "hello"), Turn::Sent("rewritten".into()));
    assert_eq!(fixture.host.send_message(&worker, "hello"), Turn::Sent("hello".into()));
}

#[test]
fn each_hook_has_its_own_scope() {
    let fixture = Probe::calling(&[
        ("caller_scope", json!({})),
        shell("ls"),
        ("read_file", json!({"path": "here.txt"})),
        ("store_get", json!({"collection": "c", "key": "k"})),
        ("set_session_system_prompt", json!({"session_id": "absent"})),
    ])
    .load();
    fixture.write("here.txt", "text");

    for (replies, authority) in [(fixture.probe(), false), (fixture.get("probe").1, true)] {
        assert_eq!(replies[0]["folder_id"], fixture.folder.id());
        assert_eq!(replies[0]["authority"], authority);
        assert_eq!(replies[1]["stdout"], "here.txt\n");
        assert_eq!(replies[2]["content"], "text");
    }

    let unscoped = fixture.send(Request::new("GET", AUTHED).header("x-peckboard-folder-id", "unknown")).1;
    assert_eq!(unscoped[0]["folder_id"], json!(null));
    assert_eq!(unscoped[1]["stdout"], "", "it runs in an empty scratch directory");
    assert_error(&unscoped[2], "no folder");

    let public = fixture.send(Request::new("GET", PUBLIC).header("x-peckboard-folder-id", fixture.folder.id())).1;
    assert_eq!(public[0], json!({"folder_id": null, "project_id": null, "session_id": null, "authority": false}));
    assert_error(&public[1], "no caller scope");
    assert_error(&public[2], "no folder");
    assert_eq!(public[3], json!({"value": null}));
    assert_error(&public[4], "no caller scope");
}

#[test]
fn the_first_known_scope_header_wins() {
    let fixture = Probe::calling(&[("caller_scope", json!({}))]).load();
    let other = fixture.host.open_folder(fixture.outside()).unwrap();
    let folder_with = |name, id: &str| {
        fixture.send(Request::from_page(&other, "GET", "probe").header(name, id)).1[0]["folder_id"].take()
    };
    assert_eq!(folder_with("x-peckboard-session-id", fixture.session.id()), fixture.folder.id());
    assert_eq!(folder_with("x-peckboard-project-id", &fixture.folder.project_id()), fixture.folder.id());
    assert_eq!(folder_with("x-peckboard-session-id", "unknown"), other.id());
}

#[test]
fn a_function_without_its_permission_replies_with_an_error() {
    let granted = json!(["provide_mcp_tools", "user_authority", "contribute_sidebar", "process_exec"]);
    let fixture = Probe::calling(&[shell("touch ran")]).declaring("permissions", granted).load();
    assert_error(&fixture.probe()[0], "process_exec_any");
    assert!(!fixture.path("ran").exists());
}

#[test]
fn calls_take_turns_whatever_their_hook() {
    let fixture = Probe::calling(&[shell("echo in >> log; sleep 0.2; echo out >> log")]).load();
    thread::scope(|scope| {
        scope.spawn(|| fixture.probe());
        scope.spawn(|| fixture.get("probe"));
        scope.spawn(|| fixture.host.send_message(&fixture.session, "hello"));
    });
    assert_eq!(fs::read_to_string(fixture.path("log")).unwrap(), "in\nout\n".repeat(3));
    assert_eq!(fixture.execs(), 3);
}
