//! What the plugin tells a chat unasked: the orientation in its prompt, and the pack added to a turn.

use serde::{Deserialize, Serialize};

use crate::{Definition, RepoPath};

/// A repo as of its last build, so that it is the same from turn to turn. Each list has its largest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Orientation {
    pub files: u64,
    pub definitions: u64,
    pub languages: Vec<String>,
    pub communities: Vec<String>,
    pub hubs: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackQuestion {
    /// Each with its [`Pack::revision`] of the previous turn, if there was one.
    pub repos: Vec<(RepoPath, Option<i64>)>,
    /// What to find, if the message is long enough.
    pub words: Option<String>,
}

/// One repo's pointers for a turn, best first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pack {
    /// Stands for the edits so far.
    pub revision: i64,
    /// Each `symbol` is `user -> missing name`, and each `at` the line that still names it.
    pub broken: Vec<Definition>,
    pub matches: Vec<Definition>,
    pub changed: Vec<Definition>,
    /// The `at` of each is the file that it was in.
    pub removed: Vec<Definition>,
    /// What depends on the changed and the removed.
    pub affected: Vec<Definition>,
}
