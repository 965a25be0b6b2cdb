//! Tests of the built driver, run on real files.

mod build;
mod command_line;
mod deep;
mod deep_faults;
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
mod meaning;
mod path;
mod possible;
mod provider;
mod repo;
mod scarcity;
mod setup;
mod test_runs;
mod usage;
mod why;
