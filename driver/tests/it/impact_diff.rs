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

    pub fn replace(&self, path: &str, old: &str, new: &str) {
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
pub fn check_broken(files: &[(&str, &str)], edits: &[(&str, &str, &str)], sites: &[&str]) {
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

#[test]
fn a_broken_caller_is_a_direct_dependant_and_its_tests_are_picked() {
    let test = "from shop import orders\ndef test_it():\n    orders.checkout(1, 2)\n";
    let outer = "from shop.web import retry_order\ndef job():\n    retry_order(1, 2)\ndef cron():\n    job()\n";
    let repo = Repo::committed(&[SHOP, &[("test_a.py", test), ("jobs.py", outer)]].concat());
    repo.replace("shop/orders.py", "def checkout", "def pay");
    let impact = repo.json(&["impact", "--depth", "2"]);
    assert_eq!(column(&impact["rings"][0]["dependants"], "symbol"), ["handle_request", "retry_order", "test_it"]);
    assert_eq!(column(&impact["rings"][1]["dependants"], "symbol"), ["job"]);
    assert_eq!(impact["beyond_depth"], 1);
    assert_eq!(column(&impact["tests"]["nearest"], "symbol"), ["test_it"]);
}

#[test]
fn a_callable_in_an_array_and_an_override_break_with_a_rename() {
    let controller = |name| format!("<?php\nclass {name} {{\n  function show() {{}}\n}}\n");
    let routes = "<?php\nRoute::get('/a', [Page::class, 'show']);\nRoute::get('/b', [Book::class, 'show']);\n";
    let files = [("Page.php", &*controller("Page")), ("Book.php", &controller("Book")), ("web.php", routes)];
    check_broken(&files, &[("Page.php", "show", "view")], &["web.php:2"]);
    let edit = ("shop/store.py", "def save", "def keep");
    check_broken(SHOP, &[edit], &["shop/orders.py:7", "shop/store.py:8"]);
}

#[test]
fn a_scope_and_an_accessor_break_where_they_go_by_shorter_names() {
    let post = "<?php\nclass Post extends Illuminate\\Database\\Eloquent\\Model {\n  function scopeMostRead($query) {}\n  function getFullTitleAttribute() {}\n}\n";
    let files = [("Post.php", post), ("show.php", "<?php\nPost::mostRead();\necho Post::first()->full_title;\n")];
    check_broken(&files, &[("Post.php", "MostRead", "Popular")], &["show.php:2"]);
    check_broken(&files, &[("Post.php", "FullTitle", "Heading")], &["show.php:3"]);
}

#[test]
fn no_broken_reference_is_no_proof_while_mentions_or_possible_calls_remain() {
    let story = "class Story:\n    def byline(self): pass\n    def spare(self): pass\nclass Other:\n    def byline(self): pass\n";
    let files =
        [("m.py", story), ("show.py", "def show(it):\n    it.byline()\n"), ("page.html", "\n{{ story.byline }}\n")];
    let repo = Repo::committed(&files);
    repo.replace("m.py", "spare", "extra");
    assert!(repo.text(&["impact"]).contains("Broken references: none found"));
    repo.replace("m.py", "byline", "credit");
    let impact = repo.json(&["impact"]);
    assert_eq!((&impact["broken"], &impact["may_be_broken"]), (&json!([]), &json!(true)));
    assert_eq!(column(&impact["possible"], "symbol"), ["show"]);
    assert!(!repo.text(&["impact"]).contains("none found"));
}

#[test]
fn a_cut_keeps_what_is_broken() {
    let callers =
        (0..19).map(|n| format!("def caller_{n:060}():\n    hub()\ndef outer_{n:060}():\n    caller_{n:060}()\n"));
    let repo = Repo::committed(&[("app.py", &format!("def hub(): pass\n{}", callers.collect::<String>()))]);
    repo.replace("app.py", "def hub", "def core");
    assert_eq!(column(&repo.json(&["impact"])["broken"], "site").len(), 19);
}

#[test]
fn untracked_large_and_binary_files_and_a_submodule_bump_are_changes() {
    let part = Repo::committed(&[("notes.txt", "one")]);
    let large = "x".repeat(11 << 20);
    let repo =
        Repo::committed(&[("main.py", ""), ("big.csv", &large), ("same.csv", &large), (".gitignore", "*.log\n")]);
    fs::write(repo.path().join("logo.bin"), [0x80]).unwrap();
    repo.in_git(&format!("-c protocol.file.allow=always submodule add -q {} part", part.path().display()));
    repo.commit_all();
    repo.in_git("-C part commit -q --allow-empty -m next");
    repo.write("big.csv", &format!("{large}y"));
    repo.write("same.csv", &large);
    repo.write("sql/002.sql", "DROP TABLE t;\n");
    repo.write("out.log", "");
    fs::write(repo.path().join("logo.bin"), [0x81]).unwrap();
    let impact = repo.json(&["impact"]);
    assert_eq!(impact["other_files"], json!(["big.csv", "logo.bin", "part", "sql/002.sql"]));
    assert!(impact["tests"]["notes"][0].as_str().unwrap().contains("whole suite"), "{impact}");
}

#[test]
fn a_shallow_clone_without_the_fork_point_is_refused() {
    let origin = Repo::committed(SHOP);
    origin.in_git("branch work");
    origin.in_git("commit -q --allow-empty -m theirs");
    origin.in_git("checkout -q work");
    origin.in_git("commit -q --allow-empty -m mine");
    let clone = Repo::new(&[]);
    clone.in_git(&format!("clone -q --depth=1 --no-single-branch file://{} .", origin.path().display()));
    clone.json(&["build"]);
    for base in ["origin/main", "HEAD~1"] {
        let message = clone.json(&["impact", "--base", base])["message"].to_string();
        assert!(message.contains("git fetch --unshallow"), "{message}");
    }
}

#[test]
fn a_possible_caller_of_a_broken_method_is_listed() {
    let store = "def write(): pass\nclass Orders:\n    def save(self):\n        write()\n";
    let repo = Repo::committed(&[("db.py", store), ("api.py", "def retry(store):\n    store.save()\n")]);
    repo.replace("db.py", "def write", "def put");
    assert_eq!(column(&repo.json(&["impact"])["possible"], "symbol"), ["retry"]);
}
