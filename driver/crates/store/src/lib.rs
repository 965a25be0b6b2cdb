//! The only owner of SQLite, of the layout of ids and of the files in `graphify-out/`.
//!
//! A [`Store`] is one connection to `graph.db`. Its methods are typed reads and writes, one file of `read/` or `write/`
//! for each concern, so no SQL leaves this crate. A [`WordStore`] is the same for `words.db`.
//!
//! This crate knows no language, and never opens a file of the repo.

mod database;
mod error;
mod ids;
mod lists;
mod model;
mod out_dir;
mod probes;
mod read;
mod role;
mod rows;
mod seal;
mod stamp;
mod state;
mod words;
mod write;

pub use database::{DATABASE, Replacement, SIDE_FILES, Store};
pub use error::{Error, Result};
pub use ids::NodeId;
pub use model::{
    CallSites, Community, CommunityId, Direction, Edge, FileNote, Hub, LanguageShare, Link, LinkCounts, Node, Page,
    Summary,
};
pub use out_dir::{Draft, FileLock, GRAPH_JSON, IGNORE_ALL, IGNORE_FILE, LOCK, OUT_DIR, OutDir, REPORT};
pub use probes::ProbeRecord;
pub use read::edges::Site;
pub use read::edits::{Edit, Revision};
pub use read::files::{Digest, Record, Records, SourceFile};
pub use read::nodes::Standing;
pub use read::overview::{Measure, Users};
pub use read::possible::UnknownSite;
pub use read::slices::{Bundle, Census, EdgeFilter};
pub use read::usage::Import;
pub use role::{Marks, Role};
pub use seal::SEAL;
pub use stamp::Stamp;
pub use state::State;
pub use words::{NewSegment, SegmentId, Span, TermPostings, WORD_FILES, WordFile, WordSnapshot, WordStore};
pub use write::edits::Digests;
pub use write::files::{Parsed, Reading};
pub use write::ports::StoredPorts;
pub use write::recount::Recount;
pub use write::resolutions::Resolved;
