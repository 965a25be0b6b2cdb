//! Lists the files of a repo that belong in its graph, with git's meaning of ignore files.
//!
//! Folders are read in parallel. A folder's listing tells which ignore files it has, so a walk costs one `stat` for
//! each source file and none for anything else.

use std::fs::{self, DirEntry};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::{SystemTime, UNIX_EPOCH};

use graphify_languages::Dialect;
use graphify_store::Stamp;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rayon::Scope;

use super::source::{MAX_FILE_BYTES, Skip, Tree};
use crate::workers::Workers;
use crate::{Error, OUT_DIR, Result};

/// Folders that belong to tools, at any depth. They are not worth a mention.
const TOOL_FOLDERS: [&str; 6] = [".git", ".hg", ".svn", ".jj", ".peckboard", OUT_DIR];
/// Files that mark their folder as a Python environment or a cache.
const INSTALLED_MARKERS: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];

/// A file to read, or a file or folder to report as skipped.
pub(crate) struct Entry {
    pub path: String,
    pub stamp: Option<Stamp>,
    /// 0 for what is skipped.
    pub bytes: u64,
    pub dialect: std::result::Result<Dialect, Skip>,
}

/// The repo's entries in path order.
pub(crate) fn walk(root: &Path, tree: &Tree, workers: &Workers) -> Result<Vec<Entry>> {
    // An unreadable root must not pass for an empty repo.
    fs::read_dir(root).map_err(Error::at(root))?;
    let (found, listing) = mpsc::channel();
    let walk = Walk { root, tree, found };
    workers.scope(|scope| walk.folder(scope, String::new(), &Rules::default(), true));
    let mut entries: Vec<Entry> = listing.try_iter().collect();
    entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    // Two names that are not UTF-8 can print alike.
    entries.dedup_by(|a, b| a.path == b.path);
    Ok(entries)
}

/// One ignore file, and the length of its folder's path.
type Layer = Arc<(usize, Gitignore)>;

/// What the folders above have said. Later layers win.
#[derive(Clone, Default)]
struct Rules {
    git: Vec<Layer>,
    graphify: Vec<Layer>,
    /// Each with a trailing `/`.
    submodules: Arc<Vec<String>>,
}

impl Rules {
    fn verdict(&self, path: &str, is_dir: bool) -> Match<()> {
        let layers = self.git.iter().chain(&self.graphify).rev();
        let mut verdicts = layers.map(|layer| layer.1.matched(&path[layer.0..], is_dir).map(|_| ()));
        verdicts.find(|verdict| !verdict.is_none()).unwrap_or(Match::None)
    }
}

struct Walk<'a> {
    root: &'a Path,
    tree: &'a Tree,
    found: Sender<Entry>,
}

