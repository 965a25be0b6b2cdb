//! `check`, `forget`, and old exports.

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::{APP, assert_says, built};
use crate::fixture::Fixture;

#[test]
fn check_and_forget_start_no_build() {
    let fixture = Fixture::new(APP);
    fixture.enable(".");
    let ask = |arguments| fixture.call("graphify_build", arguments).value;
    assert_eq!(ask(json!({"check": true}))["found"], false);
    assert_eq!(ask(json!({"forget": true}))["forgotten"], false);
    assert_says(&ask(json!({"check": true, "forget": true}))["error"], "not both");
    assert!(!fixture.path("graphify-out").exists());

    fixture.build(".");
    fixture.write("new.py", "def new():\n    pass\n");
    for _ in 0..2 {
        assert_eq!(ask(json!({"check": true}))["added"], json!(["new.py"]));
    }
    assert_eq!(ask(json!({"forget": true}))["forgotten"], true);
    assert!(!fixture.path("graphify-out").exists());
    assert_eq!(fixture.row(".")["has_graph"], false);
}

#[test]
fn forget_stops_a_running_build_and_spares_a_graph_that_another_writer_holds() {
    let fixture = built(APP);
    let forget = || fixture.call("graphify_build", json!({"forget": true})).value;
    let hold = fixture.hold_up_builds(".");
    assert_eq!(fixture.call("graphify_build", json!({})).value["building"], true);
    assert_says(&forget()["error"], "another process");
    let row = fixture.row(".");
    assert_eq!(json!([row["building"], row["has_graph"]]), json!([false, true]));
    hold.unlock().unwrap();
    assert_eq!(forget()["forgotten"], true);
    assert!(!fixture.path("graphify-out").exists());
}

#[test]
fn old_exports_are_flagged_in_the_prompt_and_the_list() {
    let fixture = built(APP);
    let flags = || (fixture.turn().contains("Stale exports"), fixture.row(".")["exports_old"] == true);
    assert_eq!(flags(), (false, false));
    let export = File::open(fixture.path("graphify-out/graph.json")).unwrap();
    export.set_modified(SystemTime::now() - Duration::from_secs(8 * 24 * 60 * 60)).unwrap();
    assert_eq!(flags(), (true, true));
    fixture.build(".");
    assert_eq!(flags(), (false, false));
}
