//! No `repo` argument, link or planted file leads out of the folder.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use super::{APP, assert_says};
use crate::fixture::Fixture;

#[test]
fn a_path_that_leaves_the_folder_is_refused_as_text() {
    let fixture = Fixture::new(APP);
    for repo in ["..", "a/../..", "..\\x", "/etc", " /etc", "\\share", "C:\\code"] {
        assert_says(&fixture.build(repo)["error"], "`repo`");
        assert_eq!(fixture.post("enable", json!({"scope": "repo", "repo": repo, "enabled": true})).0, 400);
    }
    assert_eq!(fixture.get("graph?repo=%2E%2E%2Fx").0, 400);
    assert_eq!(fixture.execs(), 0);
    assert!(fixture.host.records("repos").unwrap().is_empty());
}

#[test]
fn a_repo_must_be_a_real_directory_inside_the_folder() {
    let fixture = Fixture::new(APP);
    // Its path begins with the folder's, as text.
    let outside = fixture.outside().join("folder-next-door");
    fs::create_dir_all(outside.join("sub")).unwrap();
    symlink(&outside, fixture.path("link")).unwrap();
    for (repo, problem) in [
        ("link", "out of the folder"),
        ("link/sub", "out of the folder"),
        ("app.py", "not a directory"),
        ("no", "cannot open"),
    ] {
        fixture.enable(repo);
        assert_says(&fixture.build(repo)["error"], problem);
        assert_says(&fixture.call("graphify_explain", json!({"repo": repo, "label": "x"})).value["error"], problem);
        assert_says(&fixture.row(repo)["last_error"], problem);
    }
    assert!(!outside.join("graphify-out").exists() && !outside.join("sub/graphify-out").exists());
}

#[test]
fn planted_links_are_not_written_through() {
    let fixture = Fixture::new(APP);
    fixture.enable(".");
    let outside = fixture.outside().join("elsewhere");
    fs::create_dir(&outside).unwrap();

    symlink(&outside, fixture.path("graphify-out")).unwrap();
    assert_says(&fixture.build(".")["error"], "link");
    fs::remove_file(fixture.path("graphify-out")).unwrap();

    fs::create_dir(fixture.path("graphify-out")).unwrap();
    for name in ["job.lock", "job.json", "job.json.tmp", "job.stop"] {
        symlink(outside.join(name), fixture.path("graphify-out").join(name)).unwrap();
    }
    assert_says(&fixture.build(".")["error"], "job.lock");
    fs::remove_file(fixture.path("graphify-out/job.lock")).unwrap();
    assert_eq!(fixture.build(".")["files_parsed"], 2);
    assert_eq!(fs::read_dir(outside).unwrap().count(), 0);
}
