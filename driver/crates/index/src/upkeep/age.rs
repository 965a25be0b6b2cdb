//! How far the last build lies behind the clock and behind `HEAD`.

use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use graphify_store::OutDir;

use crate::{GRAPH_JSON, Result, Summary};

/// Exports are old past either of these.
const OLD_AFTER: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const OLD_AFTER_COMMITS: u64 = 20;

/// The age of the last build, which is that of the communities and the exports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Age {
    pub time: Duration,
    /// The commits that `HEAD` has and the build's had not. `None` outside git, or if git no longer has that commit.
    pub commits_behind: Option<u64>,
    /// There are exports, and they are more than 7 days or 20 commits old.
    pub exports_old: bool,
}

impl Age {
    pub(crate) fn of(root: &Path, out: &OutDir, summary: &Summary) -> Result<Self> {
        let commits_behind = summary.commit.as_deref().and_then(|commit| commits_since(root, commit));
        let many_commits = commits_behind > Some(OLD_AFTER_COMMITS) && out.metadata(GRAPH_JSON)?.is_some();
        Ok(Self {
            time: Duration::from_millis(now().saturating_sub(summary.built_at)),
            commits_behind,
            exports_old: many_commits || exports_have_expired(out)?,
        })
    }
}

/// Goes by the file, since a refresh that replaces the database writes no exports.
pub(crate) fn exports_have_expired(out: &OutDir) -> Result<bool> {
    let age = out.metadata(GRAPH_JSON)?.and_then(|file| file.modified().ok()?.elapsed().ok());
    Ok(age > Some(OLD_AFTER))
}

/// Unix milliseconds.
pub(crate) fn now() -> u64 {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    u64::try_from(now.as_millis()).unwrap_or(u64::MAX)
}

pub(crate) fn head_commit(root: &Path) -> Option<String> {
    git(root, &["rev-parse", "--verify", "--quiet", "HEAD"]).filter(|commit| is_commit_id(commit))
}

fn commits_since(root: &Path, commit: &str) -> Option<u64> {
    // The id comes from the database, which the repo may have planted.
    let range = is_commit_id(commit).then(|| format!("{commit}..HEAD"))?;
    git(root, &["rev-list", "--count", &range, "--"])?.parse().ok()
}

fn is_commit_id(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn git(root: &Path, arguments: &[&str]) -> Option<String> {
    root.join(".git").symlink_metadata().ok()?;
    let output = crate::git::command(root).arg("--git-dir=.git").args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
