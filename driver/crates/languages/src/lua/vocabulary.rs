//! The names, flags and operations that the walk writes and the rules read.

use graphify_facts::Name;

/// The namespace of globals.
pub const FAMILY: Name = Name::fixed("lua");
