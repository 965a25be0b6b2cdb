//! Typed reads, one file a concern. Every list comes in an order that follows from the source, never from ids.
//!
//! A read is a method of [`Store`](crate::Store) that returns plain data: `store.nodes_named("save")`.

mod communities;
pub(crate) mod edges;
pub(crate) mod edits;
mod facts;
pub(crate) mod files;
pub(crate) mod nodes;
pub(crate) mod overview;
pub(crate) mod possible;
mod routes;
pub(crate) mod slices;
pub(crate) mod usage;
mod word_filters;
