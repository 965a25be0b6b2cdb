//! The manifest's rules, and the limits on a running instance.

use std::fs;

use graphify_host::{Error, Host};
use serde_json::json;

use crate::probe::{Probe, shell};

const COUNT: &str = "(global.set $counter (i32.add (global.get $counter) (i32.const 1)))";

#[test]
fn a_manifest_that_breaks_a_rule_does_not_load() {
    let fixture = Probe::echoing().load();
    let flag = json!({"key": "flag", "title": "Flag", "type": "boolean"});
    for (field, value, words) in [
        ("repository", json!(" "), "blank"),
        ("hooks", json!(["timer.tick"]), "timer.tick"),
        ("hooks", json!(["mcp.tool.invoke"]), "http.request.before"),
        ("permissions", json!(["session_orchestrate"]), "session_orchestrate"),
        ("permissions", json!([]), "provide_mcp_tools"),
        ("permissions", json!(["provide_mcp_tools"]), "user_authority"),
        ("permissions", json!(["provide_mcp_tools", "user_authority"]), "contribute_sidebar"),
        ("mcp_tools", json!([{"name": "Bad-Name", "description": "x", "input_schema": {}}]), "Bad-Name"),
        ("ui_routes", json!(["GET /api/plugin-ui/other/x"]), "/api/plugin-ui/other/x"),
        ("settings", json!([flag, flag]), "flag"),
        ("settings", json!([{"key": "mode", "title": "Mode", "type": "enum", "options": []}]), "mode"),
    ] {
        fs::write(&fixture.config.plugin, Probe::echoing().declaring(field, value).module()).unwrap();
        let error = Host::load(fixture.config.clone()).err().expect(words);
        assert!(matches!(&error, Error::Load(reason) if reason.contains(words)), "{error}");
    }
}

#[test]
fn unknown_fields_are_ignored_and_stray_menu_items_dropped() {
    let items =
        json!([{"id": "a", "label": "A", "path": "/api/a"}, {"id": "b", "label": "B", "path": "/plugin-api/b"}]);
    let fixture = Probe::echoing().declaring("concurrency", json!(4)).declaring("folder_items", items).load();
    let ids: Vec<_> = fixture.host.manifest().folder_items.iter().map(|item| &item.id).collect();
    assert_eq!(ids, ["b"]);
}

#[test]
fn globals_last_until_a_call_fails() {
    let fixture = Probe::new()
        .code(COUNT)
        .code("(if (i32.eq (global.get $counter) (i32.const 3)) (then unreachable))")
        .text(r#"{"verdict":"allow","payload":"#)
        .code("(call $append_byte (i32.add (i32.const 0x30) (global.get $counter)))")
        .text("}")
        .load();
    let call = || fixture.host.call_tool(&fixture.session, "probe", &json!({})).ok().map(|result| result.value);
    assert_eq!([call(), call(), call(), call()], [Some(json!(1)), Some(json!(2)), None, Some(json!(1))]);
}

#[test]
fn memory_ends_at_128_mib() {
    let grow = |mib: u32| {
        let probe = Probe::answering(json!({"verdict": "allow"}));
        let fixture = probe.code(&format!("(drop (memory.grow (i32.const {})))", mib * 16)).load();
        fixture.host.call_tool(&fixture.session, "probe", &json!({})).map(drop).map_err(|error| error.to_string())
    };
    assert_eq!(grow(126), Ok(()));
    assert_eq!(grow(129), Err("the plugin failed: oom".into()));
}

#[test]
fn a_command_outlives_the_budget_and_then_the_call_fails() {
    let fixture = Probe::calling(&[shell("sleep 3; touch finished")]).declaring("call_timeout_secs", json!(0)).load();
    let error = fixture.host.call_tool(&fixture.session, "probe", &json!({})).unwrap_err();
    assert_eq!(error.to_string(), "the plugin failed: timeout");
    assert!(fixture.path("finished").exists());
}
