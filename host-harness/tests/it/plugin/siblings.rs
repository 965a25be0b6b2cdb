//! Questions about all repos cover those that are on, and nothing of the others.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::{assert_says, column};
use crate::fixture::Fixture;

const REPOS: &[(&str, &str)] = &[
    ("app/.git/HEAD", ""),
    ("app/pyproject.toml", "[project]\nname = \"app\"\ndependencies = [\"ledger\"]\n"),
    ("app/main.py", "from ledger import post\n\n\ndef pay():\n    post(1)\n"),
    ("lib/.git/HEAD", ""),
    ("lib/pyproject.toml", "[project]\nname = \"ledger\"\n"),
    ("lib/ledger.py", "def post(row):\n    pass\n"),
    ("vault/.git/HEAD", ""),
    ("vault/pyproject.toml", "[project]\nname = \"vault\"\ndependencies = [\"ledger\"]\n"),
    ("vault/hoard.py", "import ledger\n\n\ndef hoard():\n    ledger.post('post')\n"),
];

impl Fixture {
    /// Calls a tool until no build stands in its way.
    fn settled(&self, tool: &str, arguments: &Value) -> Value {
        let mut answers = (0..600).map(|_| self.call(tool, arguments.clone()).value);
        answers.find(|answer| answer["building"] != true).expect("the build never ended")
    }

    fn callers_of_post(&self) -> Value {
        column(&self.settled("graphify_explain", &json!({"label": "post", "all": true}))["callers"], "site")
    }

    /// The answers of every tool, about all repos and about the library, as one text.
    fn every_answer(&self) -> String {
        let calls = [
            ("graphify_build", json!({})),
            ("graphify_build", json!({"check": true})),
            ("graphify_explain", json!({"label": "post", "source": true})),
            ("graphify_explain", json!({"label": "hoar"})),
            ("graphify_path", json!({"source": "pay", "target": "post"})),
            ("graphify_impact", json!({"symbols": ["post"]})),
            ("graphify_impact", json!({})),
            ("graphify_find", json!({"query": "who posts to the ledger?"})),
            ("graphify_find", json!({"query": "post|def", "mode": "regex"})),
            ("graphify_map", json!({})),
            ("graphify_map", json!({"show": "unused"})),
        ];
        let mut text = String::new();
        for (tool, arguments) in calls.into_iter().rev() {
            for (key, value) in [("all", json!(true)), ("repo", json!("lib"))] {
                let mut arguments = arguments.clone();
                arguments[key] = value;
                text += &self.settled(tool, &arguments).to_string();
            }
        }
        text
    }
}

fn with_on(repos: &[&str]) -> Fixture {
    let fixture = Fixture::new(REPOS);
    repos.iter().for_each(|repo| fixture.enable(repo));
    fixture
}

#[test]
fn a_repo_that_is_off_is_neither_read_nor_named_though_it_was_on() {
    let fixture = with_on(&["app", "lib", "vault"]);
    assert_eq!(fixture.settled("graphify_build", &json!({"all": true}))["files"], 3);
    assert_eq!(fixture.callers_of_post(), json!(["app/main.py:5", "vault/hoard.py:5"]));
    assert!(fixture.every_answer().contains("hoard"));

    fixture.switch("repo", "vault", false);
    fs::remove_dir_all(fixture.path("vault/graphify-out")).unwrap();
    symlink("../vault", fixture.path("app/node_modules")).unwrap();
    let answers = fixture.every_answer();
    assert!(answers.contains("app/main.py") && !answers.contains("vault") && !answers.contains("hoard"), "{answers}");
    assert!(!fixture.path("vault/graphify-out").exists());
    assert_eq!(fixture.callers_of_post(), json!(["app/main.py:5"]));
}

#[test]
fn all_is_refused_with_nothing_on_and_is_the_default_in_a_folder_of_repos() {
    let fixture = Fixture::new(REPOS);
    assert_eq!(fixture.call("graphify_build", json!({"all": true})).value["enabled"], false);
    assert_eq!(fixture.execs(), 0);

    ["app", "lib"].iter().for_each(|repo| fixture.enable(repo));
    assert_eq!(fixture.settled("graphify_build", &json!({}))["files"], 2);
    assert_eq!(fixture.explain("post")["callers"][0]["code"], "post(1)");
    assert_eq!(fixture.call("graphify_explain", json!({"label": "post", "all": false})).value["enabled"], false);
    assert_says(&fixture.call("graphify_map", json!({"all": 3})).value["error"], "`all`");

    fixture.write("app/refund.py", "import ledger\nledger.post(2)\n");
    assert_eq!(fixture.callers_of_post(), json!(["app/refund.py:2", "app/main.py:5"]));
}

#[test]
fn a_library_is_not_called_unused_while_a_sibling_that_requires_it_is_uncounted() {
    let fixture = with_on(&["app", "lib"]);
    fixture.build("lib");
    let explain = || fixture.call("graphify_explain", json!({"label": "post", "repo": "lib"})).value;
    assert_eq!(explain()["usage"], "possibly_used");
    assert_says(&explain()["notices"][0], "app");

    assert_eq!(fixture.callers_of_post(), json!(["app/main.py:5"]));
    assert_eq!((&explain()["usage"], &explain()["siblings"][0]["repo"]), (&json!("used"), &json!("app")));
}
