//! A setting that the manifest declares, and the check of an operator's value against its type.

use serde::Deserialize;
use serde_json::Value;

/// One entry of the manifest's `settings`.
#[derive(Debug, Deserialize)]
pub struct Setting {
    pub key: String,
    pub title: String,
    /// For display only: the plugin reads null until a value is saved.
    #[serde(default)]
    pub default: Value,
    #[serde(flatten)]
    kind: Kind,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Kind {
    String,
    Url,
    Integer { min: Option<i64>, max: Option<i64> },
    Boolean,
    Enum { options: Vec<Choice> },
    KeyValueList,
    StringList,
}

#[derive(Debug, Deserialize)]
struct Choice {
    value: String,
}

impl Setting {
    /// The values it takes, in words.
    pub fn expected(&self) -> String {
        match &self.kind {
            Kind::String | Kind::Url => "a string".into(),
            Kind::Integer { min, max } => {
                let bound = |word, limit: &Option<i64>| limit.map(|n| format!(" {word} {n}")).unwrap_or_default();
                format!("an integer{}{}", bound("from", min), bound("up to", max))
            }
            Kind::Boolean => "true or false".into(),
            Kind::Enum { options } => {
                format!("one of {}", options.iter().map(|choice| &*choice.value).collect::<Vec<_>>().join(", "))
            }
            Kind::KeyValueList => "a list of objects".into(),
            Kind::StringList => "a list of strings".into(),
        }
    }

    pub(crate) fn accepts(&self, value: &Value) -> bool {
        let list_of = |is_item: fn(&Value) -> bool| value.as_array().is_some_and(|items| items.iter().all(is_item));
        match &self.kind {
            Kind::String | Kind::Url => value.is_string(),
            Kind::Integer { min, max } => {
                value.as_i64().is_some_and(|n| (min.unwrap_or(i64::MIN)..=max.unwrap_or(i64::MAX)).contains(&n))
            }
            Kind::Boolean => value.is_boolean(),
            Kind::Enum { options } => options.iter().any(|choice| *value == choice.value),
            Kind::KeyValueList => list_of(Value::is_object),
            Kind::StringList => list_of(Value::is_string),
        }
    }

    pub(crate) fn is_well_formed(&self) -> bool {
        match &self.kind {
            Kind::Enum { options } => !options.is_empty(),
            Kind::KeyValueList | Kind::StringList => self.default.is_null(),
            _ => true,
        }
    }
}
