//! Tests of what the plugin and the driver share.

mod repo_path;
mod tools;
mod typescript;
mod wire;
