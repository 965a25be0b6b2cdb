//! The `graphify-host` program, as a person runs it.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::fixture::Fixture;
use crate::probe::{Probe, shell};

const PROGRAM: &str = env!("CARGO_BIN_EXE_graphify-host");
const APP: &str = "def save():\n    pass\n\n\ndef handle():\n    save()\n";

/// The program, working on the fixture's plugin, folder and data.
pub fn host_command(fixture: &Fixture) -> Command {
    let mut command = Command::new(PROGRAM);
    command.current_dir(fixture.folder.root()).env_clear().envs(&fixture.config.environment);
    command.arg("--plugin").arg(&fixture.config.plugin).arg("--data-dir").arg(&fixture.config.data_dir);
    command
}

/// Standard output on success, or standard error on failure.
fn outcome(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn run(fixture: &Fixture, arguments: &[&str]) -> Result<String, String> {
    outcome(host_command(fixture).args(arguments))
}

#[test]
fn a_folder_is_switched_on_built_queried_and_switched_off() {
    let fixture = Fixture::new(&[("app.py", APP)]);
    let path = ["call", "graphify_path", r#"{"source": "handle", "target": "save"}"#, "--png", "../path.png"];
    assert!(run(&fixture, &path).unwrap_err().contains("graphify-host on"));
    assert!(run(&fixture, &["build"]).unwrap_err().contains("graphify-host on"));
    assert!(!fixture.path("graphify-out").exists());

    assert!(run(&fixture, &["on"]).unwrap().contains("on   repo   ."));
    let summary = run(&fixture, &["build"]).unwrap();
    assert!(summary.starts_with("Graph of .: 3 nodes") && summary.contains("graphify-out/graph.json"), "{summary}");
    let result: Value = serde_json::from_str(&run(&fixture, &path).unwrap()).unwrap();
    assert_eq!(result["hops"], 1);
    assert!(fs::read(fixture.outside().join("path.png")).unwrap().starts_with(b"\x89PNG"));

    assert!(run(&fixture, &["off"]).unwrap().starts_with("off  folder"));
    assert_eq!(fixture.call("graphify_explain", json!({"label": "save"})).value["enabled"], false);
}

#[test]
fn build_covers_the_repos_that_are_on() {
    let fixture = Fixture::new(&[("a/.git/HEAD", ""), ("a/app.py", APP), ("b/.git/HEAD", ""), ("b/app.py", APP)]);
    assert!(run(&fixture, &["on", "../elsewhere"]).is_err());
    assert_eq!(fixture.get("status").1["folder_enabled"], false);

    run(&fixture, &["on"]).unwrap();
    run(&fixture, &["off", "b"]).unwrap();
    run(&fixture, &["build"]).unwrap();
    assert!(run(&fixture, &["repos"]).unwrap().ends_with("on   repo   a (built)\noff  repo   b\n"));
}

#[test]
fn build_reports_a_failure() {
    let fixture = Fixture::new(&[("app.py", APP)]);
    fixture.enable(".");
    assert_eq!(fixture.build(".")["nodes"], 3);
    fixture.replace_driver("echo 'the disk is on fire' >&2; exit 1");
    assert!(run(&fixture, &["build", "."]).unwrap_err().contains("the disk is on fire"));
}

#[test]
fn settings_are_checked_saved_and_reset() {
    let fixture = Probe::echoing().load();
    assert!(run(&fixture, &["set", "depth", "deep"]).unwrap_err().contains("an integer from 1 up to 9"));
    assert!(run(&fixture, &["set", "width", "1"]).unwrap_err().contains("The settings are: depth"));
    run(&fixture, &["set", "depth", "5"]).unwrap();
    assert!(run(&fixture, &["settings"]).unwrap().starts_with("depth = 5\n"));
    run(&fixture, &["set", "depth", "null"]).unwrap();
    assert!(run(&fixture, &["settings"]).unwrap().starts_with("depth = 3 (default)\n"));
}

#[test]
fn mistakes_are_named() {
    let fixture = Probe::echoing().load();
    for (arguments, words) in [
        (&["call", "absent"][..], "The tools are: probe"),
        (&["call", "probe", "[1]"], "must be a JSON object"),
        (&["call", "probe", "--png", "x.png"], "no picture"),
        (&["tools", "--folder", "absent"], "cannot open the folder absent"),
    ] {
        let error = run(&fixture, arguments).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
    fs::remove_file(&fixture.config.plugin).unwrap();
    assert!(run(&fixture, &["tools"]).unwrap_err().contains("Run ./build.sh"));
}

#[test]
fn the_plugin_and_driver_are_found_beside_the_program_and_data_stays_out_of_the_folder() {
    let fixture = Probe::calling(&[shell("graphify-driver")]).load();
    fixture.replace_driver("echo beside");
    outcome(Command::new("cp").arg(PROGRAM).arg(fixture.programs())).unwrap();
    let mut command = Command::new(fixture.programs().join("graphify-host"));
    command.current_dir(fixture.folder.root()).env("XDG_DATA_HOME", fixture.outside());
    assert!(outcome(command.args(["call", "probe"])).unwrap().contains(r#""stdout": "beside\n""#));
    assert!(fixture.outside().join("graphify/state.json").exists());
    assert_eq!(fs::read_dir(fixture.folder.root()).unwrap().count(), 0);
}
