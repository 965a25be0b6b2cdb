//! Nothing happens until an operator switches on both the folder and the repo.

use graphify_host::Request;
use serde_json::json;

use super::{APP, assert_has_fields, assert_says};
use crate::fixture::Fixture;

#[test]
fn a_tool_needs_both_switches_and_runs_nothing_without_them() {
    let fixture = Fixture::new(APP);
    for (folder, repo) in [(None, None), (Some(true), None), (Some(false), Some(true)), (Some(true), Some(false))] {
        for (scope, enabled) in [("folder", folder), ("repo", repo)] {
            if let Some(enabled) = enabled {
                fixture.switch(scope, ".", enabled);
            }
        }
        let before = fixture.execs();
        // The arguments are wrong for every tool, and the switch is reported first.
        let tools = fixture.host.manifest().mcp_tools.iter();
        let mut refusals: Vec<_> = tools.map(|tool| fixture.call(&tool.name, json!({"enabled": true})).value).collect();
        for (status, refusal) in [fixture.get("graph"), fixture.post("build", json!({}))] {
            assert_eq!(status, 200);
            refusals.push(refusal);
        }
        for refusal in refusals {
            assert_eq!((&refusal["enabled"], &refusal["repo"]), (&json!(false), &json!(".")));
            assert_has_fields(&refusal, "error next_step");
        }
        assert_eq!(fixture.execs(), before);
        assert!(!fixture.path("graphify-out").exists());
    }
}

#[test]
fn only_a_literal_true_switches_on() {
    let fixture = Fixture::new(APP);
    for enabled in [json!("true"), json!(1), json!(null)] {
        assert_eq!(fixture.post("enable", json!({"enabled": true})).1["folder_enabled"], true);
        assert_eq!(fixture.post("enable", json!({"enabled": enabled})).1["folder_enabled"], false);
    }
    fixture.host.put_record("folders", fixture.folder.id(), json!({"enabled": "true"})).unwrap();
    assert_eq!(fixture.get("status").1["folder_enabled"], false);
}

#[test]
fn a_switch_covers_one_repo_of_one_folder() {
    let fixture = Fixture::new(&[("app/a.py", "def a(): pass\n"), ("app /a.py", "def a(): pass\n")]);
    fixture.enable("app");
    // The store trims its keys, so the second would otherwise be read as `app`.
    for repo in [".", "app /", "./ app", "app/sub", &"long/".repeat(100)] {
        let refusal = fixture.build(repo);
        assert_eq!(refusal["enabled"], false, "{repo}");
        assert_says(&refusal["next_step"], r#"["app"]"#);
    }
    let (status, refused) = fixture.post("enable", json!({"scope": "repo", "repo": "app /", "enabled": false}));
    assert_eq!(status, 400);
    assert_says(&refused["error"], "rename");
    assert_eq!(fixture.row("app")["enabled"], true);

    let other = fixture.host.open_folder(&fixture.path("app")).unwrap();
    fixture.send(Request::from_page(&other, "POST", "enable").body(json!({"enabled": true})));
    let answer = fixture.host.call_tool(&fixture.host.open_session(&other), "graphify_build", &json!({"repo": "app"}));
    assert_eq!(answer.unwrap().value["enabled"], false);
}

#[test]
fn the_records_of_earlier_versions_carry_over() {
    let fixture = Fixture::new(APP);
    let (folder, key) = (fixture.folder.id(), format!("{}|.", fixture.folder.id()));
    fixture.host.put_record("folders", folder, json!({"folder": folder, "enabled": true, "at": 1})).unwrap();
    fixture.host.put_record("repos", ".", json!({"enabled": true})).unwrap();
    assert_eq!(fixture.build(".")["enabled"], false, "a key with no bar is dead");

    let old = json!({"repo": ".", "enabled": true, "nodes": 99, "built_at": 5});
    fixture.host.put_record("repos", &key, old.clone()).unwrap();
    let row = fixture.row(".");
    assert_eq!((&row["enabled"], &row["has_graph"], &row["nodes"]), (&json!(true), &json!(false), &json!(0)));
    assert_eq!(fixture.build(".")["files_parsed"], 2);
    assert_eq!(fixture.host.records("repos").unwrap()[&key], old, "a build writes no switch record");

    fixture.switch("repo", "./", false);
    let record = &fixture.host.records("repos").unwrap()[&key];
    assert_eq!((&record["enabled"], &record["nodes"]), (&json!(false), &json!(99)));
    assert!(record["enabled_at"].as_u64() > Some(1_600_000_000_000));
}
