//! `graphify_impact` through the plugin.

use serde_json::json;

use super::{APP, assert_says, built, column};

#[test]
fn impact_gives_rings_for_symbols_and_needs_git_for_a_diff() {
    let fixture = built(APP);
    let impact = fixture.call("graphify_impact", json!({"symbols": ["parse"]})).value;
    assert_eq!(column(&impact["rings"][0]["dependants"], "symbol"), json!(["load"]));
    assert_eq!(column(&impact["rings"][1]["dependants"], "at"), json!(["app.py:4-5"]));
    assert_says(&fixture.call("graphify_impact", json!({"base": "nowhere"})).value["message"], "`symbols`");
}
