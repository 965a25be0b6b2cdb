//! Turns facts into edges. This crate does no I/O, and knows no parser and no language.
//!
//! A [`Resolver`] resolves one file at a time. For each file it starts a fresh [`Evaluator`], which works out the
//! [`Ty`] of an expression on demand and reads other files lazily through the [`Workspace`]. No evaluated value
//! outlives the file, so a file's edges depend on the workspace alone: not on threads, nor on the order of files, nor
//! on where a cycle was entered. Where languages differ, the evaluator asks their [`Rules`]. A [`Framework`] adds
//! what no language says, and emits [`Port`]s.
//!
//! Every question put to another file is recorded as a [`ReadKey`], misses included. After an edit, [`stale_reads`]
//! says which answers changed, and only the files that asked need to be resolved again.

mod edges;
mod files;
mod flow;
mod framework;
mod in_memory;
mod incremental;
mod infer;
mod installed;
mod lookup;
mod ports;
mod repos;
mod resolver;
mod rules;
mod trace;
mod ty;
mod unit;
mod workspace;

pub use edges::account::{Account, Detail};
pub use edges::arguments::{FormerSignature, FormerSignatures, Misfit, Mismatch};
pub use edges::loose::{Lack, LooseName};
pub use edges::unresolved::{Unresolved, Why};
pub use edges::{Edge, Edges, Resolution, SymbolId, Tally};
pub use files::{Files, Located};
pub use framework::Framework;
pub use in_memory::InMemory;
pub use incremental::reads::ReadKey;
pub use incremental::staleness::{Change, stale_reads};
pub use incremental::tables::ReadSet;
pub use infer::Evaluator;
pub use infer::calls::Args;
pub use infer::memo::Value;
pub use infer::overloads::{Chosen, Fit};
pub use installed::{InstalledFiles, InstalledRules, Probe, Probed};
pub use lookup::members::Ask;
pub use lookup::scopes::{MAX_OVERLOADS, nearness};
pub use ports::{ANY_METHOD, Asked, Joined, Mount, NAMED_URL, Port, Request, Route};
pub use repos::{Repo, Repos, SiblingPackage};
pub use resolver::{Resolver, RulesOf};
pub use rules::{BaseOrder, CallRules, InheritanceRules, Members, NameRules, Rules, Style, ValueRules};
pub use trace::Source;
pub use trace::path::Path;
pub use trace::term::{Call, CallSite, Term};
pub use trace::text::{HOLE, joined};
pub use ty::{Candidate, Env, Ty};
pub use unit::{Decl, Origin, Unit};
pub use workspace::{FileId, Stubs, Workspace};
