//! Which files are indexed, and what is said about the others.

use std::os::unix::fs::symlink;
use std::process::Command;

use crate::repo::{GREET, MAIN, Repo, node};

const CODE: &str = "def f():\n    pass\n";

#[test]
fn ignore_rules_mean_what_they_mean_to_git() {
    let repo = Repo::built(&[
        (".gitignore", "\u{feff}/scratch.py\r\n*_draft.py\r\n!final_draft.py\r\nattic/\r\n!attic/kept.py\r\n"),
        (".git/info/exclude", "mine.py\n"),
        ("app/.gitignore", "/local.py\n"),
        ("app/deep/local.py", CODE),
        ("app/final_draft.py", CODE),
        ("app/first_draft.py", CODE),
        ("app/local.py", CODE),
        ("app/scratch.py", CODE),
        ("attic/kept.py", CODE),
        ("mine.py", CODE),
        ("scratch.py", CODE),
        ("web/local.py", CODE),
    ]);
    assert_eq!(repo.indexed(), ["app/deep/local.py", "app/final_draft.py", "app/scratch.py", "web/local.py"]);
    repo.assert_notes(&[]);
}

#[test]
fn graphifyignore_overrides_gitignore_and_applies_on_the_next_refresh() {
    let repo = Repo::built(&[(".gitignore", "made.py\n"), ("made.py", CODE), ("old.py", CODE)]);
    assert_eq!(repo.indexed(), ["old.py"]);
    repo.write(".graphifyignore", "old.py\n!made.py\n");
    repo.refresh();
    assert_eq!(repo.indexed(), ["made.py"]);
}

#[test]
fn folders_are_left_out_for_what_they_are_and_not_for_looking_like_output() {
    let repo = Repo::built(&[
        (".github/label.py", CODE),
        (".peckboard/worktrees/1/a.py", CODE),
        ("build/steps.py", CODE),
        ("env/lib/site.py", CODE),
        ("env/pyvenv.cfg", ""),
        ("graphify-out/a.py", CODE),
        ("node_modules/gyp/a.py", CODE),
    ]);
    assert_eq!(repo.indexed(), [".github/label.py", "build/steps.py"]);
    repo.assert_notes(&[("env/", "installed"), ("node_modules/", "installed")]);

    repo.write(".graphifyignore", "!node_modules/\n");
    repo.build();
    assert!(repo.indexed().contains(&"node_modules/gyp/a.py".to_owned()));
}

#[test]
fn a_submodule_is_entered_under_its_own_rules_and_other_repos_are_not() {
    let repo = Repo::built(&[
        (".gitignore", "outer.py\n"),
        (".gitmodules", "[submodule \"gears\"]\n\tpath = parts/gears\n"),
        ("parts/gears/.git", "gitdir: ../../.git/modules/gears\n"),
        ("parts/gears/.gitignore", "inner.py\n"),
        ("parts/gears/inner.py", CODE),
        ("parts/gears/outer.py", CODE),
        ("clone/.git/HEAD", ""),
        ("clone/a.py", CODE),
        ("worktree/.git", "gitdir: ../.git/worktrees/fix\n"),
        ("worktree/a.py", CODE),
    ]);
    assert_eq!(repo.indexed(), ["parts/gears/outer.py"]);
    repo.assert_notes(&[("clone/", "another git"), ("worktree/", "another git")]);
}

#[test]
fn links_are_reported_and_never_followed() {
    let outside = Repo::new(&[("secret.py", CODE), ("rules", "*.py\n")]);
    let repo = Repo::new(&[("lib/real.py", CODE)]);
    symlink("..", repo.path("lib/again")).unwrap();
    symlink("nowhere.py", repo.path("gone.py")).unwrap();
    symlink(outside.path("secret.py"), repo.path("out.py")).unwrap();
    symlink(outside.path("rules"), repo.path(".gitignore")).unwrap();
    repo.build();
    assert_eq!(repo.indexed(), ["lib/real.py"]);
    repo.assert_notes(&[(".gitignore", "link"), ("gone.py", "link"), ("lib/again", "link"), ("out.py", "link")]);
}

#[test]
fn a_file_that_is_not_source_costs_only_itself() {
    let repo = Repo::new(&[GREET, MAIN, ("empty.py", "")]);
    repo.write("binary.py", b"\x7fELF\0\0\0");
    repo.write("data.py", format!("BLOB = '{}'\n", "QUJD".repeat(5_000)));
    repo.write("huge.py", "#\n".repeat(6 << 20));
    repo.write("packed.py", "x=f(1);".repeat(5_000));
    assert!(Command::new("mkfifo").arg(repo.path("pipe.py")).status().unwrap().success());
    let summary = repo.build().summary;
    assert_eq!(repo.indexed(), ["data.py", "empty.py", "greet.py", "main.py"]);
    assert_eq!(repo.callers("greet"), ["main main.py:5"]);
    repo.assert_notes(&[
        ("binary.py", "binary"),
        ("huge.py", "10 MiB"),
        ("packed.py", "minified"),
        ("pipe.py", "regular"),
    ]);
    assert_eq!((summary.files, summary.skipped, summary.notes.len()), (4, 4, 4));
}

#[test]
fn a_name_that_is_not_utf8_is_reported() {
    use std::os::unix::ffi::OsStrExt;
    let repo = Repo::new(&[GREET]);
    // Some file systems, such as APFS, refuse the name themselves.
    let written = std::fs::write(repo.index.root().join(std::ffi::OsStr::from_bytes(b"caf\xe9.py")), CODE);
    repo.build();
    repo.assert_notes(if written.is_ok() { &[("caf\u{fffd}.py", "UTF-8")] } else { &[] });
}

#[test]
fn line_ends_and_byte_order_marks_change_nothing() {
    let text = "def café():\n    \"\"\"One.\n    Two.\"\"\"\n\n\ndef twice():\n    café()\n";
    let clean = Repo::built(&[("menü.py", text)]);
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.into_bytes(), utf16, text.replace('\n', "\r").into_bytes()] {
        let repo = Repo::new(&[]);
        repo.write("menü.py", bytes);
        repo.build();
        assert_eq!(repo.exports(), clean.exports());
        assert_eq!(repo.graph().source("menü.py").unwrap(), text);
    }
}

#[test]
fn a_partly_read_file_keeps_its_other_definitions_and_is_reported() {
    let repo = Repo::new(&[("editing.py", "def before():\n    pass\n\n\ndef broken(x):\n    return x +* 2 ?\n")]);
    repo.write("latin.py", b"def prix():\n    return '\xe9lev\xe9'\n");
    assert_eq!(repo.build().summary.partly_read, 2);
    repo.assert_notes(&[("editing.py", "line 6"), ("latin.py", "UTF-8")]);
    assert_eq!([node(&repo.graph(), "before").line, node(&repo.graph(), "prix").line], [1, 1]);
}
