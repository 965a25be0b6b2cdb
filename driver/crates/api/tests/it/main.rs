//! Tests of what the plugin and the driver share.

mod quotation;
mod repo_path;
mod tools;
mod typescript;
mod wire;
