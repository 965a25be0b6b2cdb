//! The Peckboard functions that the plugin imports, as safe calls on JSON values.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// The host refused a request or answered in a shape that we do not know.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

#[extism_pdk::host_fn]
extern "ExtismHost" {
    fn peckboard_caller_scope(request: String) -> String;
    fn peckboard_get_plugin_setting(request: String) -> String;
    fn peckboard_store_get(request: String) -> String;
    fn peckboard_store_put(request: String) -> String;
    fn peckboard_store_list(request: String) -> String;
    fn peckboard_exec_any(request: String) -> String;
    fn peckboard_get_session(request: String) -> String;
    fn peckboard_session_meta_set(request: String) -> String;
    fn peckboard_set_session_system_prompt(request: String) -> String;
}

#[link(wasm_import_module = "wasi_snapshot_preview1")]
unsafe extern "C" {
    safe fn clock_time_get(clock: u32, precision: u64, nanoseconds: &mut u64) -> u32;
}

type Import = unsafe fn(String) -> Result<String, extism_pdk::Error>;

/// Calls an import and reads the part of its reply that the JSON pointer `part` names.
fn call<T: DeserializeOwned>(import: Import, request: Value, part: &str) -> Result<T, Error> {
    // SAFETY: every import takes and returns a handle to Extism memory, as the block above declares.
    let reply = unsafe { import(request.to_string()) }.map_err(|error| Error(error.to_string()))?;
    let unexpected = |error| Error(format!("unexpected reply from Peckboard: {error}"));
    let mut reply: Value = serde_json::from_str(&reply).map_err(unexpected)?;
    if let Some(message) = reply["error"].as_str() {
        return Err(Error(message.to_owned()));
    }
    serde_json::from_value(reply.pointer_mut(part).map(Value::take).unwrap_or_default()).map_err(unexpected)
}

/// Unix time in milliseconds. `SystemTime::now` traps on this target.
pub fn now_ms() -> u64 {
    const REALTIME: u32 = 0;
    let mut nanoseconds = 0;
    clock_time_get(REALTIME, 1_000_000, &mut nanoseconds);
    nanoseconds / 1_000_000
}

/// The id of the folder that this call is about, if it is about one.
pub fn folder_id() -> Result<Option<String>, Error> {
    call(peckboard_caller_scope, json!({}), "/folder_id")
}

/// A setting's value: null until an operator saves it, whatever default the manifest gives.
pub fn setting(key: &str) -> Result<Value, Error> {
    call(peckboard_get_plugin_setting, json!({"key": key}), "/value")
}

/// A stored record, or null.
pub fn store_get(collection: &str, key: &str) -> Result<Value, Error> {
    call(peckboard_store_get, json!({"collection": collection, "key": key}), "/value")
}

pub fn store_put(collection: &str, key: &str, data: Value) -> Result<(), Error> {
    call::<Value>(peckboard_store_put, json!({"collection": collection, "key": key, "data": data}), "").map(drop)
}

#[derive(Deserialize)]
pub struct StoreItem {
    pub key: String,
    pub value: Value,
}

pub fn store_list(collection: &str) -> Result<Vec<StoreItem>, Error> {
    call(peckboard_store_list, json!({"collection": collection}), "/items")
}

/// What a program left behind, after masking.
#[derive(Deserialize)]
pub struct Output {
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub timed_out: bool,
}

/// Runs a program from the host's PATH in the folder root.
pub fn exec(command: &str, args: &[&str], timeout_secs: u32) -> Result<Output, Error> {
    call(peckboard_exec_any, json!({"command": command, "args": args, "timeout_secs": timeout_secs}), "")
}

/// A session's one prompt slot, and the name of the library prompt that filled it.
#[derive(Deserialize)]
pub struct PromptSlot {
    pub system_prompt: Option<String>,
    pub system_prompt_name: Option<String>,
}

pub fn prompt_slot(session_id: &str) -> Result<PromptSlot, Error> {
    let read = || call(peckboard_get_session, json!({"session_id": session_id}), "/session");
    // The host shows a plugin only the sessions that it has put its mark on.
    read().or_else(|_| {
        let mark = json!({"session_id": session_id, "data": {"graphify": true}});
        call::<Value>(peckboard_session_meta_set, mark, "")?;
        read()
    })
}

/// Replaces the whole slot. An empty text clears it.
pub fn set_prompt(session_id: &str, text: &str) -> Result<(), Error> {
    let request = json!({"session_id": session_id, "system_prompt": (!text.is_empty()).then_some(text)});
    call::<Value>(peckboard_set_session_system_prompt, request, "").map(drop)
}

/// Fills the slot with a library prompt, name included.
pub fn set_library_prompt(session_id: &str, name: &str) -> Result<(), Error> {
    call::<Value>(peckboard_set_session_system_prompt, json!({"session_id": session_id, "name": name}), "").map(drop)
}
