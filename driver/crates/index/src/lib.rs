//! Keeps a repo's code graph in `graphify-out/`, and reads it back.
//!
//! [`Index`] is the way in. [`Index::build`] walks the tree, parses what changed, resolves again the files that read
//! something which changed, and stores the result in SQLite; then it finds communities and writes `graph.json` and
//! `GRAPH_REPORT.md`. [`Index::refresh`] does only the first half, and gives up rather than keep a query waiting.
//! [`Index::open`] gives a [`Graph`], an unchanging view of the last whole graph.
//!
//! The result depends on the tree alone: not on the order of edits, the number of threads or the ids in the database.
//! This crate knows no language and no wire format.

mod age;
mod build;
mod check;
mod communities;
mod community_ties;
mod database;
mod degrees;
mod edits;
mod error;
mod export;
mod forget;
mod git;
mod graph;
mod index;
mod model;
mod options;
mod out_dir;
mod parse;
mod rows;
mod source;
mod store;
mod summary;
mod survey;
mod suspects;
mod update;
mod walk;
mod words;
mod workers;
mod workspace;

pub use age::Age;
pub use check::Drift;
pub use edits::Revision;
pub use error::{Error, Result};
pub use forget::Forgotten;
pub use graph::Graph;
pub use graph::diff::{BrokenReference, Diff, DiffEntry, DiffKind, NoDiff};
pub use graph::edits::Edit;
pub use graph::overview::{Measure, Users};
pub use graph::slices::{Bundle, Census, EdgeFilter};
pub use graphify_facts::{Confidence, Kind, Relation};
pub use index::Index;
pub use model::{
    CallSites, Community, CommunityId, Direction, Edge, FileNote, Hub, LanguageShare, Link, LinkCounts, Node, NodeId,
    Page, PossibleCall, Summary,
};
pub use options::{BuildOptions, Built, Changes, Phase, Progress, Refresh, RefreshLimits, Staleness, Update};
pub use out_dir::{GRAPH_JSON, OUT_DIR, REPORT};
pub use suspects::Trial;
pub use words::{Passage, WordMatches, WordSearch, Wording, split_words, stem};
