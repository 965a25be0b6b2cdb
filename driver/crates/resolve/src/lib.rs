//! Turns facts into edges. This crate does no I/O, and knows no parser and no language.
//!
//! A [`Resolver`] resolves one file at a time. For each file it starts a fresh [`Evaluator`], which works out the
//! [`Ty`] of an expression on demand and reads other files lazily through the [`Workspace`]. No evaluated value
//! outlives the file, so a file's edges depend on the workspace alone: not on threads, nor on the order of files, nor
//! on where a cycle was entered. Where languages differ, the evaluator asks their [`Rules`].
//!
//! Every question put to another file is recorded as a [`ReadKey`], misses included. After an edit, [`stale_reads`]
//! says which answers changed, and only the files that asked need to be resolved again.

mod calls;
mod edges;
mod eval;
mod files;
mod generics;
mod in_memory;
mod lineage;
mod loose;
mod members;
mod overloads;
mod reads;
mod resolver;
mod rules;
mod scopes;
mod staleness;
mod structure;
mod ty;
mod unit;
mod workspace;

pub use calls::Args;
pub use edges::{Edge, Edges, Resolution, SymbolId, Tally, Unresolved, Why};
pub use eval::Evaluator;
pub use files::{Files, Located};
pub use in_memory::InMemory;
pub use loose::{Lack, LooseName};
pub use members::Ask;
pub use overloads::{Chosen, Fit};
pub use reads::ReadKey;
pub use resolver::{Resolver, RulesOf};
pub use rules::{BaseOrder, Members, Rules, Style};
pub use scopes::MAX_OVERLOADS;
pub use staleness::{Change, stale_reads};
pub use ty::{Bound, Env, Ty};
pub use unit::{Decl, Unit};
pub use workspace::{FileId, Workspace};
