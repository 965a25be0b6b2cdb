//! Every language that graphify reads. This crate knows no database and opens no file.
//!
//! A language is one folder and one row of [`FRONT_ENDS`]. Its front end turns the text of one file into facts, its
//! `Rules` tell the shared evaluator how names and members are found, and its stubs describe as much of its library
//! as the repo's own types pass through. [`Dialect::of`] picks the front end for a path.
//!
//! The same job has the same file name in every folder:
//!
//! | File | Job |
//! |---|---|
//! | `mod.rs` | The row of the table, and an overview. |
//! | `vocabulary.rs` | The spaces, flags and operations that the walk writes and the rules read. |
//! | `rewrite.rs` | Respells what the grammar cannot read, with every position kept. |
//! | `walker.rs` | The state of the walk over one file. |
//! | `imports.rs`, `definitions.rs`, `classes.rs`, `members.rs`, `functions.rs` | The walk over declarations. |
//! | `statements.rs`, `exprs.rs`, `calls.rs`, `types.rs`, `narrowing.rs` | The walk over code. |
//! | `manifest.rs`, `modules.rs` | What a project declares, and where an import leads. |
//! | `packaging.rs` | The package that a manifest publishes, and those that it needs. |
//! | `installed.rs` | Where the language's package manager puts a package. |
//! | `rules.rs` | The answers to the evaluator, with `lookup.rs`, `overloads.rs` and `operations.rs`. |
//! | `testing.rs` | How the language's runners find tests. |
//! | `library.*` | The stubs. |

mod dialect;
mod front_end;
mod installed;
mod literals;
mod notebook;
mod packaging;
mod reach;
mod shared;
mod shebang;

mod c;
mod cpp;
mod csharp;
mod dart;
mod go;
mod java;
mod kotlin;
mod lua;
mod php;
mod python;
mod r;
mod ruby;
mod rust;
mod scala;
mod swift;
mod templates;
mod typescript;

pub use dialect::{Dialect, names, rules};
use front_end::FrontEnd;
pub use installed::{holds_packages, read_installed};
pub use literals::Literal;
pub use packaging::{Declared, Ecosystem};

/// A [`graphify_facts::LanguageId`] is a place in this table.
#[rustfmt::skip]
const FRONT_ENDS: &[FrontEnd] = &[
    python::FRONT_END,
    typescript::FRONT_END,
    rust::FRONT_END,
    go::FRONT_END,
    java::FRONT_END,
    kotlin::FRONT_END,
    c::FRONT_END,
    scala::FRONT_END,
    dart::FRONT_END,
    csharp::FRONT_END,
    r::FRONT_END,
    swift::FRONT_END,
    php::FRONT_END,
    lua::FRONT_END,
    ruby::FRONT_END,
    cpp::FRONT_END,
    templates::FRONT_END,
];
