//! A host that runs `plugin.wasm` the way Peckboard does, awkward parts included.
//!
//! [`Host`] loads the plugin into Extism and fires its hooks: a tool call, a chat turn or an HTTP request goes in, the
//! plugin calls back for its store, files and commands, and its verdict comes out as the agent or the page would see
//! it. [`Server`] puts a host behind a loopback port. Tests and the `graphify-host` program use the same code.

mod error;
mod folder;
mod functions;
mod host;
mod http;
mod manifest;
mod mask;
mod runtime;
mod serve;
mod session;
mod setting;
mod state;
mod tool;

pub use error::Error;
pub use folder::Folder;
pub use host::{Config, Host};
pub use http::{Request, Response};
pub use manifest::{Manifest, MenuItem};
pub use serve::Server;
pub use session::{Prompt, Session, Turn};
pub use setting::Setting;
pub use tool::{Image, Tool, ToolResult};

/// Takes a lock even if its last holder panicked, since no value here is left half-written by a panic.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