impl Walk<'_> {
    /// `folder` is empty or ends with `/`. It is `wanted` if it is the root or a `!` rule names it.
    fn folder<'s>(&'s self, scope: &Scope<'s>, folder: String, inherited: &Rules, wanted: bool) {
        let listing = fs::read_dir(self.root.join(&folder)).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
        let children: Vec<_> = match listing {
            Ok(children) => children.into_iter().map(|child| (child.file_name(), child)).collect(),
            Err(error) => return self.skip(folder, error.into()),
        };
        let has = |wanted: &str| children.iter().any(|(name, _)| name == wanted);
        let is_repo = folder.is_empty() || inherited.submodules.contains(&folder);
        if !is_repo && has(".git") {
            return self.skip(folder, Skip::OtherRepo);
        }
        if !wanted && INSTALLED_MARKERS.into_iter().any(has) {
            return self.skip(folder, Skip::Installed);
        }

        let mut rules = inherited.clone();
        if is_repo {
            // A submodule answers to its own ignore files, not to its parent's.
            rules.git.clear();
            if self.root.join(&folder).join(".git/info/exclude").exists() {
                rules.git.extend(self.layer(&folder, ".git/info/exclude"));
            }
            rules.submodules = Arc::new(if has(".gitmodules") { self.submodules(&folder) } else { Vec::new() });
        }
        for (name, layers) in [(".gitignore", &mut rules.git), (".graphifyignore", &mut rules.graphify)] {
            if has(name) {
                layers.extend(self.layer(&folder, name));
            }
        }

        let rules = Arc::new(rules);
        for (name, child) in &children {
            let shown = name.to_string_lossy();
            let path = format!("{folder}{shown}");
            let Ok(kind) = child.file_type() else { continue };
            if TOOL_FOLDERS.contains(&&*shown) {
                continue;
            }
            if !kind.is_dir() {
                self.file(path, child, kind.is_symlink(), &rules);
                continue;
            }
            let verdict = rules.verdict(&path, true);
            let (path, wanted) = (path + "/", verdict.is_whitelist());
            if verdict.is_ignore() {
            } else if name.to_str().is_none() {
                self.skip(path, Skip::BadName);
            } else if name == "node_modules" && !wanted {
                self.skip(path, Skip::Installed);
            } else {
                let rules = Arc::clone(&rules);
                scope.spawn(move |scope| self.folder(scope, path, &rules, wanted));
            }
        }
    }

    fn file(&self, path: String, file: &DirEntry, is_link: bool, rules: &Rules) {
        let dialect = Dialect::of(&path);
        let hides_folder = is_link && file.path().is_dir();
        if (dialect.is_none() && !hides_folder) || rules.verdict(&path, hides_folder).is_ignore() {
            return;
        }
        let Some(dialect) = dialect.filter(|_| !is_link) else { return self.skip(path, Skip::Link) };
        // The clock is read first, so that a write after the `stat` is also after `now`.
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        match file.metadata() {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
            Err(error) => self.skip(path, error.into()),
            Ok(_) if file.file_name().to_str().is_none() => self.skip(path, Skip::BadName),
            Ok(metadata) if !metadata.is_file() => self.skip(path, Skip::Special),
            Ok(metadata) if metadata.len() > MAX_FILE_BYTES => self.skip(path, Skip::TooLarge),
            Ok(_) if [".min.js", ".min.mjs", ".min.cjs"].iter().any(|end| path.ends_with(end)) => {
                self.skip(path, Skip::Minified);
            }
            Ok(metadata) => self.report(Entry {
                path,
                stamp: Stamp::settled(&metadata, now),
                bytes: metadata.len(),
                dialect: Ok(dialect),
            }),
        }
    }

    fn layer(&self, folder: &str, name: &str) -> Option<Layer> {
        let mut patterns = GitignoreBuilder::new(".");
        for line in self.setting(folder, name)?.lines() {
            // To git, a malformed pattern is one that matches nothing.
            let _ = patterns.add_line(None, line);
        }
        match patterns.build() {
            Ok(patterns) => Some(Arc::new((folder.len(), patterns))),
            Err(_) => {
                self.skip(format!("{folder}{name}"), Skip::Unreadable(std::io::ErrorKind::InvalidData));
                None
            }
        }
    }

    fn submodules(&self, folder: &str) -> Vec<String> {
        let text = self.setting(folder, ".gitmodules").unwrap_or_default();
        let paths = text.lines().filter_map(|line| line.split_once('=')).filter(|(key, _)| key.trim() == "path");
        paths.map(|(_, path)| format!("{folder}{}/", path.trim().trim_matches('"').trim_end_matches('/'))).collect()
    }

    /// The text of a file that steers the walk. One that cannot be read is reported.
    fn setting(&self, folder: &str, name: &str) -> Option<String> {
        let path = format!("{folder}{name}");
        self.tree.text(&path).map_err(|skip| self.skip(path, skip)).ok()
    }

    fn skip(&self, path: String, why: Skip) {
        self.report(Entry { path, stamp: None, bytes: 0, dialect: Err(why) });
    }

    fn report(&self, entry: Entry) {
        // The receiver outlives the walk.
        let _ = self.found.send(entry);
    }
}
