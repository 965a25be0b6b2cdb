//! The catalogue, and the reading of arguments.

use graphify_api::{BuildRequest, Request, Tool};
use serde_json::{Value, json};

#[test]
fn each_schema_lists_the_tool_s_arguments() {
    for (name, arguments, required) in [
        (
            "graphify_build",
            &["all", "check", "deep", "dry_run", "forget", "repo", "summaries", "update"][..],
            Value::Null,
        ),
        ("graphify_path", &["all", "max_hops", "repo", "source", "target"], json!(["source", "target"])),
        ("graphify_explain", &["all", "direction", "label", "limit", "repo", "source"], json!(["label"])),
        ("graphify_map", &["all", "budget", "focus", "path", "repo", "show", "sort"], Value::Null),
        ("graphify_impact", &["all", "base", "depth", "limit", "repo", "symbols"], Value::Null),
    ] {
        let schema = Tool::from_name(name).unwrap().input_schema();
        let properties = schema["properties"].as_object().unwrap();
        let mut listed: Vec<&String> = properties.keys().collect();
        listed.sort();
        assert_eq!(listed, arguments);
        assert_eq!(schema["required"], required);
        for (argument, property) in properties {
            assert!(property["type"].is_string() && property["description"].is_string(), "{argument}: {property}");
        }
    }
}

#[test]
fn absent_and_null_arguments_take_their_defaults() {
    for arguments in [Value::Null, json!({}), json!({"repo": "a", "update": null})] {
        assert_eq!(
            Tool::Build.request(&arguments),
            Ok(Request::Build(BuildRequest { update: true, deep: false, dry_run: false }))
        );
    }
}

#[test]
fn max_hops_has_a_default_and_a_ceiling() {
    for (given, limit) in [(Value::Null, 8), (json!(0), 8), (json!(-3), 8), (json!(5), 5), (json!(99), 32)] {
        let request = Tool::Path.request(&json!({"source": "a", "target": "b", "max_hops": given}));
        assert!(matches!(request, Ok(Request::Path(path)) if path.hop_limit() == limit), "{given}");
    }
}

#[test]
fn a_bad_argument_is_named() {
    for (arguments, named) in [
        (json!({}), "`label`"),
        (json!({"label": 7}), "label: invalid type"),
        (json!({"label": " "}), "`label` is blank"),
        (json!({"label": "x".repeat(4097)}), "`label` is longer"),
        (json!({"label": "a", "limit": "many"}), "expected an integer"),
        (json!({"label": "a", "direction": "up"}), "`both`, `in`, `out`"),
        (json!({"name": "a"}), "unknown field `name`"),
        (json!(["a"]), "JSON object"),
    ] {
        let error = Tool::Explain.request(&arguments).unwrap_err().to_string();
        assert!(error.contains(named), "{error}");
    }
}

#[test]
fn arguments_are_taken_as_models_send_them() {
    for (tool, sent, meant) in [
        (Tool::Impact, json!({"symbols": "Map<K, V>", "depth": 2.0}), json!({"symbols": ["Map<K, V>"], "depth": 2})),
        (Tool::Impact, json!({"symbols": "[\"a\", \"b\"]", "limit": " 5"}), json!({"symbols": ["a", "b"], "limit": 5})),
        (Tool::Impact, json!({"symbols": "", "base": "", "depth": ""}), json!({})),
        (Tool::Build, json!({"update": "False"}), json!({"update": false})),
        (
            Tool::Explain,
            json!({"label": "5", "source": "true", "direction": "In"}),
            json!({"label": "5", "source": true, "direction": "in"}),
        ),
        (Tool::Find, json!({"query": "a\\b", "in": "src\\net", "mode": ""}), json!({"query": "a\\b", "in": "src/net"})),
        (Tool::Map, json!({"focus": "[id].tsx"}), json!({"focus": ["[id].tsx"]})),
    ] {
        assert_eq!(tool.request(&sent).unwrap(), tool.request(&meant).unwrap(), "{sent}");
    }
    assert!(Tool::Impact.request(&json!({"depth": 2.5})).is_err());
    assert!(Tool::Build.request(&json!({"forget": "yes"})).is_err());
}
