//! Writes the page's TypeScript types from the JSON schemas of the Rust ones, and checks that the file is not behind.

use std::path::Path;
use std::{env, fs};

use graphify_api::{boundary, page, route};
use schemars::generate::SchemaSettings;
use serde_json::Value;

const FILE: &str = "../../../ui/src/api/types.ts";
const HEADING: &str = "// What the routes under /api/plugin-ui/graphify/ answer. \
                       Generated from driver/crates/api by `./build.sh types`.\n";

/// Every reply that the page reads. The types that they hold follow by themselves.
fn typescript() -> String {
    let mut generator = SchemaSettings::default().for_serialize().into_generator();
    generator.subschema_for::<route::Repos>();
    generator.subschema_for::<route::Queries>();
    generator.subschema_for::<route::Unavailable>();
    generator.subschema_for::<page::Answered>();
    generator.subschema_for::<page::Slice>();
    generator.subschema_for::<page::Search>();
    generator.subschema_for::<page::Details>();
    generator.subschema_for::<page::Chain>();
    generator.subschema_for::<page::Blast>();
    generator.subschema_for::<page::Routes>();
    generator.subschema_for::<page::Way>();
    generator.subschema_for::<page::Unused>();
    generator.subschema_for::<page::Cycles>();
    generator.subschema_for::<page::FolderMap>();
    generator.subschema_for::<page::Crossings>();
    generator.subschema_for::<boundary::ModelStatus>();
    generator.subschema_for::<boundary::DeepStatus>();

    let mut definitions: Vec<_> = generator.definitions().iter().collect();
    definitions.sort_by_key(|(name, _)| *name);
    let declarations = definitions.iter().map(|(name, schema)| match schema.get("properties") {
        Some(_) => format!("\n{}export interface {name} {}\n", comment(schema, ""), type_of(schema)),
        None => format!("\n{}export type {name} = {};\n", comment(schema, ""), type_of(schema)),
    });
    declarations.fold(HEADING.to_owned(), |text, declaration| text + &declaration)
}

fn comment(schema: &Value, indent: &str) -> String {
    let text = schema["description"].as_str().map(|text| text.replace('\n', " ").replace("*/", "*\\/"));
    text.map_or_else(String::new, |text| format!("{indent}/** {text} */\n"))
}

fn type_of(schema: &Value) -> String {
    let union = |arms: &[Value], arm: &dyn Fn(&Value) -> String| arms.iter().map(arm).collect::<Vec<_>>().join(" | ");
    if let Some(name) = schema["$ref"].as_str() {
        name.trim_start_matches("#/$defs/").to_owned()
    } else if let Some(value) = schema.get("const") {
        value.to_string()
    } else if let Some(values) = schema["enum"].as_array() {
        union(values, &Value::to_string)
    } else if let Some(arms) = schema["oneOf"].as_array().or(schema["anyOf"].as_array()) {
        union(arms, &type_of)
    } else if let Some(kinds) = schema["type"].as_array() {
        union(kinds, &|kind| of_kind(kind, schema))
    } else {
        of_kind(&schema["type"], schema)
    }
}

fn of_kind(kind: &Value, schema: &Value) -> String {
    match (kind.as_str(), schema["properties"].as_object()) {
        (Some("integer" | "number"), _) => "number".to_owned(),
        (Some(kind @ ("string" | "boolean" | "null")), _) => kind.to_owned(),
        (Some("array"), _) => match type_of(&schema["items"]) {
            item if item.contains(" | ") => format!("({item})[]"),
            item => format!("{item}[]"),
        },
        (Some("object"), Some(properties)) => {
            let is_required = |name: &str| schema["required"].as_array().is_some_and(|all| all.contains(&name.into()));
            // Sorted here, since the order of a JSON object depends on the features that serde_json was built with.
            let mut properties: Vec<_> = properties.iter().collect();
            properties.sort_by_key(|(name, _)| *name);
            let fields = properties.into_iter().map(|(name, field)| {
                let optional = if is_required(name) { "" } else { "?" };
                format!("{}  {name}{optional}: {};\n", comment(field, "  "), type_of(field))
            });
            format!("{{\n{}}}", fields.collect::<String>())
        }
        (Some("object"), None) => format!("Record<string, {}>", type_of(&schema["additionalProperties"])),
        _ => panic!("no TypeScript type is known for {schema}"),
    }
}

#[test]
fn the_typescript_types_are_up_to_date() {
    let (path, types) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(FILE), typescript());
    if env::var_os("GRAPHIFY_WRITE_TYPES").is_some() {
        fs::write(&path, &types).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == types, "ui/src/api/types.ts is behind; run `./build.sh types`");
}
