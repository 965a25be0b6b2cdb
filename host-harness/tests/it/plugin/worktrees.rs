//! A card's worker is answered about its own worktree.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::Command;
use std::time::SystemTime;

use serde_json::{Value, json};

use super::{APP, assert_says, built, column};
use crate::fixture::Fixture;

const CARD: &str = "1a2b3c4d-0000-4000-8000-000000000000";
const WORKTREE: &str = ".peckboard/worktrees/1a2b3c4d";

impl Fixture {
    /// A copy of the app with one more caller of `parse`.
    fn add_worktree(&self) {
        let added = [
            (".git", "gitdir: ../../../.git/worktrees/1a2b3c4d\n"),
            ("new.py", "from config import parse\n\ndef fresh():\n    parse()\n"),
        ];
        for (path, text) in APP.iter().chain(&added) {
            self.write(&format!("{WORKTREE}/{path}"), text);
        }
    }

    fn call_once_as_worker(&self, tool: &str, arguments: &Value) -> Value {
        self.host.call_tool(&self.host.open_worker(&self.folder, CARD), tool, arguments).unwrap().value
    }

    fn call_as_worker(&self, tool: &str, arguments: Value) -> Value {
        (0..600).map(|_| self.call_once_as_worker(tool, &arguments)).find(|answer| answer["building"] != true).unwrap()
    }
}

#[test]
fn a_worker_sees_its_worktree_and_the_chat_does_not() {
    let fixture = built(APP);
    let parse = || fixture.call_as_worker("graphify_explain", json!({"label": "parse"}));
    assert_eq!(parse(), fixture.explain("parse"), "a card without a worktree works in the folder");

    fixture.add_worktree();
    let theirs = parse();
    assert_eq!((&theirs["tree"], &theirs["at"]), (&json!(WORKTREE), &json!("config.py:5-6")));
    assert_eq!(column(&theirs["callers"], "symbol").as_array().unwrap().len(), 2);
    assert_eq!(column(&fixture.explain("parse")["callers"], "symbol"), json!(["load"]));
    assert!(!fixture.path(WORKTREE).join("graphify-out/graph.json").exists());
    assert_eq!(fs::read_to_string(fixture.path(WORKTREE).join("graphify-out/.gitignore")).unwrap().trim(), "*");

    fixture.switch("repo", ".", false);
    assert_eq!(parse()["enabled"], false);
}

#[test]
fn a_worktrees_build_starts_from_the_roots_facts_and_obeys_its_switch() {
    let fixture = built(APP);
    fixture.add_worktree();
    assert_eq!(fixture.call_as_worker("graphify_build", json!({}))["files_parsed"], 1);

    let _hold = fixture.hold_up_builds(WORKTREE);
    assert_eq!(fixture.call_once_as_worker("graphify_build", &json!({}))["building"], true);
    fixture.switch("repo", ".", false);
    // This waits for the job to end, which nothing but the switch can bring about.
    File::open(fixture.path(WORKTREE).join("graphify-out/job.lock")).unwrap().lock_shared().unwrap();
    assert!(fs::read_to_string(fixture.path(WORKTREE).join("graphify-out/job.json")).unwrap().contains("stopped"));
}

#[test]
fn a_worktree_that_is_a_link_out_of_the_folder_is_refused() {
    let fixture = built(APP);
    fixture.add_worktree();
    let outside = fixture.outside().join("moved");
    fs::rename(fixture.path(WORKTREE), &outside).unwrap();
    symlink(&outside, fixture.path(WORKTREE)).unwrap();
    assert_says(&fixture.call_as_worker("graphify_build", json!({}))["error"], "out of the folder");
    assert!(!outside.join("graphify-out").exists());
}

#[test]
fn a_worker_is_answered_about_the_tree_that_has_the_edits() {
    let fixture = built(APP);
    let git = |directory: &str, arguments: &[&str]| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=x", "-c", "user.email=x@localhost"]).args(arguments);
        assert!(git.current_dir(fixture.path(directory)).status().unwrap().success());
    };
    let commit = |directory: &str, file: &str| {
        git(directory, &["add", file]);
        git(directory, &["commit", "-qm", "x"]);
    };
    let explain = |label: &str| fixture.call_as_worker("graphify_explain", json!({"label": label}));
    git(".", &["init", "-q"]);
    commit(".", "*.py");
    fixture.write("earlier.py", "def earlier():\n    pass\n");
    File::open(fixture.path("earlier.py")).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    git(".", &["worktree", "add", "-q", WORKTREE]);
    assert_eq!(explain("parse")["tree"], WORKTREE, "what the root held before is not the worker's edit");

    fixture.write("by_host.py", "def by_host():\n    pass\n");
    let in_root = explain("by_host");
    assert_eq!((&in_root["tree"], &in_root["at"]), (&json!("."), &json!("by_host.py:1-2")));
    assert!(in_root["notices"].to_string().contains("about the folder root"), "{in_root}");
    commit(".", "by_host.py");
    assert_eq!(explain("by_host")["tree"], ".");

    fixture.write(&format!("{WORKTREE}/by_shell.py"), "def by_shell():\n    pass\n");
    commit(WORKTREE, "by_shell.py");
    let in_both = explain("by_shell");
    assert_eq!((&in_both["tree"], &in_both["found"]), (&json!(WORKTREE), &json!(true)));
    assert!(in_both["notices"].to_string().contains("root has edits too"), "{in_both}");
}
