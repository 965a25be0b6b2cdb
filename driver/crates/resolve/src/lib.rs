//! Turns facts into edges. This crate does no I/O, and knows no parser and no language.
//!
//! A [`Resolver`] resolves one file at a time. For each file it starts a fresh [`Evaluator`], which works out the
//! [`Ty`] of an expression on demand and reads other files lazily through the [`Workspace`]. No evaluated value
//! outlives the file, so a file's edges depend on the workspace alone: not on threads, nor on the order of files, nor
//! on where a cycle was entered. Where languages differ, the evaluator asks their [`Rules`].
//!
//! Every question put to another file is recorded as a [`ReadKey`], misses included. After an edit, [`stale_reads`]
//! says which answers changed, and only the files that asked need to be resolved again.

mod edges;
mod files;
mod in_memory;
mod incremental;
mod infer;
mod lookup;
mod resolver;
mod rules;
mod ty;
mod unit;
mod workspace;

pub use edges::arguments::{FormerSignature, FormerSignatures, Misfit, Mismatch};
pub use edges::loose::{Lack, LooseName};
pub use edges::unresolved::{Unresolved, Why};
pub use edges::{Edge, Edges, Resolution, SymbolId, Tally};
pub use files::{Files, Located};
pub use in_memory::InMemory;
pub use incremental::reads::ReadKey;
pub use incremental::staleness::{Change, stale_reads};
pub use infer::Evaluator;
pub use infer::calls::Args;
pub use infer::memo::Value;
pub use infer::overloads::{Chosen, Fit};
pub use lookup::members::Ask;
pub use lookup::scopes::MAX_OVERLOADS;
pub use resolver::{Resolver, RulesOf};
pub use rules::{BaseOrder, CallRules, InheritanceRules, Members, NameRules, Rules, Style, ValueRules};
pub use ty::{Candidate, Env, Ty};
pub use unit::{Decl, Origin, Unit};
pub use workspace::{FileId, Workspace};
