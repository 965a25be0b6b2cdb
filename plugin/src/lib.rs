//! graphify as a Peckboard plugin.
//!
//! The host calls [`handle`] for each hook. `tools` and `routes` check the operator's `switches`, then pass the
//! question to the native `driver`, which does all work on files, and `screen` its reply; before each `turn`, `prompt` tells a chat that
//! the graph exists and `pack` may add pointers. All calls into a plugin share one lock, so none of them waits for a
//! build. Nothing is kept between calls.

// The imports exist only inside the host, so there is nothing to link on any other target.
#![cfg(target_arch = "wasm32")]

mod driver;
mod error;
mod explore;
#[allow(unsafe_code, reason = "the host's imports are a foreign boundary")]
mod host;
mod manifest;
mod operator;
mod pack;
mod prompt;
mod query_log;
mod repo_list;
mod routes;
mod screen;
mod settings;
mod siblings;
mod switches;
mod tools;
mod turn;

use extism_pdk::{FnResult, Json, plugin_fn};
use serde_json::{Value, json};

use manifest::hook;

#[plugin_fn]
pub fn manifest() -> FnResult<Json<Value>> {
    Ok(Json(manifest::manifest()))
}

#[plugin_fn]
pub fn init() -> FnResult<Json<Value>> {
    Ok(Json(json!({"ok": true})))
}

#[plugin_fn]
pub fn shutdown() -> FnResult<Json<Value>> {
    Ok(Json(json!({"ok": true})))
}

/// Never fails and never cancels: a failure discards the instance, and a cancelled chat turn is never sent.
#[plugin_fn]
pub fn handle(input: Vec<u8>) -> FnResult<Json<Value>> {
    let call: Value = serde_json::from_slice(&input).unwrap_or_default();
    let payload = &call["payload"];
    let result = match call["hook"].as_str() {
        Some(hook::TOOL) => Some(tools::invoke(payload)),
        Some(hook::PUBLIC_REQUEST) => Some(routes::public(payload)),
        Some(hook::AUTHED_REQUEST) => Some(routes::authed(payload)),
        Some(hook::MESSAGE) => turn::before(payload),
        _ => None,
    };
    Ok(Json(match result {
        Some(result) => json!({"verdict": "allow", "payload": result}),
        None => json!({"verdict": "skip"}),
    }))
}
