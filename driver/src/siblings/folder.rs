//! Which repos a question covers where there are no switches: on the command line and over MCP.

use std::collections::VecDeque;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use graphify_index::Index;
use graphify_languages::Dialect;

use crate::answer::Location;
use crate::boundary::discovery::{MAX_DEPTH, MAX_REPOS, SKIPPED};

/// How far above a repo its folder is looked for.
const MAX_HEIGHT: usize = 3;
const MAX_TIME: Duration = Duration::from_secs(5);
/// A front end reads these, but they are no source.
const CONFIGURATION: &[&str] =
    &["json", "jsonc", "toml", "yaml", "cfg", "ini", "mod", "work", "xml", "props", "targets"];

/// Where the caller stands, and how far it may look.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    /// Paths in a reply start here.
    pub here: &'a Path,
    /// Nothing above `here` may be read.
    pub is_confined: bool,
}

/// `own` with its siblings, or the set that `all` asks for. `None` means all only in a folder that holds just repos.
pub fn widen(own: Location, all: Option<bool>, caller: Caller) -> Result<Location> {
    if all.unwrap_or_else(|| holds_only_repos(&own.root)) {
        let repos = repos_in(&own.root)?;
        return Ok(match repos.iter().any(|repo| !repo.is_empty()) {
            true => Location::of_set(own.root, own.repo, repos),
            false => around(&own.root, caller, true)?.unwrap_or(own),
        });
    }
    // A folder that cannot be searched costs no answer about the repo itself.
    let folder = around(&own.root, caller, false).ok().flatten().filter(|_| own.tree.is_none());
    Ok(Location { folder: folder.map(Box::new), ..own })
}

/// The set that the repo at `root` is in: that of a folder which was built with `all`, or of the caller's own folder
/// if that `is_asked` for. No other repo is read unasked.
fn around(root: &Path, Caller { here, is_confined }: Caller, is_asked: bool) -> Result<Option<Location>> {
    let mut above = root.ancestors().skip(1).take(MAX_HEIGHT).filter(|folder| !is_confined || folder.starts_with(here));
    let is_chosen = |folder: &&Path| (is_asked && *folder == here) || !Index::set_folders(folder).is_empty();
    let Some(folder) = above.find(is_chosen) else { return Ok(None) };
    let repos = repos_in(folder)?;
    let is_member = repos.iter().any(|repo| folder.join(repo) == root);
    Ok(is_member.then(|| Location::of_set(folder.to_owned(), way(here, folder), repos)))
}

pub fn way(from: &Path, to: &Path) -> String {
    match (to.strip_prefix(from), from.strip_prefix(to)) {
        _ if from == to => ".".to_owned(),
        (Ok(below), _) => below.to_string_lossy().into_owned(),
        (_, Ok(below)) => vec![".."; below.components().count()].join("/"),
        _ => to.to_string_lossy().into_owned(),
    }
}

/// Whether `folder` has repos in it, and no source outside them.
pub fn holds_only_repos(folder: &Path) -> bool {
    !folder.join(".git").exists() && Contents::of(folder, true).is_ok_and(|it| !it.has_source && !it.repos.is_empty())
}

/// The repos in `folder`, with `""` for the folder itself if it has source of its own.
fn repos_in(folder: &Path) -> Result<Vec<String>> {
    let Contents { mut repos, has_source } = Contents::of(folder, false)?;
    repos.extend(has_source.then(String::new));
    Ok(repos)
}

#[derive(Default)]
struct Contents {
    repos: Vec<String>,
    has_source: bool,
}

impl Contents {
    /// Enters no repo.
    fn of(folder: &Path, ends_at_source: bool) -> Result<Self> {
        let (mut contents, deadline) = (Self::default(), Instant::now() + MAX_TIME);
        let mut waiting = VecDeque::from([(String::new(), 0)]);
        while let Some((directory, depth)) = waiting.pop_front().filter(|_| !(ends_at_source && contents.has_source)) {
            ensure!(
                contents.repos.len() <= MAX_REPOS && Instant::now() < deadline,
                "{} is too large to take all of its repos; name a folder of at most {MAX_REPOS}",
                folder.display()
            );
            for entry in fs::read_dir(folder.join(&directory)).into_iter().flatten().flatten() {
                let (Ok(kind), Ok(name)) = (entry.file_type(), entry.file_name().into_string()) else { continue };
                if name.starts_with('.') {
                    continue;
                } else if !kind.is_dir() {
                    contents.has_source |= kind.is_file() && is_source(&name);
                } else if entry.path().join(".git").exists() {
                    contents.repos.extend((!is_copy(&entry.path(), folder)).then(|| format!("{directory}{name}")));
                } else if depth < MAX_DEPTH
                    && !SKIPPED.contains(&name.as_str())
                    && !entry.path().join("pyvenv.cfg").exists()
                {
                    waiting.push_back((format!("{directory}{name}/"), depth + 1));
                }
            }
        }
        Ok(contents)
    }
}

fn is_source(name: &str) -> bool {
    Dialect::of(name).is_some()
        && name.rsplit_once('.').is_some_and(|(_, extension)| !CONFIGURATION.contains(&extension))
}

/// Whether `repo` is a worktree or a submodule of another repo in `folder`, which has its code already.
fn is_copy(repo: &Path, folder: &Path) -> bool {
    let pointer = Some(repo.join(".git")).filter(|file| file.is_file()).and_then(|file| fs::read_to_string(file).ok());
    let history = pointer.and_then(|text| repo.join(text.strip_prefix("gitdir:")?.trim()).canonicalize().ok());
    history
        .is_some_and(|history| history.strip_prefix(folder).is_ok_and(|inner| inner.iter().any(|part| part == ".git")))
}
