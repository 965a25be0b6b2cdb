//! `graphify_map`.

use serde_json::json;

use super::{APP, built, column};

#[test]
fn a_map_is_focused_by_a_name_or_a_list_and_outlines_a_file() {
    let fixture = built(APP);
    for focus in [json!("parse"), json!(["parse"])] {
        let map = fixture.call("graphify_map", json!({"focus": focus, "budget": 100})).value;
        assert_eq!(map["top"][0]["at"], "config.py:5-6", "{map}");
        assert!(map.to_string().len() <= 400, "{map}");
    }
    let file = fixture.call("graphify_map", json!({"path": "config.py"})).value;
    assert_eq!(column(&file["outline"], "symbol"), json!(["load", "parse"]));
}
