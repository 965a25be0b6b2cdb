//! What can be asked of graphify and what it answers, shared by the plugin and the driver.
//!
//! A [`Tool`] turns a call's JSON arguments into a [`Request`], and [`RepoPath`] checks the `repo` that came with
//! them. The driver answers with a [`Reply`], whose lines of repo text are still whole, so that a host can mask
//! secrets in them. The last step on every route is [`Reply::shorten`], then [`Reply::to_json`] or printing.
//!
//! This crate does no I/O and also compiles for wasm32.

pub mod boundary;
pub mod limits;
pub mod page;
pub mod push;
mod reply;
mod repo_path;
mod request;
pub mod route;
mod tool;
pub mod wire;

pub use reply::*;
pub use repo_path::{RepoPath, RepoPathError};
pub use request::find::{FindMode, FindRequest};
pub use request::impact::ImpactRequest;
pub use request::map::{MapOrder, MapRequest, MapShow};
pub use request::{BuildRequest, Direction, ExplainRequest, PathRequest, Request};
pub use tool::{Annotations, ArgumentError, Tool, asks_for_all};
