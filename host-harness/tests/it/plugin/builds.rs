//! A build that outlasts its call.

use std::fs;

use serde_json::{Value, json};

use super::{APP, assert_has_fields, assert_says, built};
use crate::fixture::Fixture;

impl Fixture {
    /// Asks for a build that is being held up.
    #[track_caller]
    fn start_build(&self, arguments: Value) {
        let answer = self.call("graphify_build", arguments).value;
        assert_eq!(answer["building"], true, "{answer}");
        assert_has_fields(&answer["progress"], "phase done total elapsed_secs");
        assert_says(&answer["next_step"], "graphify_build");
    }
}

#[test]
fn a_long_build_is_joined_and_its_result_is_handed_over_once() {
    let fixture = Fixture::new(APP);
    fixture.enable(".");
    let hold = fixture.hold_up_builds(".");
    fixture.start_build(json!({}));
    assert_eq!(fixture.post("build", json!({})).1["building"], true);
    assert_eq!(fixture.row(".")["building"], true);
    let early = fixture.explain("load");
    assert_eq!((&early["found"], &early["building"]), (&json!(false), &json!(true)));

    hold.unlock().unwrap();
    assert_eq!(fixture.await_job(".")["has_graph"], true);
    assert_eq!(fixture.build(".")["files_parsed"], 2);
    assert_eq!(fixture.build(".")["files_parsed"], 0);
}

#[test]
fn an_uncollected_result_is_dropped_after_an_edit_or_for_a_full_build() {
    let fixture = built(APP);
    let leave_a_result = || {
        let hold = fixture.hold_up_builds(".");
        fixture.start_build(json!({}));
        hold.unlock().unwrap();
        fixture.await_job(".");
    };
    leave_a_result();
    fixture.write("new.py", "def new():\n    pass\n");
    assert_eq!(fixture.build(".")["files"], 3);

    leave_a_result();
    let mut answers = (0..600).map(|_| fixture.call("graphify_build", json!({"update": false})).value);
    let full = answers.find(|answer| answer["building"] != true).unwrap();
    assert_eq!((&full["full_rebuild"], &full["files_parsed"]), (&json!(true), &json!(3)));
}

#[test]
fn either_switch_stops_a_build() {
    let fixture = Fixture::new(APP);
    let hold = fixture.hold_up_builds(".");
    for scope in ["repo", "folder"] {
        fixture.enable(".");
        fixture.start_build(json!({}));
        fixture.switch(scope, ".", false);
        let row = fixture.await_job(".");
        assert_eq!((&row["has_graph"], &row["last_error"]), (&json!(false), &Value::Null));
    }
    hold.unlock().unwrap();
    fixture.enable(".");
    assert_eq!(fixture.build(".")["files_parsed"], 2);
}

#[test]
fn a_build_ends_at_its_deadline_and_says_so() {
    let fixture = Fixture::new(APP);
    fixture.enable(".");
    // The setting's floor is 30 seconds, so its value is shortened on the way to the real driver.
    fixture.host.set_setting("build_timeout_secs", json!(45)).unwrap();
    let real = fs::read_link(fixture.programs().join("graphify-driver")).unwrap();
    fixture.replace_driver(&format!(r#"exec {real:?} "$1" "$2" "$(printf %s "$3" | sed 's/_secs":45/_secs":1/')""#));

    let hold = fixture.hold_up_builds(".");
    assert_says(&fixture.build(".")["error"], "build_timeout_secs");
    assert_says(&fixture.row(".")["last_error"], "build_timeout_secs");
    hold.unlock().unwrap();
    fixture.host.set_setting("build_timeout_secs", Value::Null).unwrap();
    assert_eq!(fixture.build(".")["files_parsed"], 2);
    assert_eq!(fixture.row(".")["last_error"], Value::Null);
}

#[test]
fn a_killed_job_or_a_damaged_status_does_not_block_the_next_build() {
    let fixture = built(APP);
    let progress = json!({"phase": "parsing", "done": 1, "total": 2, "elapsed_secs": 0});
    let abandoned = json!({"full": false, "awaited": true, "stage": {"running": progress}});
    fixture.write("graphify-out/job.json", abandoned.to_string());
    let row = fixture.row(".");
    assert_eq!((&row["building"], &row["has_graph"]), (&json!(false), &json!(true)));
    assert_says(&row["last_error"], "unexpectedly");
    assert_eq!(fixture.build(".")["files"], 2);

    fixture.write("graphify-out/job.json", "{\"full\":");
    assert_eq!(fixture.build(".")["files"], 2);
}

#[test]
fn an_uncollected_failure_is_not_the_answer_to_the_next_request() {
    let fixture = built(APP);
    let failed = json!({"full": false, "awaited": true, "stage": {"failed": "the disk was full"}}).to_string();
    fixture.write("graphify-out/job.json", &failed);
    assert_eq!(fixture.build(".")["files"], 2);

    fixture.write("graphify-out/job.json", &failed);
    let hold = fixture.hold_up_builds(".");
    let again = fixture.call("graphify_build", json!({})).value;
    assert_eq!((&again["building"], &again["last_error"]), (&json!(true), &json!("the disk was full")));
    hold.unlock().unwrap();
    fixture.await_job(".");
    fs::remove_file(fixture.path("graphify-out/graph.json")).unwrap();
    assert!(fixture.path(fixture.build(".")["graph"].as_str().unwrap()).is_file());
}

#[test]
fn a_change_too_large_for_a_query_is_left_to_a_job() {
    let fixture = built(APP);
    for number in 0..600 {
        fixture.write(&format!("many/m{number}.py"), format!("def f{number}():\n    pass\n"));
    }
    let stale = fixture.explain("load");
    assert_eq!((&stale["found"], &stale["stale"]), (&json!(true), &json!(true)));
    fixture.await_job(".");
    let fresh = fixture.explain("f599");
    assert_eq!((&fresh["at"], &fresh["stale"]), (&json!("many/m599.py:1-2"), &Value::Null));
}
