//! The note on edits, `check` and `forget`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::repo::{Repo, SHOP};

impl Repo {
    fn edit(&self, path: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path().join(path)).unwrap();
        assert!(text.contains(old));
        self.write(path, &text.replace(old, new));
    }

    /// The notices of the next answer.
    fn news(&self) -> Value {
        self.json(&["explain", "alone"])["notices"].take()
    }

    fn out_files(&self) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(self.path().join("graphify-out")).unwrap().map(Result::unwrap);
        entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
    }
}

fn note(clauses: &str) -> Value {
    json!([format!("Since the last answer: {clauses}. graphify_impact follows edits further.")])
}

#[test]
fn an_answer_says_once_what_an_edit_affects() {
    let repo = Repo::built(SHOP);
    repo.edit("shop/orders.py", "store.save(order)", "store.save([order])");
    assert_eq!(
        repo.news(),
        note("`checkout` changed (shop/orders.py:4-8), used by `handle_request` and `retry_order`")
    );
    assert_eq!(repo.news(), Value::Null);

    repo.edit("shop/store.py", "write_bytes(order)", "write_bytes([order])");
    assert_eq!(repo.news(), note("`DiskStore.save` changed (shop/store.py:8-9), used by `checkout`"));
}

#[test]
fn moved_lines_new_definitions_and_line_ends_are_not_edits() {
    let repo = Repo::built(SHOP);
    repo.edit("shop/store.py", "class Store:", "def first():\n    pass\n\n\nclass Store:");
    repo.edit("shop/orders.py", "\n", "\r\n");
    assert_eq!(repo.news(), Value::Null);
}

#[test]
fn a_removed_definition_is_named_with_the_users_that_it_leaves() {
    let repo = Repo::built(SHOP);
    repo.edit("shop/store.py", "def write_bytes", "def write_all");
    assert_eq!(repo.news(), note("`write_bytes` is gone (shop/store.py), was used by `DiskStore.save`"));

    repo.edit("shop/orders.py", "def validate(order):\n    pass\n", "from shop.store import validate\n");
    assert_eq!(repo.news(), note("`validate` is gone (shop/orders.py)"));
}

#[test]
fn check_lists_drift_and_writes_nothing() {
    let repo = Repo::new(SHOP);
    assert_eq!(repo.run(&["check"]).status.code(), Some(3));
    assert!(!repo.path().join("graphify-out").exists());
    repo.run(&["build"]);
    repo.edit("island.py", "pass", "pass");
    assert_eq!(repo.run(&["check"]).status.code(), Some(0));

    repo.write("new.py", "def new():\n    pass\n");
    repo.edit("island.py", "pass", "return");
    fs::remove_file(repo.path().join("shop/web.py")).unwrap();
    let before = repo.out_files();
    let check = repo.json(&["check"]);
    assert_eq!(
        json!([check["drift"], check["added"], check["changed"], check["removed"], check["commits_behind"]]),
        json!([true, ["new.py"], ["island.py"], ["shop/web.py"], null])
    );
    assert_eq!(repo.run(&["check"]).status.code(), Some(1));
    assert!(repo.out_files() == before);

    repo.news();
    let check = repo.json(&["check"]);
    assert_eq!(json!([check["drift"], check["exports_behind"]]), json!([false, true]));
}

#[test]
fn exports_are_old_after_twenty_commits_or_seven_days_until_the_next_build() {
    let repo = Repo::new(SHOP);
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]);
        assert!(git.args(arguments.split(' ')).current_dir(repo.path()).status().unwrap().success());
    };
    let commit = || git("commit -q --allow-empty -m step");
    let age = || {
        let check = repo.json(&["check"]);
        json!([check["commits_behind"], check["exports_old"]])
    };
    git("init -q");
    commit();
    repo.run(&["build"]);
    (0..20).for_each(|_| commit());
    assert_eq!(age(), json!([20, false]));
    commit();
    assert_eq!(age(), json!([21, true]));
    repo.run(&["build"]);
    assert_eq!(age(), json!([0, false]));

    let export = File::open(repo.path().join("graphify-out/graph.json")).unwrap();
    export.set_modified(SystemTime::now() - Duration::from_secs(8 * 24 * 60 * 60)).unwrap();
    assert_eq!(age(), json!([0, true]));
    repo.run(&["build"]);
    assert_eq!(age(), json!([0, false]));
}

#[test]
fn forget_removes_only_our_own_files() {
    let repo = Repo::built(SHOP);
    repo.run(&["find", "keep an order"]);
    assert_eq!(repo.json(&["forget"])["forgotten"], true);
    assert_eq!(repo.json(&["forget"])["forgotten"], false);
    assert!(!repo.path().join("graphify-out").exists());

    repo.write("graphify-out/graph.json", "paid for");
    repo.run(&["build"]);
    repo.write("graphify-out/GRAPH_REPORT.md", "mine");
    assert_eq!(repo.json(&["forget"])["removed"], json!(["graphify-out/graph.db", "graphify-out/graph.json"]));
    let left = [(".gitignore", "*\n"), ("GRAPH_REPORT.md", "mine"), ("graph.json.backup-1", "paid for")];
    assert_eq!(repo.out_files(), left.map(|(name, text)| (name.into(), text.into())).into());
}
