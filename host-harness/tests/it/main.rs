//! Tests of the harness, and of the plugin and driver through it.

mod command_line;
mod contract;
mod fixture;
mod plugin;
mod probe;
mod server;
