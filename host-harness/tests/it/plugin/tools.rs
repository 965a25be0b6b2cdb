//! The tools' results, in the shapes that earlier versions gave.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::{APP, assert_has_fields, assert_says, built, column};
use crate::fixture::Fixture;

#[test]
fn a_repo_is_built_then_explained_with_one_command_a_call() {
    let fixture = Fixture::new(APP);
    fixture.enable(".");
    let early = fixture.explain("load");
    assert_eq!(early["found"], false);
    assert_says(&early["next_step"], "graphify_build");
    assert!(!fixture.path("graphify-out").exists());

    let summary = fixture.build(".");
    assert_has_fields(&summary, "nodes edges communities confidence god_nodes full_rebuild");
    assert_eq!((&summary["repo"], &summary["files_parsed"]), (&json!("."), &json!(2)));
    for export in ["graph", "report"] {
        assert!(fixture.path(summary[export].as_str().unwrap()).is_file());
    }

    let before = fixture.execs();
    let load = fixture.explain("load");
    assert_eq!(fixture.execs(), before + 1);
    assert_has_fields(&load, "ok id label source_file source_location community community_size community_members");
    assert_has_fields(&load, "degree degree_rank total_nodes neighbor_count neighbors other_matches");
    assert_eq!(load["at"], "config.py:1-2");
    assert_eq!(column(&load["callers"], "symbol"), json!(["main"]));
}

#[test]
fn the_manifest_tells_mcp_clients_what_the_tools_do() {
    let fixture = Fixture::new(&[]);
    let manifest = fixture.host.manifest();
    assert!(manifest.mcp_instructions.as_ref().unwrap().contains("graphify_explain"));
    for tool in &manifest.mcp_tools {
        assert_eq!(tool.annotations.as_ref().unwrap()["readOnlyHint"], tool.name != "graphify_build");
    }
}

#[test]
fn a_path_comes_with_its_picture_unless_the_setting_is_off() {
    let fixture = built(APP);
    let ask = || fixture.call("graphify_path", json!({"source": "main", "target": "parse"}));
    let path = ask();
    assert_eq!((&path.value["found"], &path.value["hops"]), (&json!(true), &json!(2)));
    assert_eq!(column(&path.value["steps"], "to"), json!(["load()", "parse()"]));
    let image = path.image.unwrap();
    assert_eq!(image.mime, "image/png");
    assert!(BASE64_STANDARD.decode(&image.base64).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(ask().image, Some(image));

    let miss = fixture.call("graphify_path", json!({"source": "main", "target": "zzzzzz"}));
    assert_eq!((&miss.value["ok"], &miss.value["found"], miss.image), (&json!(true), &json!(false), None));

    fixture.host.set_setting("path_image", json!(false)).unwrap();
    let plain = ask();
    assert_eq!((plain.value, plain.image), (path.value, None));
}

#[test]
fn answers_point_from_the_folder_root_and_follow_edits() {
    let fixture = Fixture::new(&[("services/café/app.py", "def old():\n    pass\n")]);
    fixture.enable("services/café");
    assert_eq!(fixture.build("services\\café\\")["graph"], "services/café/graphify-out/graph.json");
    fixture.write("services/café/app.py", "def old():\n    pass\n\n\ndef new():\n    old()\n");
    let new = fixture.call("graphify_explain", json!({"repo": "./services/café", "label": "new"})).value;
    assert_eq!((&new["repo"], &new["at"]), (&json!("services/café"), &json!("services/café/app.py:5-6")));
}

#[test]
fn bad_arguments_are_named_and_start_nothing() {
    let fixture = Fixture::new(APP);
    fixture.enable(".");
    let before = fixture.execs();
    for (tool, arguments, problem) in [
        ("graphify_explain", json!({}), "label"),
        ("graphify_explain", json!({"label": " "}), "blank"),
        ("graphify_explain", json!({"label": "x".repeat(200_000)}), "longer"),
        ("graphify_path", json!({"source": "a", "target": 7}), "target"),
        ("graphify_build", json!({"update": "no"}), "update"),
        ("graphify_build", json!({"repo": 7}), "`repo`"),
        ("graphify_build", json!([]), "object"),
    ] {
        assert_says(&fixture.call(tool, arguments).value["error"], problem);
    }
    assert_eq!(fixture.execs(), before);
}

#[test]
fn a_name_is_only_ever_text() {
    let fixture = built(APP);
    for label in ["--help", "$(touch made)", "nul\0byte", "\"}", "\x1f\x1f\x1f\x1e"] {
        let answer = fixture.explain(label);
        assert_eq!((&answer["ok"], &answer["found"]), (&json!(true), &json!(false)), "{answer}");
    }
    assert!(!fixture.path("made").exists());
}
