//! Lists the files of a repo that belong in its graph, which in a checkout are those that git tracks or would add.
//!
//! Folders are read in parallel. A folder's listing tells which ignore files it has, so a walk costs one `stat` for
//! each source file, a look at each that may be a script, and nothing for any other.

use std::fs::{self, DirEntry, FileType};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::SystemTime;

use graphify_languages::Dialect;
use graphify_store::{Marks, OutDir, Stamp};
use rayon::Scope;

use super::checkouts::{Checkout, Checkouts};
use super::rules::{ATTRIBUTES, GIT_IGNORE, OWN_IGNORE, Rules, Verdict};
use super::source::{MAX_FILE_BYTES, Skip, Tree};
use super::unread::Unread;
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
    pub marks: Marks,
    pub dialect: std::result::Result<Dialect, Skip>,
}

/// What a walk found.
pub(crate) struct Listing {
    /// In path order.
    pub entries: Vec<Entry>,
    pub unread: Unread,
}

/// Whether a walk keeps what git told it for the next one, which is its only write.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Caching {
    Keep,
    ReadOnly,
}

pub(crate) fn walk(root: &Path, tree: &Tree, workers: &Workers, caching: Caching) -> Result<Listing> {
    if tree.repos().is_some() {
        return crate::siblings::walk(tree, workers, caching);
    }
    let _span = tracing::info_span!("walk").entered();
    // An unreadable root must not pass for an empty repo.
    fs::read_dir(root).map_err(Error::at(root))?;
    let out = OutDir::of(root)?;
    let (found, findings) = mpsc::channel();
    let walk = Walk { root, tree, checkouts: Checkouts::load(&out), found };
    let rules = walk.checkout("").map(|checkout| Rules::at_root(root, &checkout)).unwrap_or_default();
    workers.scope(|scope| {
        walk.folder(scope, String::new(), &Inherited { rules, submodules: Arc::default() }, Verdict::Wanted)
    });
    if caching == Caching::Keep {
        walk.checkouts.save();
    }

    let (mut entries, mut unread) = (Vec::new(), Unread::default());
    for finding in findings.try_iter() {
        match finding {
            Finding::Entry(entry) => entries.push(entry),
            Finding::Unread(path) => unread.paths.push(path),
            Finding::LeftOut(files) => unread.left_out += files,
        }
    }
    entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    // Two names that are not UTF-8 can print alike.
    entries.dedup_by(|a, b| a.path == b.path);
    super::embedded::mark(&mut entries, &unread.paths);
    Ok(Listing { entries, unread })
}

enum Finding {
    Entry(Entry),
    Unread(String),
    /// The number of files that a sparse checkout lacks.
    LeftOut(u64),
}

/// What the folders above have said.
#[derive(Clone)]
struct Inherited {
    rules: Rules,
    /// Each with a trailing `/`.
    submodules: Arc<Vec<String>>,
}

struct Walk<'a> {
    root: &'a Path,
    tree: &'a Tree,
    checkouts: Checkouts<'a>,
    found: Sender<Finding>,
}

impl Walk<'_> {
    /// `folder` is empty or ends with `/`.
    fn folder<'s>(&'s self, scope: &Scope<'s>, folder: String, inherited: &Inherited, verdict: Verdict) {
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
        if verdict != Verdict::Wanted && INSTALLED_MARKERS.into_iter().any(has) {
            return self.skip(folder, Skip::Installed);
        }

        let mut own = inherited.clone();
        if !folder.is_empty() {
            own.rules.only_tracked = verdict == Verdict::Tracked;
            if let Some(checkout) = (is_repo && has(".git")).then(|| self.checkout(&folder)).flatten() {
                own.rules.enter_checkout(&folder, &checkout);
            }
        }
        if is_repo {
            own.submodules = Arc::new(if has(".gitmodules") { self.submodules(&folder) } else { Vec::new() });
        }
        for name in [GIT_IGNORE, OWN_IGNORE, ATTRIBUTES].into_iter().filter(|name| has(name)) {
            if self.setting(&folder, name).is_some_and(|text| own.rules.add(&folder, name, &text).is_err()) {
                self.skip(format!("{folder}{name}"), Skip::Unreadable(std::io::ErrorKind::InvalidData));
            }
        }

        let own = Arc::new(own);
        for (name, child) in &children {
            let shown = name.to_string_lossy();
            let path = format!("{folder}{shown}");
            let Ok(kind) = child.file_type() else { continue };
            if TOOL_FOLDERS.contains(&&*shown) {
                continue;
            }
            if !kind.is_dir() {
                self.file(path, child, kind, &own.rules);
                continue;
            }
            let verdict = own.rules.verdict(&path, true);
            let path = path + "/";
            if verdict == Verdict::Ignored {
            } else if name.to_str().is_none() {
                self.skip(path, Skip::BadName);
            } else if name == "node_modules" && verdict != Verdict::Wanted {
                self.skip(path, Skip::Installed);
            } else {
                let own = Arc::clone(&own);
                scope.spawn(move |scope| self.folder(scope, path, &own, verdict));
            }
        }
    }

    fn file(&self, path: String, file: &DirEntry, kind: FileType, rules: &Rules) {
        let hides_folder = kind.is_symlink() && file.path().is_dir();
        if rules.verdict(&path, hides_folder) == Verdict::Ignored {
            return;
        }
        let dialect = match self.tree.dialect(&path) {
            Some(dialect) if !kind.is_symlink() => dialect,
            Some(_) => return self.skip(path, Skip::Link),
            None if hides_folder => return self.skip(path, Skip::Link),
            None if kind.is_file() => return self.report(Finding::Unread(path)),
            None => return,
        };
        // The clock is read first, so that a write after the `stat` is also after `now`.
        let now = SystemTime::now();
        match file.metadata() {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
            Err(error) => self.skip(path, error.into()),
            Ok(_) if file.file_name().to_str().is_none() => self.skip(path, Skip::BadName),
            Ok(metadata) if !metadata.is_file() => self.skip(path, Skip::Special),
            Ok(metadata) if metadata.len() > MAX_FILE_BYTES => self.skip(path, Skip::TooLarge),
            Ok(_) if [".min.js", ".min.mjs", ".min.cjs"].iter().any(|end| path.ends_with(end)) => {
                self.skip(path, Skip::Minified);
            }
            Ok(metadata) => {
                let (stamp, marks) = (Stamp::settled(&metadata, now), rules.marks(&path));
                self.report(Finding::Entry(Entry { path, stamp, bytes: metadata.len(), marks, dialect: Ok(dialect) }));
            }
        }
    }

    fn checkout(&self, folder: &str) -> Option<Checkout> {
        let checkout = self.checkouts.around(&self.root.join(folder))?;
        if checkout.answers.has_failed {
            self.skip(format!("{folder}.git/"), Skip::Untold);
        }
        self.report(Finding::LeftOut(checkout.answers.left_out));
        Some(checkout)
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
        self.report(Finding::Entry(Entry { path, stamp: None, bytes: 0, marks: Marks::default(), dialect: Err(why) }));
    }

    fn report(&self, finding: Finding) {
        // The receiver outlives the walk.
        let _ = self.found.send(finding);
    }
}
