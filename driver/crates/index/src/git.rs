//! Starts git without any of the helpers that a repo can configure.

use std::path::Path;
use std::process::Command;

/// Git in `folder`, for commands that open no file of the work tree. The only helpers that those could start are a
/// file-system monitor and the fetch of a missing object, and both are off.
pub(crate) fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.args(["--no-pager", "-c", "core.fsmonitor="]).current_dir(folder);
    // An empty list of protocols stops the versions of git that do not know the first of these.
    git.envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", ""), ("GIT_OPTIONAL_LOCKS", "0")]);
    // A git hook that runs graphify has these set for its own repo.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"] {
        git.env_remove(variable);
    }
    git
}
