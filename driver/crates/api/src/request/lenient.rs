//! Arguments as models send them. What has only one possible meaning is turned into the type that the schema asks for.

use serde_json::{Map, Value};

/// The arguments that are paths, in which `src\net` means `src/net`.
const PATHS: [&str; 2] = ["in", "path"];

/// Leaves alone whatever it cannot read, so that the refusal quotes what was sent.
pub(crate) fn conform(arguments: &mut Map<String, Value>, schema: &Value) {
    let is_required = |name: &str| schema["required"].as_array().into_iter().flatten().any(|given| given == name);
    arguments.retain(|name, value| is_required(name) || !value.as_str().is_some_and(|text| text.trim().is_empty()));
    for (name, value) in arguments {
        if let Some(meant) = meaning(name, value, &schema["properties"][name]) {
            *value = meant;
        }
    }
}

fn meaning(name: &str, value: &Value, property: &Value) -> Option<Value> {
    match (property["type"].as_str()?, value) {
        ("integer", Value::String(text)) => whole(text.trim().parse().ok()?),
        ("integer", Value::Number(number)) if !number.is_i64() => whole(number.as_f64()?),
        ("boolean", Value::String(text)) => text.trim().to_lowercase().parse::<bool>().ok().map(Value::from),
        // `"[\"a\", \"b\"]"` is a list, and anything else one name: `[id].tsx`, or `Map<K, V>` with its comma.
        ("array", Value::String(text)) => {
            Some(serde_json::from_str::<Vec<String>>(text).unwrap_or_else(|_| vec![text.clone()]).into())
        }
        ("string", Value::String(text)) if PATHS.contains(&name) => Some(text.replace('\\', "/").into()),
        ("string", Value::String(text)) => {
            let is_meant = |choice: &&Value| choice.as_str().is_some_and(|word| word.eq_ignore_ascii_case(text.trim()));
            property["enum"].as_array()?.iter().find(is_meant).cloned()
        }
        _ => None,
    }
}

fn whole(number: f64) -> Option<Value> {
    (number.fract() == 0.0).then(|| (number as i64).into())
}
