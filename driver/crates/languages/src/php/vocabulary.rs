//! The names, flags and operations that the walk writes and the rules read.

use graphify_facts::Name;

/// The global namespace.
pub const FAMILY: Name = Name::fixed("php");
