//! Operators' values are masked in repo text, and spoil nothing else.

use serde_json::json;

use super::{assert_says, built, column};
use crate::fixture::Fixture;

const APP: &str = "def main():\n    return basic_mode()\n\n\ndef basic_mode():\n    return production(8080, 'true')\n\n\n\
                   def production(port, flag):\n    return 'zq81-host-key'\n";

#[test]
fn a_mask_costs_only_the_text_that_it_covers() {
    let fixture = built(&[("app.py", APP)]);
    let ask = || fixture.call("graphify_path", json!({"source": "main", "target": "app.py:9"}));
    let plain = ask();
    fixture.set_awkward_variables();
    for (name, value) in [("FIELD", "source"), ("RELATION", "calls"), ("CONFIDENCE", "EXTRACTED"), ("KIND", "function")]
    {
        fixture.host.set_variable(name, value);
    }
    let masked = ask();
    assert_eq!((&masked.value["found"], &masked.value["hops"]), (&json!(true), &json!(2)));
    assert_eq!(masked.value["source"], "main()");
    let steps = &masked.value["steps"];
    assert_eq!(column(steps, "symbol"), json!(["********", "********"]));
    assert_eq!(column(steps, "relation"), json!(["calls", "calls"]));
    assert_eq!(column(steps, "confidence"), json!(["EXTRACTED", "EXTRACTED"]));
    assert_eq!(steps[1]["code"], "return ********(********, '********')");
    assert_ne!(masked.image.unwrap(), plain.image.unwrap(), "the picture shows the masked names");

    let source = fixture.call("graphify_explain", json!({"label": "app.py:9", "source": true})).value;
    assert_eq!(source["kind"], "function");
    assert_says(&source["source"], "return '********'");

    let graph = fixture.get("graph").1;
    let mut ids: Vec<_> = column(&graph["nodes"], "id").as_array().unwrap().iter().map(ToString::to_string).collect();
    ids.sort();
    ids.dedup();
    assert_eq!(ids.len(), 4, "{graph}");
}

#[test]
fn a_long_line_is_cut_only_after_it_has_been_masked() {
    // Wherever a line is cut, one of these keys lies across the cut.
    let keys = "zq81-host-key,".repeat(100);
    let callers: String = (0..14).map(|n| format!("def c{n}():\n    leaf('{}{keys}')\n", " ".repeat(n))).collect();
    let fixture = built(&[("app.py", &format!("def leaf(keys):\n    pass\n{callers}{}", "x = 1\n".repeat(2000)))]);
    let leaf = fixture.explain("leaf");
    assert_says(&leaf["callers"][0]["code"], "…");
    assert!(!leaf.to_string().contains("zq"), "{leaf}");
}

#[test]
fn a_repo_named_like_a_secret_keeps_its_switch_and_our_messages_stay_whole() {
    let fixture = Fixture::new(&[("production/app.py", APP), ("production/.git/HEAD", "")]);
    fixture.set_awkward_variables();
    fixture.host.set_variable("TOOL", "graphify");
    fixture.host.set_variable("VERSION", env!("CARGO_PKG_VERSION"));
    assert_eq!(fixture.get("status").1["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(fixture.row("production")["name"], "production");
    fixture.enable("production");
    let early = fixture.call("graphify_explain", json!({"repo": "production", "label": "main"})).value;
    assert_says(&early["next_step"], "graphify_build");
    let summary = fixture.build("production");
    assert_eq!((&summary["repo"], &summary["nodes"]), (&json!("production"), &json!(4)));
    assert_eq!(fixture.row("production")["enabled"], true);
}
