//! Which calls with an unknown target are offered as possible callers, and in what order.

use serde_json::Value;

use crate::repo::{Repo, column};

/// The possible callers of `name`, after checking that `graph.json` has no others.
fn possible(repo: &Repo, name: &str) -> Vec<String> {
    let reply = repo.json(&["explain", name]);
    let listed = reply.get("possible_callers").map_or(Vec::new(), |rows| column(rows, "symbol"));
    let graph: Value =
        serde_json::from_slice(&std::fs::read(repo.path().join("graphify-out/graph.json")).unwrap()).unwrap();
    let links = graph["links"].as_array().unwrap().iter();
    for link in links.filter(|link| link["target"] == reply["id"] && link["confidence"] == "AMBIGUOUS") {
        assert!(listed.iter().any(|caller| link["source"].as_str().unwrap().ends_with(caller)), "{link}");
    }
    listed.into_iter().map(str::to_owned).collect()
}

#[test]
fn a_call_with_the_wrong_number_of_arguments_is_dropped() {
    let python = "class Order:\n    def ship(self, to, fast=False): pass\n\
                  def none(x): x.ship()\ndef one(x): x.ship(1)\ndef three(x): x.ship(1, 2, 3)\ndef spread(x, a): x.ship(*a)\n";
    let script = "export class Cart { add(item, count) {} }\nfunction few(x) { x.add(1); }\nfunction many(x) { x.add(1, 2, 3); }\n";
    let repo = Repo::built(&[("a.py", python), ("a.js", script)]);
    assert_eq!(possible(&repo, "Order.ship"), ["one", "spread"]);
    assert_eq!(possible(&repo, "Cart.add"), ["few"]);
}

#[test]
fn a_call_that_cannot_see_the_definition_is_dropped() {
    let repo = Repo::built(&[
        ("a.ts", "export class A {\n  private wipe() {}\n  own(x: any) { x.wipe(); }\n}\n"),
        ("b.ts", "export function outside(x: any) { x.wipe(); }\n"),
    ]);
    assert_eq!(possible(&repo, "A.wipe"), ["A.own"]);
}

#[test]
fn a_call_in_an_unrelated_package_is_dropped() {
    let repo = Repo::built(&[
        ("core/package.json", r#"{"name": "core"}"#),
        ("core/index.js", "export class Job { run() {} }\nexport function version() {}\n"),
        ("app/package.json", r#"{"name": "app"}"#),
        ("app/index.js", "import { version } from '../core/index.js';\nversion();\n"),
        ("app/work.js", "export function dependant(job) { job.run(); }\n"),
        ("site/package.json", r#"{"name": "site"}"#),
        ("site/index.js", "export function stranger(job) { job.run(); }\n"),
    ]);
    assert_eq!(possible(&repo, "Job.run"), ["dependant"]);
}

#[test]
fn the_likeliest_come_first_and_a_library_s_values_are_counted() {
    let queries: String = (0..6).map(|n| format!("def query{n}(): orm.session.update()\n")).collect();
    let repo = Repo::built(&[
        ("a.py", &format!("import orm\n{queries}")),
        ("b.py", "def stranger(x): x.update()\n"),
        ("page.py", "class Page:\n    def update(self): pass\n"),
        ("z.py", "from page import Page\ndef familiar(x): x.update()\n"),
    ]);
    assert_eq!(possible(&repo, "Page.update"), ["familiar", "stranger", "query0", "query1"]);
    assert_eq!(repo.json(&["explain", "Page.update"])["omitted"][0]["count"], 4);
    assert_eq!(column(&repo.json(&["explain", "Page.update", "--limit", "8"])["possible_callers"], "symbol").len(), 8);
}
