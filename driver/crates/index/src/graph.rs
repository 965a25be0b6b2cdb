//! A stored graph together with the tree that it was made of.

use std::cell::OnceCell;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use graphify_store::Store;

use crate::possible::Packages;
use crate::scan::source::Tree;
use crate::scan::unread::Unread;
use crate::scan::walk::{Caching, walk};
use crate::workers::Workers;
use crate::{Error, Result, Summary};

/// An unchanging view of the last whole graph. A refresh cannot commit while one is open, so drop it soon.
///
/// It has every read of a [`Store`], and adds those of the repo's files. None follows a link out of the repo.
pub struct Graph {
    pub(crate) store: Store,
    pub(crate) tree: Tree,
    summary: Summary,
    unread: OnceLock<Arc<Unread>>,
    pub(crate) packages: OnceCell<Packages>,
}

impl Deref for Graph {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.store
    }
}

impl Graph {
    pub(crate) fn new(store: Store, tree: Tree, unread: Option<Arc<Unread>>) -> Result<Self> {
        store.freeze()?;
        let summary = store.state()?.summary;
        let unread = unread.map(OnceLock::from).unwrap_or_default();
        Ok(Self { store, tree, summary, unread, packages: OnceCell::new() })
    }

    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The text of an indexed file as it is on disk now, decoded as it was for parsing, so that `lines()` counts as
    /// the graph does. Fails with [`Error::Source`] for any other path.
    pub fn source(&self, path: &str) -> Result<String> {
        let refuse = |reason: String| Error::Source { path: path.to_owned(), reason };
        if !self.is_source(path)? {
            return Err(refuse("it is not in the graph".into()));
        }
        self.tree.text(path).map_err(|skip| refuse(skip.to_string()))
    }

    /// The text that the graph was made of, unless the file has changed since.
    pub fn indexed_source(&self, path: &str) -> Result<Option<String>> {
        Ok(self.file_digest(path)?.and_then(|digest| self.tree.text_with_digest(path, &digest)))
    }

    /// The repo's folder, which other threads can read too.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Runs `scan` on all cores over the text of each source file that `admits` lets in. The files come back in path
    /// order, with `None` for those that could not be read, or not by the deadline.
    pub fn scan_sources<T: Send>(
        &self,
        admits: impl Fn(&str) -> bool,
        deadline: Option<Instant>,
        scan: impl Fn(&str) -> T + Sync,
    ) -> Result<Vec<(String, Option<T>)>> {
        let mut paths = self.paths_containing("")?;
        paths.retain(|path| admits(path));
        let tree = &self.tree;
        let read = |path: &String| {
            let in_time = deadline.is_none_or(|deadline| Instant::now() < deadline);
            in_time.then(|| tree.text(path).ok()).flatten().map(|text| scan(&text))
        };
        let mut scanned = Vec::with_capacity(paths.len());
        Workers::new(None)?.pipe(&paths, read, |path, result, _| {
            scanned.push((path.clone(), result));
            Ok(())
        })?;
        scanned.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(scanned)
    }

    /// The regular files without nodes that no ignore rule names and that may hold text, such as templates, SQL and
    /// configuration, sorted. After a refresh this takes no walk.
    pub fn unparsed_files(&self) -> Result<Vec<String>> {
        let mut paths = self.configuration_files()?;
        paths.extend(self.unread()?.texts().cloned());
        paths.sort_unstable();
        paths.dedup();
        Ok(paths)
    }

    /// Whether a sparse checkout leaves out tracked files, of which the graph then knows nothing.
    pub fn is_sparse(&self) -> Result<bool> {
        Ok(self.unread()?.left_out > 0)
    }

    fn unread(&self) -> Result<&Unread> {
        if let Some(unread) = self.unread.get() {
            return Ok(unread);
        }
        let listing = walk(self.tree.root(), &self.tree, &Workers::new(None)?, Caching::ReadOnly)?;
        Ok(self.unread.get_or_init(|| listing.unread.into()))
    }

    /// The text of a manifest or a runner's configuration, or `None` if the repo has no such readable file.
    pub fn project_file(&self, path: &str) -> Option<String> {
        self.tree.text(path).ok()
    }

    /// The names in one of the repo's folders, sorted, for finding a manifest that has no fixed name.
    pub fn project_folder(&self, folder: &str) -> Vec<String> {
        self.tree.names_in(folder)
    }

    /// Whether the repo has a file or a folder at `path`, in the graph or not.
    pub fn has_path(&self, path: &str) -> bool {
        self.tree.has(path)
    }
}
