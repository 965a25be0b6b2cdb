//! What can go wrong in the host itself. A tool that answers `{"error": ...}` is an ordinary result, not one of these.

use std::io;
use std::path::PathBuf;

/// A failure of the host, or a call that the plugin did not answer.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The plugin's file could not be read.
    #[error("cannot read the plugin at {path}: {reason}. Run ./build.sh, or name the file with --plugin")]
    PluginFile { path: PathBuf, reason: io::Error },
    /// The module, its manifest or its `init` was refused.
    #[error("the plugin does not load: {0}")]
    Load(String),
    /// The plugin trapped, ran out of time or memory, or gave no verdict.
    #[error("the plugin failed: {0}")]
    Failed(String),
    /// The plugin answered `cancel`.
    #[error("the plugin refused the call: {0}")]
    Cancelled(String),
    /// The manifest has no such tool.
    #[error("there is no tool named {name}. The tools are: {known}")]
    UnknownTool { name: String, known: String },
    /// The manifest has no such setting.
    #[error("there is no setting named {key}. The settings are: {known}")]
    UnknownSetting { key: String, known: String },
    /// The value does not fit the setting's type.
    #[error("{key} must be {expected}")]
    SettingValue { key: String, expected: String },
    /// The path cannot be used as a folder.
    #[error("cannot open the folder {path}: {reason}")]
    Folder { path: PathBuf, reason: io::Error },
    /// The saved state could not be read or written.
    #[error("cannot use {path}: {reason}. Repair or remove it, or choose another place with --data-dir")]
    State { path: PathBuf, reason: io::Error },
    /// The server could not take or keep its port.
    #[error("cannot listen on 127.0.0.1:{port}: {reason}. Choose another port with --port (0 takes any free one)")]
    Listen { port: u16, reason: io::Error },
}
