//! Keeps a repo's code graph in `graphify-out/`, and reads it back.
//!
//! [`Index`] is the way in. [`Index::build`] walks the tree, parses what changed, resolves again the files that read
//! something which changed, and stores the result; then it finds communities and writes `graph.json` and
//! `GRAPH_REPORT.md`. [`Index::refresh`] does only the first half, and gives up rather than keep a query waiting.
//! [`Index::open`] gives a [`Graph`], an unchanging view of the last whole graph.
//!
//! The result depends on the tree alone: not on the order of edits, the number of threads or the ids in the database.
//! This crate knows no language, no SQL and no wire format.

mod accounts;
mod analysis;
mod build;
mod diff;
mod export;
mod git;
mod graph;
mod index;
mod installed;
mod occurrences;
mod options;
mod possible;
mod routes;
mod scan;
mod siblings;
mod update;
mod upkeep;
mod workers;

pub use analysis::parts::Parts;
pub use diff::{Breakage, BrokenReference, Diff, DiffEntry, DiffKind, NoDiff};
pub use export::orientation::ORIENTATION;
pub use export::report::code_span;
pub use graph::Graph;
pub use graphify_facts::{Confidence, EntryPoint, Kind, Relation, TestRole, Through, Visibility};
pub use graphify_resolve::{Account, Why};
pub use graphify_store::{
    Bundle, CallSites, Census, Community, CommunityId, Direction, Edge, EdgeFilter, Edit, Error, FileNote, GRAPH_JSON,
    Hub, Import, LanguageShare, Link, LinkCounts, Measure, Node, NodeId, OUT_DIR, Page, REPORT, Result, Revision, Role,
    Summary, Users,
};
pub use index::Index;
pub use occurrences::{Coverage, Occurrence, Occurrences, Setting, Spelling};
pub use options::{BuildOptions, Built, Changes, Phase, Progress, Refresh, RefreshLimits, Staleness, Update};
pub use possible::PossibleCall;
pub use routes::{RouteMatches, RouteName};
pub use scan::source::Tree;
pub use siblings::RepoTie;
pub use update::suspects::Trial;
pub use upkeep::age::Age;
pub use upkeep::check::Drift;
pub use upkeep::forget::Forgotten;

/// Changes with any code or dependency that decides a stored graph.
pub const FINGERPRINT: &str = env!("GRAPHIFY_FINGERPRINT");
