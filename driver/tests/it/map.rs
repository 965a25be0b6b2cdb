//! `map`.

use serde_json::{Value, json};

use crate::repo::{Repo, SHOP, column};

/// An engine that twelve modules use, beside a helper, a test base and a vendored class that are all used more.
fn workshop() -> Repo {
    let class = |name: &str| {
        let methods: String = (0..8).map(|n| format!("    def step{n}(self):\n        pass\n")).collect();
        format!("class {name}:\n{methods}")
    };
    let repo = Repo::new(&[("app/text.py", "def tidy(x):\n    return x\n")]);
    repo.write("app/engine.py", &class("Engine"));
    repo.write("vendor/lib.py", &class("Borrowed"));
    repo.write("tests/base.py", &class("Harness"));
    for n in 0..12 {
        let imports = "from app.engine import Engine\nfrom app.text import tidy\nfrom vendor.lib import Borrowed\n";
        let helpers: String = (0..5).map(|k| format!("def größe{n}_{k}():\n    tidy(Borrowed())\n")).collect();
        repo.write(&format!("app/jobs/job{n}.py"), &format!("{imports}def job{n}():\n    Engine()\n{helpers}"));
        repo.write(&format!("tests/test_{n}.py"), "from tests.base import Harness\ndef test_it():\n    Harness()\n");
    }
    assert!(repo.run(&["build"]).status.success());
    repo
}

fn symbols(map: &Value) -> Vec<&str> {
    let rest = map["rest"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
    column(&map["top"], "symbol").into_iter().chain(column(&map["next"], "symbol")).chain(rest).collect()
}

#[test]
fn the_central_type_leads_and_tests_and_vendored_code_stay_out() {
    let map = workshop().json(&["map"]);
    assert_eq!(
        map["top"][0],
        json!({"symbol": "Engine", "at": "app/engine.py:1-17", "kind": "class", "references": 24})
    );
    let shown = symbols(&map);
    assert!(!shown.iter().any(|name| ["Harness", "Borrowed", "test_it"].iter().any(|out| name.starts_with(out))));
    assert_eq!(column(&map["top"], "at").len(), shown.len().div_ceil(10));
    assert_eq!(column(&map["next"], "file").len(), shown.len().div_ceil(5));
    assert_eq!(map["folders"][0], json!({"path": "app", "files": 14}));
}

#[test]
fn every_form_fits_its_budget_and_accounts_for_the_rest() {
    let repo = workshop();
    for form in [&[][..], &["--sort", "size"], &["app/engine.py"], &["--focus", "tidy", "--focus", "qqqq"]] {
        for budget in [80, 150, 400] {
            let tokens = budget.to_string();
            let arguments = [&["map", "--budget", &tokens], form].concat();
            assert!(repo.text(&arguments).len() <= budget * 4, "{arguments:?}");
            assert!(repo.text(&[&arguments[..], &["--json"]].concat()).len() <= budget * 4, "{arguments:?}");
        }
    }
    let map = repo.json(&["map", "--budget", "200"]);
    assert!(map.to_string().len() > 600, "{map}");
    assert_eq!(map["omitted"][0]["count"], map["definitions"].as_u64().unwrap() - symbols(&map).len() as u64);
}

#[test]
fn a_directory_narrows_the_map_even_to_tests_or_vendored_code() {
    let repo = workshop();
    for (path, first) in [("vendor", "Borrowed"), ("./tests/", "Harness")] {
        assert_eq!(symbols(&repo.json(&["map", path]))[0], first);
    }
    for path in ["app/jobs", "jobs"] {
        let map = repo.json(&["map", path]);
        assert_eq!(map["files"], 12);
        assert!(!symbols(&map).contains(&"Engine"));
    }
    for path in ["app/job", "../app", "nowhere"] {
        assert_eq!(repo.run(&["map", path]).status.code(), Some(1), "{path}");
    }
}

#[test]
fn focus_lifts_exact_names_then_their_neighbours() {
    let repo = workshop();
    let map = repo.json(&["map", "--focus", "job1"]);
    assert_eq!(symbols(&map)[..2], ["job1", "Engine"]);
    assert_eq!((&map["top"][0]["why"], &map["top"][1]["why"]), (&json!("focus"), &json!("neighbor")));
    assert!(map["top"][2].get("why").is_none() && map.get("notices").is_none());

    let partial = repo.json(&["map", "--focus", "tid"]);
    assert_eq!(symbols(&partial)[0], "tidy");
    assert!(partial["notices"][0].as_str().unwrap().contains("partial"));

    let missed = repo.json(&["map", "--focus", "qqqq"]);
    assert_eq!(symbols(&missed)[0], "Engine");
    assert!(missed["notices"][0].as_str().unwrap().contains("Nothing in the graph matches `qqqq`"));
}

#[test]
fn a_file_gives_a_nested_outline_in_source_order() {
    let map = Repo::built(SHOP).json(&["map", "store.py"]);
    assert_eq!(column(&map["outline"], "symbol"), ["Store", "DiskStore", "write_bytes", "validate"]);
    assert_eq!(
        map["outline"][1]["members"],
        json!([{"symbol": "DiskStore.save", "at": "shop/store.py:8-9", "signature": "def save(self, order)"}])
    );
    assert!(map.get("omitted").is_none());
}

#[test]
fn an_outline_gives_up_signatures_before_definitions() {
    let map = workshop().json(&["map", "app/engine.py", "--budget", "190"]);
    assert_eq!(column(&map["outline"][0]["members"], "at").len(), 8);
    assert_eq!(column(&map["omitted"], "list"), ["signatures"]);
}

#[test]
fn size_lists_the_longest_first() {
    let map = Repo::built(SHOP).json(&["map", "--sort", "size"]);
    assert_eq!(map["largest"][0], json!({"symbol": "checkout", "at": "shop/orders.py:4-8", "lines": 5}));
    assert_eq!(map["largest"][1]["symbol"], "Store");
}
