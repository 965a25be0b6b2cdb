//! What git knows about a checkout: which files it tracks, and where the user's own ignore rules are.
//!
//! Starting git costs as much as a whole query. So its answers are kept in `git.cache` with the stamps of the files that
//! they came from, and it is asked again only after something like `git add` or `git config`.

use std::ffi::OsStr;
use std::fs;
use std::hash::BuildHasher;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use bitcode::{Decode, Encode};
use graphify_store::{OutDir, Stamp};
use rustc_hash::FxBuildHasher;

use super::source::read_outside;
use crate::FINGERPRINT;

pub(crate) const GIT_CACHE: &str = "git.cache";
/// The file may have been planted.
const MAX_CACHE_BYTES: u64 = 1 << 28;

/// A checkout, seen from one of its folders.
pub(super) struct Checkout {
    pub top: PathBuf,
    /// The files of ignore rules that are not in the tree, the weakest first.
    pub excludes: Vec<PathBuf>,
    pub answers: Arc<Answers>,
}

/// What git said in one folder.
#[derive(Default, Encode, Decode)]
pub(super) struct Answers {
    /// The folder, its git directory and the environment.
    question: Vec<u8>,
    /// Each file that the answers depend on, with its stamp if it exists.
    witnesses: Vec<(Vec<u8>, Option<[u8; 8]>)>,
    /// The sorted hashes of the tracked paths, and of the folders above them.
    tracked: Vec<u64>,
    excludes_file: Option<Vec<u8>>,
    pub ignores_case: bool,
    /// How many tracked files a sparse checkout leaves out.
    pub left_out: u64,
    pub has_failed: bool,
}

impl Answers {
    /// Whether git tracks this file, or one below this folder. The path starts at the folder that was asked about.
    pub(super) fn tracks(&self, path: &str) -> bool {
        self.tracked.binary_search(&FxBuildHasher.hash_one(path.as_bytes())).is_ok()
    }

    pub(super) fn tracks_nothing(&self) -> bool {
        self.tracked.is_empty()
    }

    /// The answers, and whether they can be kept.
    fn ask(folder: &Path, top: &Path, git_dir: &Path, question: Vec<u8>) -> (Self, bool) {
        let _span = tracing::info_span!("git").entered();
        let git = |arguments: &[&str]| {
            let mut git = crate::git::command(folder);
            let output = git.arg("--git-dir").arg(git_dir).arg("--work-tree").arg(top).args(arguments).output().ok()?;
            output.status.success().then_some(output.stdout)
        };
        let mut answers = Self { question, ..Self::default() };
        let mut witnesses = vec![git_dir.join("index"), git_dir.join("config.worktree"), "/etc/gitconfig".into()];
        witnesses.extend(std::env::home_dir().map(|home| home.join(".gitconfig")));
        witnesses.extend(user_file("config"));
        witnesses.extend(std::env::var_os("GIT_CONFIG_GLOBAL").map(PathBuf::from));

        // Each setting is `file:origin\0key\nvalue\0`.
        let now = SystemTime::now();
        let settings = git(&["config", "--list", "--show-origin", "-z"]).unwrap_or_default();
        let mut fields = settings.split(|&byte| byte == 0);
        while let Some((origin, setting)) = fields.next().zip(fields.next()) {
            witnesses.extend(origin.strip_prefix(b"file:").map(|file| folder.join(path(file))));
            if let Some(file) = setting.strip_prefix(b"core.excludesfile\n") {
                answers.excludes_file = Some(file.to_vec());
            } else if let Some(value) = setting.strip_prefix(b"core.ignorecase\n") {
                answers.ignores_case = value == b"true";
            }
        }
        witnesses.sort_unstable();
        witnesses.dedup();
        let mut is_settled = true;
        for witness in witnesses {
            let file = fs::metadata(&witness).ok();
            is_settled &= file.as_ref().is_none_or(|file| Stamp::settled(file, now).is_some());
            answers
                .witnesses
                .push((witness.as_os_str().as_bytes().to_vec(), file.map(|file| Stamp::of(&file).to_bytes())));
        }

        if git_dir.join("index").is_file() {
            match git(&["ls-files", "-t", "-z"]) {
                Some(listing) => answers.track(folder, &listing),
                None => answers.has_failed = true,
            }
        }
        let can_be_kept = is_settled && !answers.has_failed;
        (answers, can_be_kept)
    }

