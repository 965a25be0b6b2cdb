//! `graph.json` and `GRAPH_REPORT.md`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::repo::{GREET, MAIN, Repo};

fn rows<'a>(graph: &'a Value, list: &str) -> impl Iterator<Item = &'a Value> {
    graph[list].as_array().unwrap().iter()
}

#[test]
fn the_export_has_the_node_link_fields_and_one_link_for_repeated_calls() {
    let repo = Repo::new(&[("a.py", "def f():\n    \"\"\"Does it.\"\"\"\n\n\ndef g():\n    f()\n    f()\n")]);
    let summary = repo.build().summary;
    let graph = repo.json();
    assert_eq!((&graph["directed"], &graph["graph"]["generator"]), (&json!(true), &json!("graphify-driver")));
    let node = json!({
        "id": "a.py::f", "label": "f()", "norm_label": "f()", "name": "f", "kind": "function", "file_type": "code",
        "source_file": "a.py", "source_location": "L1", "start_line": 1, "end_line": 2, "doc": "Does it.", "community": 0,
    });
    assert_eq!(graph["nodes"][1], node);
    let call = json!({
        "source": "a.py::g", "target": "a.py::f", "relation": "calls", "confidence": "EXTRACTED",
        "confidence_score": 1.0, "source_file": "a.py", "source_location": "L6",
    });
    assert_eq!(rows(&graph, "links").filter(|link| link["relation"] == "calls").collect::<Vec<_>>(), [&call]);
    assert_eq!(summary.nodes, rows(&graph, "nodes").count() as u64);
    assert_eq!(summary.links.total(), rows(&graph, "links").count() as u64);
}

#[test]
fn similar_paths_and_names_get_distinct_ids() {
    let code = "def probe():\n    pass\n";
    let paths =
        ["net/link_up.py", "net_link/up.py", "net-link/up.py", "a:b.py", "a%3Ab.py", "x.py", "x.py::probe/y.py"];
    let graph = Repo::built(&paths.map(|path| (path, code))).json();
    let ids: BTreeSet<_> = rows(&graph, "nodes").map(|node| node["id"].as_str().unwrap()).collect();
    assert_eq!(ids.len(), paths.len() * 2);
}

#[test]
fn an_unknown_call_is_exported_only_with_few_candidates() {
    for (classes, links) in [(3, 3), (4, 0)] {
        let text: String = (0..classes).map(|n| format!("class C{n}:\n    def run(self):\n        pass\n")).collect();
        let repo = Repo::new(&[("jobs.py", &text), ("use.py", "def use(job):\n    job.run()\n")]);
        assert_eq!(repo.build().summary.links.ambiguous, links);
        assert_eq!(rows(&repo.json(), "links").filter(|link| link["confidence"] == "AMBIGUOUS").count() as u64, links);
    }
}

#[test]
fn another_tools_exports_are_kept_and_no_backup_is_overwritten() {
    let repo =
        Repo::new(&[GREET, ("graphify-out/GRAPH_REPORT.md", "# Theirs"), ("graphify-out/.gitignore", "cache/\n")]);
    for (text, notices) in [("first", 2), ("second", 1)] {
        repo.write("graphify-out/graph.json", text);
        assert_eq!(repo.build().notices.len(), notices);
    }
    repo.write(MAIN.0, MAIN.1);
    assert!(repo.build().notices.is_empty());
    let kept = ["graph.json.backup-1", "graph.json.backup-2", "GRAPH_REPORT.md.backup-1", ".gitignore"];
    assert_eq!(
        kept.map(|name| repo.read(&format!("graphify-out/{name}"))),
        ["first", "second", "# Theirs", "cache/\n"]
    );
}

#[test]
fn a_deleted_export_is_written_again() {
    let repo = Repo::built(&[GREET, MAIN]);
    let exports = repo.exports();
    repo.remove("graphify-out/graph.json");
    repo.build();
    assert_eq!(repo.exports(), exports);
}

#[test]
fn the_export_follows_the_commit_and_git_status_stays_clean() {
    let repo = Repo::new(&[GREET]);
    repo.git(&["init"]);
    assert_eq!(repo.build().summary.commit, None);
    repo.git(&["add", "greet.py"]);
    repo.git(&["commit", "--message=first"]);
    repo.build();
    assert_eq!(repo.json()["built_at_commit"], repo.git(&["rev-parse", "HEAD"]));
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn the_report_names_hubs_and_skipped_files_and_keeps_their_text_as_text() {
    let [_, report] = Repo::built(&[GREET, MAIN, ("`<b>\n# x.py", "\0")]).exports();
    assert!(report.contains("\n- `greet` at `greet.py:1-2`: 3 links\n"), "{report}");
    assert!(report.contains("\n- `` `<b>\u{fffd}# x.py ``: binary"), "{report}");
}
