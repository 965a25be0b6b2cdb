//! `graphify_find` through the plugin.

use serde_json::json;

use super::{APP, built, column};

#[test]
fn each_mode_answers() {
    let fixture = built(APP);
    for (mode, query) in
        [("words", "where is it parsed?"), ("name", "parse"), ("regex", "def p"), ("verify", "`parse`")]
    {
        let reply = fixture.call("graphify_find", json!({"query": query, "mode": mode, "in": "config.py"})).value;
        assert_eq!(reply["results"][0]["at"], "config.py:5-6", "{reply}");
    }
}

#[test]
fn a_match_inside_a_secret_shows_only_the_mask() {
    let fixture = built(&[("app.py", "def key():\n    return 'zq81-host-key'\n")]);
    let reply = fixture.call("graphify_find", json!({"query": "zq8.", "mode": "regex"})).value;
    assert_eq!(column(&reply["results"], "lines"), json!([[{"line": 2, "code": "return '********'"}]]));
}
