//! Tests of the built driver, run on real files.

mod build;
mod command_line;
mod explain;
mod lookup;
mod path;
mod repo;
