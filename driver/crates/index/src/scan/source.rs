//! Reading a repo's files as text, and the reasons for leaving one out.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cap_std::ambient_authority;
use cap_std::fs::{Dir, DirEntry};
use graphify_languages::Dialect;

use crate::{Error, Result};

/// With one of these at its top, a repo in `shop/` is itself what `import shop` means.
const PACKAGE_MARKERS: [&str; 2] = ["__init__.py", "__init__.pyi"];
const MAX_FILE_MIB: u64 = 10;
pub(crate) const MAX_FILE_BYTES: u64 = MAX_FILE_MIB << 20;
/// The kernel reads no more of a `#!` line.
const SHEBANG_BYTES: u64 = 256;
/// No one types a line this long.
const ENORMOUS_LINE: usize = 5_000;
/// Minified code ends a statement at least this often, which a long string or a table of data does not.
const BYTES_PER_STATEMENT: usize = 400;

/// Why a file or folder that no ignore rule names is not in the graph.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Skip {
    #[error("a symbolic link, which is never followed")]
    Link,
    #[error("not a regular file")]
    Special,
    #[error("its name is not valid UTF-8")]
    BadName,
    #[error("larger than {MAX_FILE_MIB} MiB")]
    TooLarge,
    #[error("binary: it holds NUL bytes")]
    Binary,
    #[error("minified")]
    Minified,
    #[error("another git repository or worktree; build its graph there")]
    OtherRepo,
    #[error("installed packages or a cache; a `!` rule in .graphifyignore brings it in")]
    Installed,
    #[error("unreadable: {0}")]
    Unreadable(io::ErrorKind),
    #[error("git could not list its tracked files, so any that an ignore rule names are missing")]
    Untold,
    #[error("the parser failed on it, which is a bug in graphify")]
    ParserFailed,
    #[error("it killed a build: reading it takes more memory, stack or time than there is")]
    Deadly,
}

impl From<io::Error> for Skip {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error.kind())
    }
}

/// A repo's folder, opened so that no path or link can lead out of it. In the tree of a set of repos, that holds for
/// each of them, and nothing beside them can be read.
pub struct Tree {
    root: PathBuf,
    /// One for each of `repos`, or else that of the root alone.
    dirs: Vec<Dir>,
    /// Sorted.
    repos: Option<Arc<[String]>>,
}

impl Tree {
    pub(crate) fn open(root: &Path) -> Result<Self> {
        Ok(Self { root: root.to_owned(), dirs: vec![open_dir(root)?], repos: None })
    }

    pub(crate) fn of_repos(root: &Path, repos: &Arc<[String]>) -> Result<Self> {
        let dirs = repos.iter().map(|repo| open_dir(&root.join(repo))).collect::<Result<_>>()?;
        Ok(Self { root: root.to_owned(), dirs, repos: Some(Arc::clone(repos)) })
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    pub(crate) fn repos(&self) -> Option<&[String]> {
        self.repos.as_deref()
    }

    /// The place among [`Tree::repos`] of the innermost at or around `path`.
    pub(crate) fn repo_of(&self, path: &str) -> Option<usize> {
        let repos = self.repos()?;
        let mut folders =
            [path].into_iter().chain(path.rmatch_indices('/').map(|(slash, _)| &path[..slash])).chain([""]);
        folders.find_map(|folder| repos.binary_search_by(|repo| repo.as_str().cmp(folder)).ok())
    }

    /// The folder that `path` is opened in, and the way from there.
    fn place<'p>(&self, path: &'p str) -> io::Result<(&Dir, &'p str)> {
        let Some(repos) = self.repos() else { return Ok((&self.dirs[0], path)) };
        let repo = self.repo_of(path).ok_or(io::ErrorKind::NotFound)?;
        Ok((&self.dirs[repo], path[repos[repo].len()..].trim_start_matches('/')))
    }

    /// The folder's own name if code may import it by that, and else nothing, so that no other graph depends on it.
    pub(crate) fn package_name(&self) -> &str {
        let is_package = PACKAGE_MARKERS.iter().any(|marker| self.has(marker));
        self.root.file_name().filter(|_| is_package).and_then(|name| name.to_str()).unwrap_or_default()
    }

    /// Where a path leads through links, unless that is nowhere or out of its repo.
    pub(crate) fn real_path(&self, path: &str) -> Option<String> {
        let (dir, inner) = self.place(path).ok()?;
        Some([path.strip_suffix(inner)?, dir.canonicalize(inner).ok()?.to_str()?].concat())
    }

