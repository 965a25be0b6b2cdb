//! A driver that is missing, of another version, or broken.

use std::fs;

use serde_json::{Value, json};

use super::{APP, assert_says};
use crate::fixture::Fixture;

const INSTALL: &str = "cargo install --locked --path driver";

#[test]
fn a_missing_driver_is_named_with_its_install_command() {
    let fixture = Fixture::new(APP);
    assert_eq!(fixture.post("install", json!({})).1["installed"], true);
    fs::remove_file(fixture.programs().join("graphify-driver")).unwrap();

    let (status, install) = fixture.post("install", json!({}));
    assert_eq!((status, &install["installed"], &install["timed_out"]), (200, &json!(false), &json!(false)));
    assert_eq!(install["manual_command"], INSTALL);
    let status = fixture.get("status").1;
    assert_eq!((&status["graphify_installed"], &status["version"]), (&json!(false), &Value::Null));

    fixture.enable(".");
    assert_says(&fixture.build(".")["error"], INSTALL);
    assert_eq!(fixture.row(".")["enabled"], true);
    let list = fixture.switch("repo", ".", false);
    assert_eq!((&list["graphify_installed"], &list["repos"]), (&json!(false), &json!([])));
}

#[test]
fn a_driver_of_another_protocol_is_named_with_the_command_that_fixes_it() {
    let fixture = Fixture::new(APP);
    fixture.enable(".");
    let real = fs::read_link(fixture.programs().join("graphify-driver")).unwrap();
    for arguments in [r#""$1" 999 "$3""#, r#""$1" "$2" '"CallOfTheFuture"'"#, "no-such-subcommand"] {
        fixture.replace_driver(&format!("exec {real:?} {arguments}"));
        let error = &fixture.build(".")["error"];
        assert_says(error, "does not match");
        assert_says(error, INSTALL);
        assert_eq!(fixture.get("status").1["graphify_installed"], false);
    }
    assert!(!fixture.path("graphify-out").exists());
}

#[test]
fn a_broken_driver_gives_an_ordinary_error() {
    let fixture = Fixture::new(APP);
    fixture.enable(".");
    for (script, problem) in [
        ("echo 'out of memory' >&2; exit 101", "exit code 101: out of memory"),
        ("kill -9 $$", "killed by a signal"),
        ("echo '{\"_dispatch_session\": 1}'", "altered"),
        ("head -c 2000000 /dev/zero", "cut short"),
    ] {
        fixture.replace_driver(script);
        let answer = fixture.explain("load");
        assert_says(&answer["error"], problem);
        assert_eq!(answer.as_object().unwrap().len(), 1);
    }
}
