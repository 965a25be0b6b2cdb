//! Running commands: look-up, caps, timeouts and masking.

use serde_json::{Value, json};

use crate::probe::{Probe, assert_error, shell};

fn masked(text: &str) -> Value {
    let fixture = Probe::calling(&[shell("cat text; cat text >&2")]).load();
    fixture.set_awkward_variables();
    fixture.host.set_variable("SHORT", "abc");
    fixture.write("text", text);
    let mut reply = fixture.probe()[0].take();
    assert_eq!(reply["stdout"], reply["stderr"]);
    reply["stdout"].take()
}

#[test]
fn only_exec_any_runs_the_driver_and_only_by_its_bare_name() {
    let driver = json!({"command": "graphify-driver", "args": ["a b"]});
    let fixture = Probe::calling(&[
        ("exec_any", driver.clone()),
        ("exec", driver),
        ("exec_any", json!({"command": "/bin/sh"})),
        ("exec_any", json!({"command": "sh", "args": ["a\u{0}b"]})),
        ("exec_any", json!({"command": "sh", "args": ["x".repeat(128 << 10)]})),
    ])
    .load();
    assert_error(&fixture.probe()[0], "failed to start");

    fixture.replace_driver(r#"cat; printf '%s\377' "$1"; echo problem >&2; exit 3"#);
    let replies = fixture.probe();
    let expected = json!({
        "exit_code": 3, "stdout": "a b\u{fffd}", "stderr": "problem\n",
        "stdout_truncated": false, "stderr_truncated": false, "timed_out": false,
    });
    assert_eq!(replies[0], expected);
    assert_error(&replies[1], "not on the list");
    assert_error(&replies[2], "bare name");
    assert_error(&replies[3], "failed to start");
    assert_error(&replies[4], "failed to start");
}

#[test]
fn a_stream_is_cut_at_one_mib() {
    let fixture = Probe::calling(&[shell("cat text text; cat text >&2")]).load();
    fixture.write("text", "x".repeat(1 << 20));
    let reply = &fixture.probe()[0];
    assert_eq!(reply["stdout"].as_str().unwrap().len(), 1 << 20);
    assert_eq!((&reply["stdout_truncated"], &reply["stderr_truncated"]), (&json!(true), &json!(false)));
    assert_eq!(reply["exit_code"], 0);
}

#[test]
fn a_timeout_kills_only_the_child_and_the_call_waits_for_whatever_holds_the_pipes() {
    let script = "echo early; (sleep 2; echo late) & exec sleep 30";
    let request = json!({"command": "sh", "args": ["-c", script], "timeout_secs": 0});
    let reply = &Probe::calling(&[("exec_any", request)]).load().probe()[0];
    assert_eq!((&reply["timed_out"], &reply["exit_code"]), (&json!(true), &json!(null)));
    assert_eq!(reply["stdout"], "early\nlate\n");
}

#[test]
fn a_child_that_lets_go_of_the_pipes_outlives_the_call() {
    let start = shell("mkfifo pipe; (echo alive > pipe) </dev/null >/dev/null 2>&1 &");
    assert_eq!(Probe::calling(&[start, shell("cat pipe")]).load().probe()[1]["stdout"], "alive\n");
}

#[test]
fn masking_spoils_json_as_it_does_in_peckboard() {
    let printed = r#"{"ok":true,"nodes":18080,"id":"basic_mode","file":"src/production/x.rs","basic":"mode","img":"QUJD8080QUJD"}"#;
    let received = r#"{"ok":********,"nodes":1********,"id":"********","file":"src/********/x.rs","********","img":"QUJD********QUJD"}"#;
    assert_eq!(masked(printed), received);
}

#[test]
fn only_long_values_match_loosely_and_four_separators_stop_them() {
    assert_eq!(masked("é BASIC\n- Mode é"), "é ******** é");
    let survivors = "abc TRUE 80-80 basic\x1f\x1f\x1f\x1fmode";
    assert_eq!(masked(survivors), survivors);
}

#[test]
fn commands_get_the_variables_whose_values_are_masked() {
    let fixture = Probe::calling(&[shell(r#"echo "$STAGE ${#STAGE} $HOST_API_KEY""#)]).load();
    fixture.set_awkward_variables();
    assert_eq!(fixture.probe()[0]["stdout"], "******** 10 ********\n");
}