    pub(crate) fn is_folder(&self, path: &str) -> bool {
        self.place(path).is_ok_and(|(dir, inner)| dir.is_dir(inner))
    }

    /// The names of the folders in a folder, sorted. A link is none.
    pub(crate) fn folders_in(&self, folder: &str) -> Vec<String> {
        self.entries_in(folder, |entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
    }

    fn entries_in(&self, folder: &str, is_wanted: fn(&DirEntry) -> bool) -> Vec<String> {
        let entries = self.place(folder).and_then(|(dir, inner)| dir.read_dir(format!("./{inner}")));
        let wanted = entries.into_iter().flatten().flatten().filter(is_wanted);
        let mut names: Vec<String> = wanted.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort_unstable();
        names
    }

    pub(crate) fn bytes(&self, path: &str) -> std::result::Result<Vec<u8>, Skip> {
        let (dir, path) = self.place(path)?;
        // Opening a FIFO would block for ever, so look first.
        let metadata = dir.symlink_metadata(path)?;
        if !metadata.is_file() {
            return Err(if metadata.is_symlink() { Skip::Link } else { Skip::Special });
        }
        if metadata.len() > MAX_FILE_BYTES {
            return Err(Skip::TooLarge);
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        dir.open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn names_in(&self, folder: &str) -> Vec<String> {
        self.entries_in(folder, |_| true)
    }

    /// The text of a file, if its bytes are still those that had this `digest`.
    pub fn text_with_digest(&self, path: &str, digest: &[u8; 32]) -> Option<String> {
        let bytes = self.bytes(path).ok().filter(|bytes| blake3::hash(bytes).as_bytes() == digest)?;
        Some(Decoded::from(bytes.as_slice()).text)
    }

    /// The dialect of a file, by its name or else by its first line. Only the latter takes a look at the file.
    pub(crate) fn dialect(&self, path: &str) -> Option<Dialect> {
        Dialect::of(path).or_else(|| {
            let (dir, inner) = self.place(path).ok()?;
            let is_file = Dialect::may_be_script(path) && dir.symlink_metadata(inner).ok()?.is_file();
            let mut start = Vec::with_capacity(SHEBANG_BYTES as usize);
            is_file.then(|| dir.open(inner))?.ok()?.take(SHEBANG_BYTES).read_to_end(&mut start).ok()?;
            Dialect::of_text(path, &Decoded::from(start.as_slice()).text)
        })
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.place(path).and_then(|(dir, inner)| dir.symlink_metadata(inner)).is_ok()
    }

    pub(crate) fn text(&self, path: &str) -> std::result::Result<String, Skip> {
        Ok(Decoded::from(self.bytes(path)?.as_slice()).text)
    }
}

fn open_dir(root: &Path) -> Result<Dir> {
    Dir::open_ambient_dir(root, ambient_authority()).map_err(Error::at(root))
}

/// The text of one of git's own files, which can lie outside the repo's folder.
pub(super) fn read_outside(path: &Path) -> Option<String> {
    std::fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= MAX_FILE_BYTES)?;
    Some(Decoded::from(std::fs::read(path).ok()?.as_slice()).text)
}

/// A file's text without its byte-order mark, and with `\n` for line ends.
pub(crate) struct Decoded {
    pub text: String,
    /// Whether bytes had to be replaced.
    pub malformed: bool,
}

impl From<&[u8]> for Decoded {
    fn from(bytes: &[u8]) -> Self {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        // Among line feeds, a carriage return by itself ends no line for git or an editor.
        let line_end = if text.contains('\n') { "\r\n" } else { "\r" };
        let text = if text.contains('\r') { text.replace(line_end, "\n") } else { text.into_owned() };
        Self { text, malformed }
    }
}

impl Decoded {
    /// Refuses text that no one wrote as source code.
    pub(crate) fn into_source(self) -> std::result::Result<Self, Skip> {
        // Like git, look only at the start: real source can hold a NUL in a string.
        if self.text.bytes().take(8_000).any(|byte| byte == 0) {
            return Err(Skip::Binary);
        }
        let is_packed =
            |line: &&str| line.len() > ENORMOUS_LINE && line.matches(';').count() > line.len() / BYTES_PER_STATEMENT;
        let packed: usize = self.text.lines().filter(is_packed).map(str::len).sum();
        // A notebook's outputs can hold a minified library, and are not parsed.
        let is_notebook = || self.text.starts_with('{') && self.text.contains("\"nbformat\"");
        if packed > self.text.len() / 2 && !is_notebook() { Err(Skip::Minified) } else { Ok(self) }
    }
}
