//! The plugin's saved data: one store for all folders, and its settings.

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Caller, Services};

const MAX_DATA_BYTES: usize = 256 << 10;
const MAX_NAME_BYTES: usize = 256;

/// A collection's name or a key, trimmed.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Name(String);

impl TryFrom<String> for Name {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        let name = text.trim();
        ensure!((1..=MAX_NAME_BYTES).contains(&name.len()), "a name must have 1 to {MAX_NAME_BYTES} bytes");
        Ok(Self(name.into()))
    }
}

#[derive(Deserialize)]
struct Record {
    collection: Name,
    key: Name,
    #[serde(default)]
    data: Value,
}

pub(super) fn put(services: &Services, _: &Caller, request: &str) -> Result<Value> {
    let Record { collection, key, data } = serde_json::from_str(request)?;
    ensure!(data.to_string().len() <= MAX_DATA_BYTES, "data is larger than {MAX_DATA_BYTES} bytes");
    services.state.update(|state| state.store.entry(collection.0).or_default().insert(key.0, data))?;
    Ok(json!({"ok": true}))
}

pub(super) fn get(services: &Services, _: &Caller, request: &str) -> Result<Value> {
    let Record { collection, key, .. } = serde_json::from_str(request)?;
    let state = services.state.read()?;
    Ok(json!({"value": state.store.get(&collection.0).and_then(|records| records.get(&key.0))}))
}

pub(super) fn delete(services: &Services, _: &Caller, request: &str) -> Result<Value> {
    let Record { collection, key, .. } = serde_json::from_str(request)?;
    let removed = services.state.update(|state| state.store.get_mut(&collection.0)?.remove(&key.0))?;
    Ok(json!({"deleted": removed.is_some()}))
}

pub(super) fn list(services: &Services, _: &Caller, request: &str) -> Result<Value> {
    #[derive(Deserialize)]
    struct List {
        collection: Name,
    }
    let List { collection } = serde_json::from_str(request)?;
    let records = services.state.read()?.store.remove(&collection.0).unwrap_or_default();
    let items: Vec<_> = records.iter().map(|(key, value)| json!({"key": key, "value": value})).collect();
    Ok(json!({"items": items}))
}

/// Null until the operator saves a value: Peckboard does not apply the manifest's defaults.
pub(super) fn setting(services: &Services, _: &Caller, request: &str) -> Result<Value> {
    #[derive(Deserialize)]
    struct Get {
        key: String,
    }
    let Get { key } = serde_json::from_str(request)?;
    Ok(json!({"value": services.state.read()?.settings.get(&key)}))
}
