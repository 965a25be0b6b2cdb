//! `export`: what each format holds, and that the repo's text stays text in it.

use std::collections::BTreeSet;
use std::fs;

use quick_xml::events::Event;
use serde_json::Value;

use crate::repo::{Repo, SHOP, column};

const CHAIN: &[(&str, &str)] =
    &[("a.py", "def top():\n    middle()\ndef middle():\n    low()\ndef low():\n    pass\n")];

/// One attribute of every element of one name, as an XML parser reads it.
fn attributes(xml: &str, element: &str, attribute: &str) -> Vec<String> {
    let mut reader = quick_xml::Reader::from_str(xml);
    let mut values = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) if tag.name().as_ref() == element.as_bytes() => {
                values.push(tag.try_get_attribute(attribute).unwrap().unwrap().unescape_value().unwrap().into_owned());
            }
            Event::Eof => return values,
            _ => {}
        }
    }
}

#[test]
fn graphml_has_the_nodes_and_resolved_links_of_graph_json() {
    let repo = Repo::built(SHOP);
    let json: Value = serde_json::from_slice(&fs::read(repo.path().join("graphify-out/graph.json")).unwrap()).unwrap();
    let xml = repo.text(&["export", "--format", "graphml"]);
    assert_eq!(attributes(&xml, "node", "id"), column(&json["nodes"], "id"));
    let resolved = json["links"].as_array().unwrap().iter().filter(|link| link["confidence"] != "AMBIGUOUS");
    let resolved = Value::from_iter(resolved.cloned());
    for end in ["source", "target"] {
        assert_eq!(attributes(&xml, "edge", end), column(&resolved, end));
    }
}

#[test]
fn depth_bounds_the_neighbourhood() {
    let repo = Repo::built(CHAIN);
    let near = |depth| {
        let xml = repo.text(&["export", "low", "--format", "graphml", "--depth", depth]);
        BTreeSet::from_iter(attributes(&xml, "node", "id"))
    };
    assert_eq!(Vec::from_iter(near("0")), ["a.py::low"]);
    assert_eq!(Vec::from_iter(near("1")), ["a.py", "a.py::low", "a.py::middle"]);
    assert!(near("2").contains("a.py::top"));
    assert_eq!(near("4000000000"), near("2"));
}

#[test]
fn drawings_show_names_places_and_relations() {
    let repo = Repo::built(CHAIN);
    let dot = repo.text(&["export", "top", "--format", "dot"]);
    assert!(dot.starts_with("digraph graphify {\n") && dot.ends_with("}\n"), "{dot}");
    assert!(dot.contains(r#"n1 [label="middle\na.py:3"];"#) && dot.contains(r#"n0 -> n1 [label="calls"];"#), "{dot}");
    let mermaid = repo.text(&["export", "top", "--format", "mermaid"]);
    assert!(mermaid.starts_with("flowchart LR\n  n0[\"top<br>a.py:1\"]\n"), "{mermaid}");
    assert!(mermaid.contains("  n0 -->|calls| n1\n"), "{mermaid}");
}

#[test]
fn an_export_refreshes_first_and_can_go_to_a_file() {
    let repo = Repo::built(CHAIN);
    repo.write("b.py", "def fresh():\n    pass\n");
    let output = repo.run(&["export", "--format", "dot", "--output", "graph.dot"]);
    assert!(output.status.success() && output.stdout.is_empty(), "{output:?}");
    assert!(fs::read_to_string(repo.path().join("graph.dot")).unwrap().contains(r"fresh\nb.py:1"));
}

#[test]
fn repo_text_stays_text() {
    let repo = Repo::built(&[("é\"]<b>&`#\u{1}.py", "")]);
    let export = |format| repo.text(&["export", "--format", format]);
    assert_eq!(attributes(&export("graphml"), "node", "id"), ["é\"]<b>&`#%01.py"]);
    assert!(export("dot").contains(r#"[label="é\"]<b>&amp;`#\\u{1}.py"];"#), "{}", export("dot"));
    assert_eq!(export("mermaid"), "flowchart LR\n  n0[\"é#34;#93;#60;b#62;#38;#96;#35;#92;u#123;1#125;.py\"]\n");
}

#[test]
fn a_refusal_has_its_exit_code_and_leaves_the_output_alone() {
    let (built, unbuilt) = (Repo::built(CHAIN), Repo::new(CHAIN));
    let cases: [(&Repo, &[&str], i32); 4] =
        [(&built, &["zzzzz"], 1), (&built, &["--depth", "2"], 2), (&built, &[""], 2), (&unbuilt, &[], 3)];
    for (repo, arguments, code) in cases {
        repo.write("kept.dot", "kept");
        let output = repo.run(&[&["export", "--format", "dot", "-o", "kept.dot"], arguments].concat());
        assert_eq!(output.status.code(), Some(code), "{output:?}");
        assert!(output.stdout.is_empty() && !output.stderr.is_empty(), "{output:?}");
        assert_eq!(fs::read_to_string(repo.path().join("kept.dot")).unwrap(), "kept");
    }
    assert_eq!(built.run(&["export", "--format", "dot", "-o", "missing/a.dot"]).status.code(), Some(4));
}

#[test]
fn mermaid_escapes_only_the_underscores_that_could_mark_emphasis() {
    let repo = Repo::built(&[("__my_mod__.py", "")]);
    assert!(repo.text(&["export", "--format", "mermaid"]).contains(r##"["#95;#95;my_mod#95;#95;.py"]"##));
}
