//! The names, flags and operations that the walk writes and the rules read.

use graphify_facts::{Name, Space};

pub const FAMILY: Name = Name::fixed("python");

/// Python has one space for all names.
pub const NAMES: Space = Space::ALL;
