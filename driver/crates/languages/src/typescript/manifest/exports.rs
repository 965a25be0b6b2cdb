//! The `exports` and `imports` of a package. Their conditions count in the order written, which a JSON value forgets.

use bitcode::{Decode, Encode};
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

/// One target: `"./io": { "node": "./node.js" }` has the pattern `./io` and the one condition `node`.
#[derive(Encode, Decode)]
pub(in crate::typescript) struct Export {
    /// A subpath such as `.` or `./parts/*`, or a private name such as `#config`.
    pub pattern: String,
    pub conditions: Vec<String>,
    /// `null` hides the subpath.
    pub target: Option<String>,
}

#[derive(Deserialize)]
struct Maps {
    exports: Option<Target>,
    imports: Option<Target>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Target {
    Path(Option<String>),
    Fallbacks(Vec<Target>),
    Keyed(#[serde(deserialize_with = "in_order")] Vec<(String, Target)>),
    Invalid(IgnoredAny),
}

fn in_order<'de, D: Deserializer<'de>>(map: D) -> Result<Vec<(String, Target)>, D::Error> {
    struct Pairs;
    impl<'de> Visitor<'de> for Pairs {
        type Value = Vec<(String, Target)>;

        fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            out.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    map.deserialize_map(Pairs)
}

/// The targets of both maps in the text of a package.json, in the order written.
pub(super) fn read(json: &str) -> serde_json::Result<Vec<Export>> {
    let Maps { exports, imports } = serde_json::from_str(json)?;
    let mut all = Vec::new();
    exports.into_iter().for_each(|exports| flatten(exports, ".", &[], &mut all));
    imports.into_iter().for_each(|imports| flatten(imports, "", &[], &mut all));
    all.retain(|export| !export.pattern.is_empty());
    Ok(all)
}

fn flatten(target: Target, pattern: &str, conditions: &[String], all: &mut Vec<Export>) {
    match target {
        Target::Path(target) => {
            all.push(Export { pattern: pattern.to_owned(), conditions: conditions.to_vec(), target })
        }
        Target::Fallbacks(targets) => targets.into_iter().for_each(|it| flatten(it, pattern, conditions, all)),
        Target::Keyed(pairs) => {
            for (key, target) in pairs {
                match key.starts_with(['.', '#']) {
                    true => flatten(target, &key, conditions, all),
                    false => flatten(target, pattern, &[conditions, &[key]].concat(), all),
                }
            }
        }
        Target::Invalid(_) => {}
    }
}
