//! Typed writes, one file a concern. The caller owns the transaction, and abandons it whole on any error.
//!
//! Rows are replaced a file at a time: `store.delete_resolution(file)`, then `store.add_resolution(file, …)`.

mod communities;
pub(crate) mod edits;
pub(crate) mod files;
pub(crate) mod ports;
pub(crate) mod recount;
pub(crate) mod resolutions;
