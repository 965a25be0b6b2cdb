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
fn a_line_with_a_secret_is_found_by_the_rest_of_it() {
    let fixture = built(&[("app.py", "def key():\n    return 'zq81-host-key'\n")]);
    let reply = fixture.call("graphify_find", json!({"query": "^ +return", "mode": "regex"})).value;
    assert_eq!(column(&reply["results"], "lines"), json!([[{"line": 2, "code": "return '********'"}]]));
}
