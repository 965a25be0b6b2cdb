//! Which tree has a worker's edits. It starts in its worktree, but Peckboard's own edit tools write to the folder root.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use graphify_index::{Index, NoDiff, RefreshLimits};

use super::jail::{Folder, Tree};

const REFRESH_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edited {
    /// The root has not been edited, or that is not known.
    Worktree,
    Root,
    Both,
}

impl Edited {
    pub fn in_trees_of(folder: &Folder, tree: &Tree) -> Self {
        let (Some(main), Some(worktree)) = (&tree.main, &tree.location.tree) else { return Self::Worktree };
        let link = folder.root().join(worktree).join(".git");
        let edited = || {
            // `gitdir: /app/.git/worktrees/1a2b3c4d`, written when the worktree was made.
            let (made, link) = (modified(&link)?, fs::read_to_string(&link).ok()?);
            let name = link.trim_end().rsplit('/').next()?;
            // What was uncommitted in the root before that is not this worker's.
            if !differs(main, &format!("worktrees/{name}/HEAD"), made)? {
                return None;
            }
            let has_own = differs(&tree.index, "main-worktree/HEAD", SystemTime::UNIX_EPOCH)?;
            Some(if has_own { Self::Both } else { Self::Root })
        };
        edited().unwrap_or(Self::Worktree)
    }

    pub fn notice(self) -> Option<&'static str> {
        match self {
            Self::Worktree => None,
            Self::Root => Some("This is about the folder root, which has been edited. Your worktree has no edits."),
            Self::Both => Some("This is about your worktree. The folder root has edits too, which it does not cover."),
        }
    }
}

/// Whether a file has changed since the tree parted from `base`, and after `time`. Committed changes count.
fn differs(index: &Index, base: &str, time: SystemTime) -> Option<bool> {
    let limits = RefreshLimits { deadline: Some(Instant::now() + REFRESH_TIME), ..RefreshLimits::default() };
    index.refresh_quietly(limits).ok()?;
    let diff = match index.open().ok()?.diff(index.root(), Some(base)).ok()? {
        Err(NoDiff::TooLarge) => return Some(true),
        diff => diff.ok()?,
    };
    let mut paths = diff.edits.iter().map(|edit| &edit.node.path).chain(&diff.other_files);
    // A file that was deleted has left its time on a directory above it.
    Some(paths.any(|path| index.root().join(path).ancestors().find_map(modified).is_some_and(|then| then >= time)))
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.symlink_metadata().and_then(|metadata| metadata.modified()).ok()
}
