//! Answers questions about a stored graph, one file an answer.
//!
//! [`Query::open`] refreshes an index and opens its graph; one of the query's methods then gives an `api` reply.
//! `lookup` turns a name into definitions and `dispatch` says where a call can arrive. A [`Viewpoint`] writes places
//! as the caller would open them.
//!
//! An answer costs in proportion to the edges that it touches. Only a name with no exact match scans the graph's
//! names. This crate knows no protocol, and of languages only their test runners. It never cuts inside a line of the
//! repo's text.

mod cuts;
mod deadline;
mod dispatch;
mod edits;
mod excerpt;
mod explain;
mod find;
mod gaps;
mod graph_view;
mod impact;
mod lookup;
mod map;
mod mentions;
mod pack;
mod page;
mod path;
mod query;
mod siblings;
mod sources;
mod summaries;
mod summary;
mod terms;
mod test_runs;
mod upkeep;
mod usage;
mod viewpoint;

pub use excerpt::Excerpt;
pub use find::{PatternError, check_pattern, match_masked};
pub use query::Query;
pub use siblings::Member;
pub use summary::summarize;
pub use upkeep::{describe_drift, describe_forgotten};
pub use viewpoint::Viewpoint;
