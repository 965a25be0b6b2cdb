//! Git, asked only for what it has stored.
//!
//! `git diff` and `git status` run the filters that a repo configures. These commands run none.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rustc_hash::FxHashMap;

use super::NoDiff;
use crate::scan::source::MAX_FILE_BYTES;

type Result<T> = std::result::Result<T, NoDiff>;

/// A folder of a git checkout. Every path is relative to that folder, and none leads out of it.
pub(super) struct Git {
    folder: PathBuf,
    git_dir: PathBuf,
}

/// A file or a submodule in a commit.
pub(super) struct Stored {
    pub object: String,
    pub is_submodule: bool,
    pub is_link: bool,
}

/// A file in git's index.
pub(super) struct Staged {
    pub object: String,
    /// A sparse checkout leaves it out.
    pub is_sparse: bool,
    /// The seconds and nanoseconds of its last status change when git saw it hold `object`.
    pub changed_at: Option<(i64, i64)>,
}

impl Git {
    pub(super) fn open(folder: &Path) -> Result<Self> {
        if !folder.ancestors().any(|above| above.join(".git").exists()) {
            return Err(NoDiff::NotGit);
        }
        let mut git = Self { folder: folder.to_owned(), git_dir: PathBuf::new() };
        git.git_dir = git.line(&["rev-parse", "--absolute-git-dir"])?.ok_or(NoDiff::NotGit)?.into();
        if git.is_own_history() { Ok(git) } else { Err(NoDiff::ForeignHistory) }
    }

    /// A `.git` file can name any repository on the machine. A real worktree's is named back by that repository.
    fn is_own_history(&self) -> bool {
        let is_ours = |dot_git: &Path| self.folder.ancestors().any(|above| above.join(".git") == dot_git);
        let named_back = |dir: &Path| {
            let link = Some(dir.join("gitdir")).filter(|link| link.is_file())?;
            dir.join(fs::read_to_string(link).ok()?.trim_end()).canonicalize().ok()
        };
        self.git_dir.ancestors().any(|dir| is_ours(dir) || named_back(dir).is_some_and(|dot_git| is_ours(&dot_git)))
    }

    /// The commit that a revision names, if any.
    pub(super) fn commit(&self, revision: &str) -> Result<Option<String>> {
        if revision.contains('\0') || revision.starts_with('^') {
            return Ok(None);
        }
        self.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")])
    }

    pub(super) fn merge_base(&self, one: &str, other: &str) -> Result<Option<String>> {
        self.line(&["merge-base", one, other])
    }

    pub(super) fn is_shallow(&self) -> Result<bool> {
        Ok(self.line(&["rev-parse", "--is-shallow-repository"])?.is_some_and(|answer| answer == "true"))
    }

    /// The files that git neither tracks nor ignores. Another repository is one entry, with a trailing `/`.
    pub(super) fn untracked(&self) -> Result<Vec<String>> {
        let listing = self.text(&["ls-files", "--others", "--exclude-standard", "-z"])?.unwrap_or_default();
        Ok(listing.split_terminator('\0').map(str::to_owned).collect())
    }

    /// The name that a regular file's bytes would have as a blob, for a file that is too large to hold.
    pub(super) fn object_of(&self, path: &str) -> Option<String> {
        self.line(&["hash-object", "--no-filters", "--", path]).ok()?
    }

    /// What a commit holds, symbolic links included.
    pub(super) fn tree(&self, commit: &str) -> Result<Vec<(String, Stored)>> {
        let listing = self.text(&["ls-tree", "-r", "-z", commit])?.unwrap_or_default();
        let entries = listing.split('\0').filter_map(|entry| {
            let (fields, path) = entry.split_once('\t')?;
            let (is_submodule, is_link) = (fields.starts_with("16"), fields.starts_with("12"));
            Some((path.to_owned(), Stored { object: fields.rsplit(' ').next()?.into(), is_submodule, is_link }))
        });
        Ok(entries.collect())
    }

    /// Git's index, whose record of times saves reading the files that were not touched.
    pub(super) fn staged(&self) -> Result<FxHashMap<String, Staged>> {
        let written = fs::metadata(self.git_dir.join("index")).and_then(|index| index.modified()).ok();
        let written = written.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok()).unwrap_or_default();
        let written = (written.as_secs().cast_signed(), i64::from(written.subsec_nanos()));
        let listing = self.text(&["ls-files", "--stage", "-t", "--debug", "-z"])?.unwrap_or_default();

        // Each entry is `tag mode object stage\tpath\0`, and then indented lines of which the first is its ctime.
        let mut staged = FxHashMap::default();
        let mut rest = listing.as_str();
        while let Some((entry, details)) = rest.split_once('\0') {
            rest = details;
            while let Some((_, after)) = rest.strip_prefix("  ").and_then(|line| line.split_once('\n')) {
                rest = after;
            }
            let Some((fields, path)) = entry.split_once('\t') else { continue };
            let object = fields.split(' ').nth(2).unwrap_or_default().to_owned();
            // A file written in the same tick as the index may have been written again since.
            let changed_at = ctime(details).filter(|&time| time < written);
            staged.insert(path.to_owned(), Staged { object, is_sparse: fields.starts_with('S'), changed_at });
        }
        Ok(staged)
    }

    /// Hands `each` the content of every blob in turn, or `None` for one too large to be indexed.
    pub(super) fn blobs<T>(&self, wanted: Vec<(T, String)>, mut each: impl FnMut(T, Option<&[u8]>)) -> Result<()> {
        if wanted.is_empty() {
            return Ok(());
        }
        let names: String = wanted.iter().map(|(_, object)| format!("{object}\n")).collect();
        let mut command = self.command(&["cat-file", "--batch", "--buffer"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (input, output) = (child.stdin.take(), child.stdout.take());
        let read = std::thread::scope(|scope| {
            // If this write fails, so does the reading of its answers.
            scope.spawn(|| input.map(|mut input| input.write_all(names.as_bytes())));
            let mut output = BufReader::new(output.ok_or(NoDiff::MissingObjects)?);
            for (item, _) in wanted {
                let mut header = String::new();
                output.read_line(&mut header)?;
                let size = header.trim_end().rsplit(' ').next().and_then(|size| size.parse::<u64>().ok());
                let size = size.ok_or(NoDiff::MissingObjects)?;
                let (mut content, mut bytes) = (output.by_ref().take(size + 1), Vec::new());
                if size <= MAX_FILE_BYTES {
                    content.read_to_end(&mut bytes)?;
                } else {
                    std::io::copy(&mut content, &mut std::io::sink())?;
                }
                each(item, bytes.strip_suffix(b"\n"));
            }
            Ok(())
        });
        child.wait()?;
        read
    }

    fn line(&self, arguments: &[&str]) -> Result<Option<String>> {
        Ok(self.text(arguments)?.map(|text| text.trim_end_matches('\n').to_owned()))
    }

    /// What a command prints, or `None` if it answers no.
    fn text(&self, arguments: &[&str]) -> Result<Option<String>> {
        let output = self.command(arguments).output()?;
        match output.status.code() {
            Some(0) => Ok(Some(String::from_utf8_lossy(&output.stdout).into_owned())),
            Some(1) => Ok(None),
            _ => Err(NoDiff::Git(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().into())),
        }
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut git = crate::git::command(&self.folder);
        git.args(arguments);
        git
    }
}

fn ctime(details: &str) -> Option<(i64, i64)> {
    let (seconds, nanos) = details.lines().next()?.strip_prefix("  ctime: ")?.split_once(':')?;
    Some((seconds.parse().ok()?, nanos.parse().ok()?))
}
