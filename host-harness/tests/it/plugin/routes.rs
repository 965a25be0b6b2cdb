//! The manifest, the page and the six routes behind it.

use std::os::unix::fs::symlink;

use graphify_host::Request;
use serde_json::{Value, json};

use super::{APP, assert_has_fields, assert_says, built, column};
use crate::fixture::Fixture;

#[test]
fn three_menus_open_one_page_under_a_strict_policy() {
    let fixture = Fixture::new(APP);
    let manifest = fixture.host.manifest();
    let defaults: Value = manifest.settings.iter().map(|setting| (&setting.key, setting.default.clone())).collect();
    for (key, default) in
        [("prompt_mode", json!("when_graph_exists")), ("path_image", json!(true)), ("build_timeout_secs", json!(600))]
    {
        assert_eq!(defaults[key], default);
    }
    for menu in [&manifest.project_items, &manifest.session_items, &manifest.folder_items] {
        let items: Vec<_> = menu.iter().map(|item| (&*item.label, &*item.path)).collect();
        assert_eq!(items, [("Graphify", "/plugin-api/v1/graphify")]);
    }
    let page = fixture.host.request(&Request::new("GET", "/plugin-api/v1/graphify?theme=dark"));
    assert_eq!((page.status, &*page.headers["content-type"]), (200, "text/html; charset=utf-8"));
    assert!(page.headers["content-security-policy"].starts_with("default-src 'none';"));
    assert!(page.body.contains("plugin-ui-fetch"));
}

#[test]
fn repos_are_found_while_switched_off_and_nothing_is_written() {
    let repos = [
        "b",
        "a/x",
        "a/x/nested",
        "build",
        ".hidden/r",
        "node_modules/r",
        "1/2/3/4/5/6/7/8",
        "1/2/3/4/5/6/7/z/9",
        "odd ",
    ];
    let fixture = Fixture::new(&[]);
    assert_eq!(column(&fixture.get("repos").1["repos"], "name"), json!(["folder"]));
    for repo in repos {
        fixture.write(&format!("{repo}/.git/HEAD"), "");
    }
    fixture.write("worktree/.git", "gitdir: elsewhere");
    symlink(fixture.path("b"), fixture.path("link")).unwrap();

    let list = fixture.get("repos").1;
    assert_eq!(
        column(&list["repos"], "path"),
        json!(["1/2/3/4/5/6/7/8", "a/x", "a/x/nested", "b", "build", "odd ", "worktree"])
    );
    let row = &list["repos"][1];
    assert_has_fields(row, "enabled has_graph edges communities confidence god_nodes");
    assert_eq!((&row["name"], &row["nodes"], &row["built_at"]), (&json!("x"), &json!(0), &Value::Null));
    assert_says(&list["repos"][5]["last_error"], "rename");
    assert!(!fixture.path("b/graphify-out").exists());

    fixture.enable(".hidden/r");
    assert_eq!(fixture.get("repos").1["repos"][0]["path"], ".hidden/r", "a repo that is on is listed");
    assert_eq!(column(&fixture.get("repos?search=false").1["repos"], "path"), json!([".hidden/r"]));
}

#[test]
fn the_list_stops_at_two_hundred_repos_and_says_so() {
    let fixture = Fixture::new(&[]);
    (0..200).for_each(|number| fixture.write(&format!("r{number:03}/.git/HEAD"), ""));
    assert_eq!(fixture.get("repos").1["truncated"], false);
    fixture.write("z/.git/HEAD", "");
    let list = fixture.get("repos").1;
    assert_eq!((list["repos"].as_array().unwrap().len(), &list["truncated"]), (200, &json!(true)));
}

#[test]
fn the_page_builds_and_reads_a_graph() {
    let fixture = Fixture::new(&[("my repo/app.py", APP[0].1), ("my repo/config.py", APP[1].1)]);
    fixture.enable("my repo");
    assert_says(&fixture.get("graph?repo=my+repo").1["next_step"], "graphify_build");
    let mut answers = (0..600).map(|_| fixture.post("build", json!({"repo": "my repo"})).1);
    let summary = answers.find(|answer| answer["building"] != true).unwrap();

    let row = fixture.row("my repo");
    let (status, graph) = fixture.get("graph?theme=dark&repo=my%20repo");
    assert_eq!((status, &graph["repo"], &graph["truncated"]), (200, &json!("my repo"), &json!(false)));
    for figure in ["nodes", "edges", "communities", "confidence"] {
        assert_eq!((&row[figure], &graph["stats"][figure]), (&summary[figure], &summary[figure]));
    }
    assert_eq!(row["god_nodes"], summary["god_nodes"]);
    assert!(row["built_at"].is_u64());
    assert_has_fields(&graph["nodes"][0], "id label community source_file source_location degree");
    let call =
        json!({"source": "app.py::main", "target": "config.py::load", "relation": "calls", "confidence": "EXTRACTED"});
    assert!(graph["edges"].as_array().unwrap().contains(&call), "{graph}");
}

#[test]
fn a_graph_too_large_for_one_reply_is_cut_to_fit() {
    let name = "long_".repeat(200);
    let source: String = (0..700).map(|number| format!("def {name}{number}():\n    pass\n")).collect();
    let graph = built(&[("big.py", &(source + &"x = 1\n".repeat(5000)))]).get("graph").1;
    let (shown, edges) = (graph["nodes"].as_array().unwrap().len(), graph["edges"].as_array().unwrap().len());
    assert!((100..700).contains(&shown) && edges == shown - 1, "{shown} nodes, {edges} edges");
    assert_eq!(graph["truncated"], true);
    assert!(graph["stats"]["nodes"].as_u64() > Some(700));
}

#[test]
fn without_a_folder_nothing_is_listed_built_or_switched() {
    let fixture = Fixture::new(APP);
    let send = |method, route: &str| fixture.send(Request::new(method, &format!("/api/plugin-ui/graphify/{route}")));
    assert_eq!(send("POST", "build").1["enabled"], false);
    assert_eq!(send("GET", "graph").1["enabled"], false);
    assert_eq!(send("POST", "enable").0, 400);
    assert_eq!(fixture.execs(), 0);
    let (status, list) = (send("GET", "status").1, send("GET", "repos").1);
    assert_has_fields(&status, "graphify_installed version folder_enabled");
    assert_eq!(
        (&status["folder_known"], &list["folder_known"], &list["repos"]),
        (&json!(false), &json!(false), &json!([]))
    );
}

#[test]
fn a_bad_body_is_a_400_and_changes_nothing() {
    let fixture = Fixture::new(APP);
    for body in ["{", "[]", "true", r#"{"scope": "all", "enabled": true}"#, r#"{"scope": "repo", "repo": 1}"#] {
        let (status, reply) = fixture.send(Request::from_page(&fixture.folder, "POST", "enable").body(body));
        assert!(status == 400 && reply["error"].is_string(), "{body} gave {status} {reply}");
    }
    assert!(fixture.host.records("folders").unwrap().is_empty() && fixture.host.records("repos").unwrap().is_empty());
}
