//! Tests of the built driver, run on real files.

mod build;
mod command_line;
mod explain;
mod export;
mod faults;
mod find;
mod freshness;
mod hook;
mod impact;
mod impact_diff;
mod lookup;
mod map;
mod mcp;
mod path;
mod repo;
mod scarcity;
mod setup;
mod test_runs;
mod why;
