//! The build summary.

use serde_json::json;

use crate::repo::{Repo, SHOP, column};

#[test]
fn a_configuration_file_is_not_counted_among_the_files() {
    let repo = Repo::new(&[("package.json", "{}"), ("a.js", "function a() {}")]);
    let summary = repo.json(&["build"]);
    assert_eq!([&summary["files"], &summary["files_parsed"]], [1, 1]);
}

#[test]
fn the_summary_agrees_with_the_export() {
    let repo = Repo::new(SHOP);
    let summary = repo.json(&["build"]);
    let export = std::fs::read(repo.path().join(summary["graph"].as_str().unwrap())).unwrap();
    let export: serde_json::Value = serde_json::from_slice(&export).unwrap();
    assert_eq!(summary["repo"], ".");
    assert_eq!(summary["nodes"], export["nodes"].as_array().unwrap().len());
    assert_eq!(summary["edges"], export["links"].as_array().unwrap().len());
    for confidence in ["EXTRACTED", "INFERRED", "AMBIGUOUS"] {
        let exported = column(&export["links"], "confidence").iter().filter(|found| **found == confidence).count();
        assert_eq!(summary["confidence"][confidence], exported, "{confidence}");
    }
    assert!(column(&summary["god_nodes"], "label").contains(&"checkout()"));
    assert!(repo.path().join(summary["report"].as_str().unwrap()).is_file());
}

#[test]
fn a_second_build_parses_only_what_changed_unless_it_is_full() {
    let repo = Repo::new(SHOP);
    let build = |arguments: &[&str]| {
        let summary = repo.json(arguments);
        json!([summary["files_parsed"], summary["full_rebuild"]])
    };
    assert_eq!(build(&["build"]), json!([5, true]));
    repo.write("island.py", "def lonely():\n    pass\n");
    assert_eq!(build(&["build"]), json!([1, false]));
    assert_eq!(build(&["build", "--full"]), json!([5, true]));
}

#[test]
fn a_broken_file_is_named_with_its_reason() {
    let repo = Repo::new(&[("good.py", "def fine():\n    pass\n"), ("bad.py", "def broken(:\n    )))\n")]);
    let summary = repo.json(&["build"]);
    assert_eq!(column(&summary["skipped"], "path"), ["bad.py"]);
    assert_ne!(summary["skipped"][0]["reason"], "");
    assert!(repo.text(&["build"]).contains("bad.py: "));
}
