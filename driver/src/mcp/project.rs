//! The directories that a server may read, and the one that a call's `repo` names.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use graphify_api::{RepoPath, RepoPathError, asks_for_all};
use graphify_index::Index;
use serde_json::Value;

use crate::answer::Location;
use crate::boundary::Folder;
use crate::siblings::folder::{Caller, widen};

pub struct Project {
    /// Where relative paths start. Like every path here, it has its links resolved.
    base: PathBuf,
    /// The client's roots.
    others: Vec<PathBuf>,
    /// The user named it with `--repo`.
    is_chosen: bool,
}

/// What a call is about.
pub struct Target {
    pub location: Location,
    pub index: Index,
    /// For a linked worktree, the index of its main checkout.
    pub main: Option<Index>,
}

impl Project {
    pub fn chosen(base: PathBuf) -> Self {
        Self { base, others: Vec::new(), is_chosen: true }
    }

    /// Clients start servers anywhere, often in the home directory, so the working directory comes last.
    pub fn find(root_uris: &[String]) -> Result<Self> {
        let here = env::current_dir().and_then(fs::canonicalize);
        let directory = |path: PathBuf| path.canonicalize().ok().filter(|path| path.is_dir());
        let mut roots: Vec<_> = root_uris.iter().filter_map(|uri| directory(path_of(uri)?)).collect();
        if roots.is_empty() {
            roots.extend(env::var_os("CLAUDE_PROJECT_DIR").and_then(|path| directory(path.into())));
        }
        let around = here.as_ref().ok().and_then(|here| {
            let worktree = Worktree::around(here).filter(|worktree| roots.iter().any(|root| worktree.belongs_to(root)));
            worktree.map(|worktree| worktree.top).or_else(|| roots.iter().find(|root| here.starts_with(root)).cloned())
        });
        let base = match around.or_else(|| roots.first().cloned()) {
            Some(base) => base,
            None => here.context("cannot open the working directory; start the server with --repo DIR")?,
        };
        Ok(Self { base, others: roots, is_chosen: false })
    }

    pub fn target(&self, arguments: &Value) -> Result<Target> {
        let (index, repo) = match RepoPath::from_arguments(arguments) {
            Err(RepoPathError::Absolute(path)) => self.absolute(&path)?,
            repo => {
                let repo = repo?;
                (Folder::at(self.base.clone()).index(&repo)?, repo.to_string())
            }
        };
        let root = index.root().to_owned();
        self.spare_home(&index)?;
        let worktree = Worktree::around(&root);
        let main = worktree.as_ref().and_then(|worktree| {
            let main = worktree.repository.parent()?.join(root.strip_prefix(&worktree.top).ok()?);
            Index::new(&main).ok().filter(|main| self.roots().any(|root| main.root().starts_with(root)))
        });
        let tree = worktree.filter(|_| main.is_some()).map(|worktree| worktree.top.to_string_lossy().into_owned());
        let own =
            Location { tree, main: main.as_ref().map(|main| main.root().to_owned()), ..Location::of_repo(root, repo) };
        let location = widen(own, asks_for_all(arguments)?, Caller { here: &self.base, is_confined: true })?;
        let index = location.index()?;
        self.spare_home(&index)?;
        Ok(Target { main: main.filter(|_| location.set.is_none()), location, index })
    }

    fn spare_home(&self, index: &Index) -> Result<()> {
        let root = index.root();
        let holds_home =
            env::home_dir().and_then(|home| home.canonicalize().ok()).is_some_and(|home| home.starts_with(root));
        ensure!(
            self.is_chosen || !holds_home || index.open().is_ok(),
            "{} is a home directory or holds one, and the client named no project; give the project's path as `repo`, \
             or start the server with --repo DIR",
            root.display()
        );
        Ok(())
    }

    fn roots(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.base].into_iter().chain(&self.others)
    }

    fn absolute(&self, path: &str) -> Result<(Index, String)> {
        let is_ours = |real: &PathBuf| {
            let worktree = Worktree::around(real);
            self.roots()
                .any(|root| real.starts_with(root) || worktree.as_ref().is_some_and(|tree| tree.belongs_to(root)))
        };
        let real = Path::new(path).canonicalize().ok().filter(is_ours).filter(|real| real.is_dir());
        let real = real.with_context(|| {
            format!("`repo` {path:?} is no directory of the project {} or of its worktrees", self.base.display())
        })?;
        let name = real.strip_prefix(&self.base).unwrap_or(&real).to_string_lossy().into_owned();
        Ok((crate::trial::index(&real)?, if name.is_empty() { ".".to_owned() } else { name }))
    }
}

/// `file:///home/me/my%20app` or `file://localhost/home/me/app`
fn path_of(uri: &str) -> Option<PathBuf> {
    let path = uri.strip_prefix("file://")?;
    let path = Some(path.strip_prefix("localhost").unwrap_or(path)).filter(|path| path.starts_with('/'))?;
    Some(OsString::from_vec(percent_encoding::percent_decode_str(path).collect()).into())
}

/// A linked worktree of git.
struct Worktree {
    top: PathBuf,
    /// The `.git` directory that lists it.
    repository: PathBuf,
}

impl Worktree {
    /// Its `.git` file can name any repository, so that repository must name it back.
    fn around(path: &Path) -> Option<Self> {
        let top = path.ancestors().find(|above| above.join(".git").exists())?;
        let follow = |file: PathBuf, prefix: &str| {
            let text = fs::read_to_string(Some(&file).filter(|file| file.is_file())?).ok()?;
            file.parent()?.join(text.strip_prefix(prefix)?.trim()).canonicalize().ok()
        };
        let entry = follow(top.join(".git"), "gitdir:")?;
        let repository = entry.parent()?.parent()?.to_owned();
        (follow(entry.join("gitdir"), "")? == top.join(".git")).then(|| Self { top: top.to_owned(), repository })
    }

    fn belongs_to(&self, root: &Path) -> bool {
        self.repository.starts_with(root)
            || Self::around(root).is_some_and(|other| other.top == root && other.repository == self.repository)
    }
}
