//! What the other repos of a folder add to an answer about one of them.

use serde::{Deserialize, Serialize};

/// One sibling's use of what the answer is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SiblingUse {
    pub repo: String,
    /// Resolved references.
    pub uses: usize,
    /// The lines that the change broke, or may have.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub broken: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}
