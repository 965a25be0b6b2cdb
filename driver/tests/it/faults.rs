//! Killed and racing processes, and files that no one should have written.

use std::fs;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use crate::repo::{Repo, column};

fn module(n: usize, version: usize) -> (String, String) {
    (format!("m{n}.py"), format!("from core import hub\ndef use{n}_{version}():\n    hub()\n"))
}

/// A hundred modules that each call `hub` once.
fn wide_repo() -> Repo {
    let repo = Repo::new(&[("core.py", "def hub():\n    pass\n")]);
    (0..100).map(|n| module(n, 0)).for_each(|(path, text)| repo.write(&path, &text));
    repo
}

/// Replaces a file in one step, so that every state of the tree has all the callers.
fn rewrite(repo: &Repo, n: usize, version: usize) {
    let (path, text) = module(n, version);
    repo.write("draft", &text);
    fs::rename(repo.path().join("draft"), repo.path().join(path)).unwrap();
}

#[track_caller]
fn assert_whole_or_absent(repo: &Repo) {
    let reply = repo.json(&["explain", "hub", "--limit", "500"]);
    let asks_for_build = reply["next_step"].as_str().is_some_and(|step| step.contains("graphify_build"));
    assert!(asks_for_build || reply["callers"].as_array().is_some_and(|callers| callers.len() == 100), "{reply}");
}

#[test]
fn a_killed_build_or_refresh_leaves_a_whole_graph_or_none() {
    let repo = wide_repo();
    for round in 0..24 {
        (0..20).for_each(|n| rewrite(&repo, n, round));
        let arguments = [&["build"][..], &["build", "--full"], &["explain", "hub"]][round % 3];
        let mut writer = repo.command(arguments).stdout(Stdio::null()).spawn().unwrap();
        sleep(Duration::from_millis(round as u64 * 4));
        writer.kill().unwrap();
        writer.wait().unwrap();
        assert_whole_or_absent(&repo);
    }
    repo.assert_a_build_repairs();
}

#[test]
fn builds_and_queries_can_race_while_files_change() {
    let repo = &wide_repo();
    std::thread::scope(|scope| {
        scope.spawn(|| (0..200).for_each(|step| rewrite(repo, step % 100, step)));
        for arguments in [&["build"][..], &["build", "--full"]] {
            scope.spawn(move || (0..3).for_each(|_| assert!(repo.run(arguments).status.success())));
        }
        for _ in 0..3 {
            scope.spawn(|| (0..5).for_each(|_| assert_whole_or_absent(repo)));
        }
    });
    repo.assert_a_build_repairs();
}

#[test]
fn nesting_fifty_thousand_deep_costs_only_its_own_file_in_every_language() {
    let nested = format!("{}1{}", "f(\n".repeat(50_000), ")\n".repeat(50_000));
    let repo = Repo::new(&[("fine.py", "def fine():\n    pass\n")]);
    for (extension, before, after) in [
        ("py", "x = ", ""),
        ("ts", "const x = ", ""),
        ("rs", "fn g() { ", "}"),
        ("go", "package p\nvar x = ", ""),
        ("java", "class A { int x = ", ";}"),
        ("c", "int g(void) { return ", ";}"),
        ("cpp", "int g() { return ", ";}"),
        ("cs", "class A { int x = ", ";}"),
        ("rb", "x = ", ""),
        ("php", "<?php $x = ", ";"),
        ("kt", "val x = ", ""),
        ("swift", "let x = ", ""),
        ("scala", "val x = ", ""),
        ("dart", "var x = ", ";"),
        ("lua", "local x = ", ""),
        ("R", "x <- ", ""),
    ] {
        repo.write(&format!("deep.{extension}"), &format!("{before}{nested}{after}\n"));
    }
    let built = repo.run(&["build"]);
    assert!(built.status.success(), "{built:?}");
    assert_eq!(repo.json(&["explain", "fine"])["at"], "fine.py:1-2");
    // C's scanner does not recurse, so it reads all of its file.
    assert_eq!(repo.json(&["build"])["skipped"].as_array().unwrap().len(), 15);
}

#[test]
fn a_broken_manifest_is_reported_and_costs_only_itself() {
    let repo = Repo::new(&[
        ("Cargo.toml", "[package\nname ="),
        ("src/lib.rs", "fn a() {}\nfn b() { a() }\n"),
        ("tsconfig.json", "{ \"compilerOptions\": "),
        ("c.ts", "export function c() {}\n"),
        ("d.ts", "import { c } from './c';\nfunction d() { c() }\n"),
    ]);
    assert_eq!(column(&repo.json(&["build"])["skipped"], "path"), ["Cargo.toml", "tsconfig.json"]);
    for (callee, caller) in [("a", "b"), ("c", "d")] {
        assert_eq!(column(&repo.json(&["explain", callee])["callers"], "symbol"), [caller]);
    }
}
