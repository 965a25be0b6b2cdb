//! What one source file says, in no particular language.
//!
//! A front end walks one file and tells a [`Builder`] what it finds. The result is an [`Extraction`]: the
//! [`Symbol`]s that become nodes, and the [`Facts`] from which edges are resolved later. Facts are flat arrays:
//! [`Def`]s, each of which is also a scope; [`Entry`]s, which bind a name in a scope; [`Expr`]s, which describe
//! values and types; and [`Site`]s, the places that may become edges.
//!
//! Local variables do not appear in facts. The builder replaces each use of one by the expression that it holds at
//! that point, so expressions carry no positions and can be compared between two versions of a file.

mod builder;
mod def;
mod expr;
mod facts;
pub mod inflection;
mod name;
mod symbol;

pub use builder::{Arm, Builder, Fork, Head, Language, MAX_NESTING, TestCandidate, TestConventions, TestMarks};
pub use def::{Def, DefId, Flags, Kind, Param, Passing};
pub use expr::{Arg, Expr, ExprId, List, Op};
pub use facts::{DecodeError, Entry, Facts, Flow, Handover, LanguageId, Reach, Site};
pub use name::{Name, Space};
pub use symbol::{
    Arity, Confidence, EntryPoint, Extraction, Problem, Relation, Symbol, SymbolKey, TestRole, Through, Visibility,
};
