//! What follows from the graph as a whole: its figures, its hubs and its communities.
//!
//! Each is worked out from the stored rows in path order, so none depends on the edits that led to them. The summary
//! is cheap and follows every update. Communities take every edge, and wait for a build: after a refresh, a new
//! `billing/tax.py` is counted at once and has no community yet.

pub(crate) mod communities;
mod labels;
pub(crate) mod parts;
pub(crate) mod summary;

use graphify_facts::Kind;

/// Whether a definition of this kind can stand for the code around it. A field, a route or a namespace cannot.
fn is_landmark(kind: Kind) -> bool {
    !matches!(kind, Kind::File | Kind::Namespace | Kind::Field | Kind::Variant | Kind::TypeParam | Kind::Route)
}