    /// Each entry of the listing is a tag, a space and a path. The tag `S` marks what a checkout may leave out.
    fn track(&mut self, folder: &Path, listing: &[u8]) {
        for (tag, file) in listing.split(|&byte| byte == 0).filter_map(|entry| entry.split_at_checked(2)) {
            self.left_out += u64::from(tag == b"S " && folder.join(path(file)).symlink_metadata().is_err());
            let ends = (0..file.len()).filter(|&at| file[at] == b'/').chain([file.len()]);
            self.tracked.extend(ends.map(|end| FxBuildHasher.hash_one(&file[..end])));
        }
        self.tracked.sort_unstable();
        self.tracked.dedup();
    }

    fn are_current(&self) -> bool {
        let stamp = |file: &[u8]| fs::metadata(path(file)).ok().map(|file| Stamp::of(&file).to_bytes());
        self.witnesses.iter().all(|(file, then)| stamp(file) == *then)
    }
}

/// The checkouts that one walk meets: the root's, and its submodules.
pub(super) struct Checkouts<'a> {
    out: &'a OutDir,
    cached: Vec<Arc<Answers>>,
    /// Each with whether it is new.
    to_keep: Mutex<Vec<(Arc<Answers>, bool)>>,
}

impl<'a> Checkouts<'a> {
    /// A cache that is missing, damaged or from elsewhere counts as empty.
    pub(super) fn load(out: &'a OutDir) -> Self {
        let bytes = out.read(GIT_CACHE, MAX_CACHE_BYTES).unwrap_or_default();
        let body = bytes.split_first_chunk().filter(|(sum, body)| **sum == checksum(out, body));
        let cached = body.and_then(|(_, body)| bitcode::decode(body).ok()).unwrap_or_default();
        Self { out, cached, to_keep: Mutex::default() }
    }

    /// The checkout that `folder` is in, if any.
    pub(super) fn around(&self, folder: &Path) -> Option<Checkout> {
        let top = folder.ancestors().find(|above| above.join(".git").exists())?;
        // In a worktree or a submodule, `.git` is a file that names the directory.
        let pointer = |file: PathBuf| Some(read_outside(&file)?.trim_start_matches("gitdir:").trim().to_owned());
        let git_dir = top.join(pointer(top.join(".git")).as_deref().unwrap_or(".git"));
        let shared_dir = git_dir.join(pointer(git_dir.join("commondir")).unwrap_or_default());

        let steers_git =
            |name: &OsStr| name == "HOME" || name == "XDG_CONFIG_HOME" || name.as_bytes().starts_with(b"GIT_CONFIG");
        let mut environment: Vec<_> = std::env::vars_os().filter(|(name, _)| steers_git(name)).collect();
        environment.sort_unstable();
        let question = blake3::hash(format!("{folder:?} {git_dir:?} {environment:?}").as_bytes()).as_bytes().to_vec();
        let known = self.cached.iter().find(|known| known.question == question && known.are_current());
        let (answers, can_be_kept) = known.map(|known| (Arc::clone(known), true)).unwrap_or_else(|| {
            let (answers, can_be_kept) = Answers::ask(folder, top, &git_dir, question);
            (Arc::new(answers), can_be_kept)
        });
        if can_be_kept {
            self.to_keep.lock().unwrap_or_else(PoisonError::into_inner).push((Arc::clone(&answers), known.is_none()));
        }

        let users = match answers.excludes_file.as_deref().map(path) {
            None => user_file("ignore"),
            Some(file) => match file.strip_prefix("~") {
                Ok(below) => std::env::home_dir().map(|home| home.join(below)),
                Err(_) => Some(top.join(file)),
            },
        };
        let excludes = users.into_iter().chain([shared_dir.join("info/exclude")]).collect();
        Some(Checkout { top: top.to_owned(), excludes, answers })
    }

    pub(super) fn save(self) {
        let (answers, are_new): (Vec<_>, Vec<_>) = self.to_keep.into_inner().unwrap_or_default().into_iter().unzip();
        if are_new.contains(&true) {
            let body = bitcode::encode(&answers);
            // In a read-only folder, git is asked every time.
            let _ = self.out.overwrite(GIT_CACHE, &[&checksum(self.out, &body), body.as_slice()].concat());
        }
    }
}

/// It fits only in the folder where it was made, and for the driver that made it.
fn checksum(out: &OutDir, body: &[u8]) -> [u8; 32] {
    let inode = fs::metadata(out.path()).map_or(0, |folder| folder.ino());
    blake3::Hasher::new().update(FINGERPRINT.as_bytes()).update(&inode.to_le_bytes()).update(body).finalize().into()
}

/// `~/.config/git/ignore` for `ignore`.
fn user_file(name: &str) -> Option<PathBuf> {
    let chosen = std::env::var_os("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    Some(chosen.or_else(|| Some(std::env::home_dir()?.join(".config")))?.join("git").join(name))
}

fn path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}
