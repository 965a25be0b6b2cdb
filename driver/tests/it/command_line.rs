//! What holds for every command: exit codes, `--repo`, and output that is safe to show.

use crate::repo::{Repo, SHOP};

#[test]
fn without_a_graph_a_query_asks_for_a_build_and_writes_nothing() {
    let repo = Repo::new(SHOP);
    for query in [&["explain", "checkout"][..], &["path", "checkout", "validate"]] {
        let reply = repo.json(query);
        assert_eq!(reply["found"], false);
        assert!(reply["next_step"].as_str().unwrap().contains("graphify_build"));
        assert_eq!(repo.run(query).status.code(), Some(3));
    }
    assert!(!repo.path().join("graphify-out").exists());
}

#[test]
fn exit_codes_tell_the_outcomes_apart() {
    let repo = Repo::built(SHOP);
    let long = "x".repeat(5000);
    for (arguments, code) in [
        (&["explain", "checkout"][..], 0),
        (&["explain", "nothing_like_it"], 1),
        (&["explain", " "], 2),
        (&["explain", &long], 2),
        (&["explain", "checkout", "--direction", "sideways"], 2),
        (&["build", "--repo", "missing"], 2),
        (&["build", "--repo", "island.py"], 2),
    ] {
        assert_eq!(repo.run(arguments).status.code(), Some(code), "{arguments:?}");
    }
    assert!(repo.json(&["build", "--repo", "missing"])["error"].as_str().unwrap().contains("missing"));
}

#[test]
fn places_are_relative_to_the_working_directory() {
    let folder = Repo::new(&[("services/api/app.py", "def serve():\n    pass\n")]);
    let summary = folder.json(&["build", "--repo", "./services/api/"]);
    assert_eq!(summary["repo"], "services/api");
    assert_eq!(summary["graph"], "services/api/graphify-out/graph.json");
    for name in ["serve", "services/api/app.py:1-2", "app.py:2"] {
        let reply = folder.json(&["explain", name, "--repo", "services/api"]);
        assert_eq!(reply["at"], "services/api/app.py:1-2");
        assert_eq!(reply["source_file"], "app.py");
    }
}

#[test]
fn control_characters_from_the_repo_are_spelled_out() {
    let repo = Repo::built(&[("a\nb.py", "def shout():\n    return '\u{1b}[2J\u{202e}'\n")]);
    let text = repo.text(&["explain", "shout", "--source"]);
    assert!(text.contains(r"a\nb.py:1-2") && text.contains(r"\u{1b}[2J\u{202e}"), "{text}");
    assert!(!text.contains(['\u{1b}', '\u{202e}']));
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let repo = Repo::built(SHOP);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = repo.command(&["explain", "checkout"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn no_progress_is_drawn_into_a_pipe() {
    assert_eq!(Repo::new(SHOP).run(&["build"]).stderr, b"");
}

#[test]
fn a_query_from_a_subfolder_uses_the_graph_above_it() {
    let reply = Repo::built(SHOP).json(&["explain", "alone", "--repo", "shop"]);
    assert_eq!(reply["at"], "island.py:1-2");
}
