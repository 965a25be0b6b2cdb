//! Too little disk, memory or permission.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

use crate::repo::{DRIVER, Repo, SHOP, column};

const NEW_CALLER: (&str, &str) = ("late.py", "from island import alone\ndef late():\n    alone()\n");

/// Runs the driver on one thread, after shell commands that set its limits.
fn limited(repo: &Repo, limits: &str, arguments: &[&str]) -> Output {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit -c 0; {limits}; exec \"$@\" --json"), "sh", DRIVER]).args(arguments);
    shell.env("RAYON_NUM_THREADS", "1").current_dir(repo.path()).output().unwrap()
}

fn reply(output: Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap_or_else(|error| panic!("{error}: {output:?}"))
}

/// Asks who calls `alone` after [`NEW_CALLER`] was written. An answer that misses it must say that it is stale.
#[track_caller]
fn assert_current_or_marked(explained: &Value) {
    let callers = column(&explained["callers"], "symbol");
    assert_eq!(callers, if explained["stale"] == true { &[][..] } else { &["late"] }, "{explained}");
}

/// A limit on the size of files fails a write part of the way through, as a full disk does.
fn disk_of(blocks: u32) -> String {
    format!("trap '' XFSZ; ulimit -f {blocks}")
}

#[test]
fn a_first_build_on_a_full_disk_leaves_no_graph_and_nothing_for_git_to_see() {
    for blocks in [0, 1, 16] {
        let repo = Repo::new(SHOP);
        let built = limited(&repo, &disk_of(blocks), &["build"]);
        assert_eq!(built.status.code(), Some(4), "{built:?}");
        assert_eq!(repo.run(&["explain", "alone"]).status.code(), Some(3));
        assert_eq!(repo.json(&["build"])["files"], 5);
        assert_eq!(fs::read_to_string(repo.path().join("graphify-out/.gitignore")).unwrap(), "*\n");
    }
}

#[test]
fn on_a_full_disk_answers_come_from_the_last_graph_and_say_so() {
    for blocks in [0, 1, 16, 64, 128] {
        let repo = Repo::built(SHOP);
        repo.write(NEW_CALLER.0, NEW_CALLER.1);
        let disk = disk_of(blocks);
        for arguments in [&["build"][..], &["build", "--full"]] {
            let built = limited(&repo, &disk, arguments);
            assert!(built.status.code() == Some(4) || (blocks > 16 && built.status.success()), "{built:?}");
            assert_current_or_marked(&reply(limited(&repo, &disk, &["explain", "alone"])));
        }
        let found = reply(limited(&repo, &disk, &["find", "keep an order"]));
        assert!(column(&found["results"], "symbol").contains(&"Store.save"), "{found}");
        assert_eq!(column(&repo.json(&["explain", "alone"])["callers"], "symbol"), ["late"]);
        repo.assert_a_build_repairs();
    }
}

#[test]
fn a_read_only_folder_is_answered_from_its_last_graph() {
    // Another user may have no way into TMPDIR.
    let (repo, home) = (Repo::inside(TempDir::new_in("/tmp").unwrap(), SHOP), TempDir::new_in("/tmp").unwrap());
    assert!(repo.run(&["build"]).status.success());
    let driver = home.path().join("graphify-driver");
    // Another process makes the copy: a child forked meanwhile would keep it open for writing, and so unrunnable.
    assert!(Command::new("cp").arg(DRIVER).arg(&driver).status().unwrap().success());
    let chmod = |mode| {
        assert!(Command::new("chmod").args(["-R", mode]).args([repo.path(), home.path()]).status().unwrap().success())
    };
    let run = |arguments: &[&str]| {
        let mut command = Command::new(&driver);
        // Permissions do not bind root.
        if rustix::process::geteuid().is_root() {
            command.uid(65_534).gid(65_534);
        }
        command.args(arguments).arg("--json").current_dir(repo.path()).output().unwrap()
    };

    chmod("a+rX,a-w");
    let current = reply(run(&["explain", "alone"]));
    assert!(current["at"] == "island.py:1-2" && current["stale"] != true, "{current}");
    chmod("u+w");
    repo.write(NEW_CALLER.0, NEW_CALLER.1);
    chmod("a+rX,a-w");
    let (explained, found, built) = (run(&["explain", "alone"]), run(&["find", "keep an order"]), run(&["build"]));
    chmod("u+w");

    let explained = reply(explained);
    assert!(explained["stale"] == true && explained["at"] == "island.py:1-2", "{explained}");
    assert!(column(&reply(found)["results"], "symbol").contains(&"Store.save"));
    assert_eq!(built.status.code(), Some(4));
    assert!(reply(built)["error"].as_str().unwrap().contains("ermission denied"));
    repo.assert_a_build_repairs();
}

/// macOS does not enforce a limit on memory.
#[cfg(target_os = "linux")]
#[test]
fn a_file_that_kills_a_build_is_skipped_by_the_next_until_it_changes() {
    const MEMORY: &str = "ulimit -d 400000";
    let repo = Repo::new(SHOP);
    repo.write("huge.lua", &"f(1)\n".repeat(1_500_000));
    let killed = limited(&repo, MEMORY, &["build"]);
    assert_eq!(killed.status.code(), None, "{killed:?}");

    for arguments in [&["build"][..], &["build", "--full"]] {
        let built = reply(limited(&repo, MEMORY, arguments));
        assert_eq!((column(&built["skipped"], "path"), &built["files"]), (vec!["huge.lua"], &5.into()));
        assert!(column(&built["skipped"], "reason")[0].contains("killed a build"), "{built}");
    }

    repo.write("huge.lua", "function small() end\n");
    assert_eq!(reply(limited(&repo, MEMORY, &["explain", "small"]))["at"], "huge.lua:1-1");
    assert!(!repo.path().join("graphify-out/graph.suspects").exists());
}
