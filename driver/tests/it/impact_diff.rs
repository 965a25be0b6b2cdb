//! `impact` for a diff: what changed, and what that broke.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::repo::{Repo, SHOP, column};

impl Repo {
    pub fn committed(files: &[(&str, &str)]) -> Self {
        let repo = Self::built(files);
        repo.in_git("init -q -b main");
        repo.commit_all();
        repo
    }

    pub fn in_git(&self, arguments: &str) {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=t", "-c", "user.email=t@example.com"]).args(arguments.split(' '));
        let output = git.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(self.path()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    fn commit_all(&self) {
        self.in_git("add -A");
        self.in_git("commit -q -m change");
    }

    fn replace(&self, path: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path().join(path)).unwrap();
        assert!(text.contains(old), "{path} has no {old}");
        self.write(path, &text.replacen(old, new, 1));
    }
}

fn changes(impact: &Value) -> Vec<String> {
    let rows = column(&impact["changed"], "change").into_iter().zip(column(&impact["changed"], "symbol"));
    rows.map(|(change, symbol)| format!("{change} {symbol}")).collect()
}

/// Commits `files`, makes each replacement, and expects broken references at just these sites.
#[track_caller]
fn check_broken(files: &[(&str, &str)], edits: &[(&str, &str, &str)], sites: &[&str]) {
    let repo = Repo::committed(files);
    edits.iter().for_each(|(path, old, new)| repo.replace(path, old, new));
    let impact = repo.json(&["impact"]);
    assert_eq!(column(&impact["broken"], "site"), sites, "{impact}");
}

#[test]
fn staged_unstaged_untracked_and_deleted_changes_map_to_innermost_definitions() {
    let repo = Repo::committed(&[SHOP, &[("notes.txt", "old")]].concat());
    assert_eq!(repo.json(&["impact"])["changed"], json!([]));
    repo.replace("shop/store.py", "write_bytes(order)", "write_bytes([order])");
    repo.in_git("add -A");
    repo.replace("shop/orders.py", "    validate(order)\n", "");
    repo.replace("shop/orders.py", "from shop", "import os\nfrom shop");
    repo.write("né w.py", "def fresh():\n    pass\n");
    repo.write("notes.txt", "new");
    fs::remove_file(repo.path().join("island.py")).unwrap();
    let impact = repo.json(&["impact"]);
    assert_eq!(
        changes(&impact),
        ["removed island.py", "modified checkout", "modified DiskStore.save", "added né w.py"]
    );
    assert_eq!((&impact["broken"], &impact["other_files"]), (&json!([]), &json!(["notes.txt"])));
    assert_eq!(column(&impact["rings"][0]["dependants"], "symbol"), ["handle_request", "retry_order"]);
}

#[test]
fn a_rename_breaks_the_imports_and_calls_that_were_left_behind() {
    let repo = Repo::committed(SHOP);
    repo.replace("shop/orders.py", "def checkout", "def pay");
    let impact = repo.json(&["impact"]);
    let renamed = json!({"symbol": "pay", "at": "shop/orders.py:4-8", "change": "renamed", "was": "checkout"});
    assert_eq!(impact["changed"], json!([renamed]));
    assert_eq!(column(&impact["broken"], "site"), ["shop/web.py:1", "shop/web.py:5", "shop/web.py:9"]);
    assert!(repo.text(&["impact"]).contains("handle_request still names checkout\n      shop/web.py:5: checkout("));

    repo.replace("shop/web.py", "import checkout", "import pay\n");
    repo.replace("shop/web.py", "checkout(", "pay(");
    assert_eq!(column(&repo.json(&["impact"])["broken"], "site"), ["shop/web.py:10"]);
}

#[test]
fn a_namesake_an_inherited_method_and_a_library_s_stand_in_are_not_broken() {
    check_broken(SHOP, &[("shop/store.py", "def validate(path)", "def check(path)")], &[]);
    check_broken(SHOP, &[("shop/orders.py", "def validate(order):\n    pass", "from lib import validate")], &[]);
    let classes = "class A:\n    def f(self): pass\nclass B(A):\n    def f(self): return 1\n    x = 1\nB().f()\n";
    check_broken(&[("a.py", classes)], &[("a.py", "    def f(self): return 1\n", "")], &[]);
    check_broken(
        &[("a.py", classes)],
        &[("a.py", "f(self): r", "g(self): r"), ("a.py", "f(self)", "g(self)")],
        &["a.py:6"],
    );
}

#[test]
fn a_lost_import_and_new_code_that_uses_an_old_name_are_broken() {
    check_broken(SHOP, &[("shop/web.py", "from shop.orders import checkout", "")], &["shop/web.py:5", "shop/web.py:9"]);
    let edits = [("island.py", "def alone", "def apart"), ("shop/web.py", "checkout(store, order)", "alone()")];
    check_broken(SHOP, &edits, &["shop/web.py:5"]);
}

#[test]
fn types_aliases_and_methods_break_in_other_languages() {
    let files = [
        ("a.ts", "export interface Shape {}\nexport function area() {}\n"),
        (
            "b.ts",
            "import { Shape } from './a';\nimport { area as size } from './a';\nclass Box implements Shape {}\nsize();\n",
        ),
    ];
    check_broken(&files, &[("a.ts", "Shape", "Form")], &["b.ts:1", "b.ts:3"]);
    check_broken(&files, &[("a.ts", "area", "extent")], &["b.ts:2", "b.ts:4"]);
    let files = [
        ("Cargo.toml", "[package]\nname = \"x\"\n"),
        ("src/lib.rs", "mod a;\nfn run(job: a::Job) {\n    job.start();\n    job.clone();\n}\n"),
        (
            "src/a.rs",
            "pub struct Job;\nimpl Job { pub fn start(&self) {} }\nimpl Clone for Job { fn clone(&self) -> Job { Job } }\n",
        ),
    ];
    check_broken(&files, &[("src/a.rs", "start", "begin")], &["src/lib.rs:3"]);
    let derived = [
        ("src/a.rs", "impl Clone for Job { fn clone(&self) -> Job { Job } }", ""),
        ("src/a.rs", "pub struct", "#[derive(Clone)]\npub struct"),
    ];
    check_broken(&files, &derived, &[]);
    check_broken(&files, &[("src/a.rs", "pub fn start(&self) {}", "")], &["src/lib.rs:3"]);
    let files = [
        ("go.mod", "module example.com/x\n"),
        ("a/a.go", "package a\nfunc Start() {}\n"),
        ("main.go", "package main\nimport \"example.com/x/a\"\nfunc main() { a.Start() }\n"),
    ];
    check_broken(&files, &[("a/a.go", "Start", "Begin")], &["main.go:3"]);
}

#[test]
fn a_removed_method_that_a_library_s_base_may_supply_is_only_possible() {
    let method = "    def get(self): pass\n";
    let repo = Repo::committed(&[("a.py", &format!("import lib\nclass A(lib.Base):\n{method}    x = 1\nA().get()\n"))]);
    repo.replace("a.py", method, "");
    let impact = repo.json(&["impact"]);
    assert_eq!((&impact["broken"], &impact["possible"][0]["line"]), (&json!([]), &json!(4)));
}

#[test]
fn a_moved_file_breaks_its_importers_until_they_follow() {
    let repo = Repo::committed(&[("tools.py", "def run():\n    pass\n"), ("app.py", "import tools\n")]);
    repo.in_git("mv tools.py kit.py");
    let impact = repo.json(&["impact"]);
    assert_eq!(changes(&impact), ["renamed kit.py"]);
    assert_eq!(column(&impact["broken"], "missing"), ["tools.py"]);
    repo.write("app.py", "import kit\n");
    assert_eq!(repo.json(&["impact"])["broken"], json!([]));
}

#[test]
fn base_leaves_out_what_the_other_branch_did_since() {
    let repo = Repo::committed(SHOP);
    repo.in_git("branch work");
    repo.replace("island.py", "pass", "return 1");
    repo.commit_all();
    repo.in_git("checkout -q work");
    repo.replace("shop/orders.py", "None", "1");
    repo.commit_all();
    assert_eq!(changes(&repo.json(&["impact", "--base", "main"])), ["modified archive"]);
    for base in ["--base=nowhere", "--base=--output=made", "--base=main..work"] {
        assert!(repo.json(&["impact", base])["message"].as_str().unwrap().contains("names no commit"), "{base}");
    }
}

#[test]
fn line_ends_are_no_change_and_no_helper_runs() {
    let repo = Repo::committed(SHOP);
    repo.write("helper", "touch ran\ncat\n");
    repo.write(".gitattributes", "* filter=x diff=x\n");
    let helpers =
        "[core]\nfsmonitor = sh helper\n[filter \"x\"]\nclean = sh helper\n[diff \"x\"]\ntextconv = sh helper\n[core]";
    repo.replace(".git/config", "[core]", helpers);
    SHOP.iter().for_each(|(path, text)| repo.write(path, &text.replace('\n', "\r\n")));
    repo.replace("shop/orders.py", "None", "1");
    assert_eq!(changes(&repo.json(&["impact"])), ["modified archive"]);
    assert!(!repo.path().join("ran").exists());
}

#[test]
fn a_subfolder_a_worktree_and_a_submodule_have_their_own_diffs() {
    let repo = Repo::committed(SHOP);
    let changes_in = |folder| {
        repo.json(&["build", "--repo", folder]);
        changes(&repo.json(&["impact", "--repo", folder]))
    };
    repo.in_git("worktree add -q linked");
    repo.replace("island.py", "pass", "return 1");
    repo.replace("shop/orders.py", "None", "1");
    repo.replace("linked/shop/store.py", "raise", "return");
    assert_eq!(changes_in("shop"), ["modified archive"]);
    assert_eq!(changes_in("linked"), ["modified Store.save"]);

    let outer = Repo::committed(&[("main.py", "")]);
    outer.in_git(&format!("-c protocol.file.allow=always submodule add -q {} part", repo.path().display()));
    outer.commit_all();
    outer.replace("part/island.py", "pass", "return 2");
    assert_eq!(changes(&outer.json(&["impact"])), ["modified alone"]);
}

#[test]
fn a_repo_without_a_history_of_its_own_says_so() {
    let repo = Repo::built(&[("app.py", "def main():\n    pass\n")]);
    let message = || repo.json(&["impact"])["message"].to_string();
    assert!(message().contains("not in git"));
    let other = Repo::committed(SHOP);
    repo.write(".git", &format!("gitdir: {}/.git\n", other.path().display()));
    assert!(message().contains("does not list it as a worktree"));
    fs::remove_file(repo.path().join(".git")).unwrap();
    repo.in_git("init -q");
    assert_eq!(changes(&repo.json(&["impact"])), ["added app.py"]);
}
