//! The embedding model's files in the user's cache.
//!
//! The folder appears whole or not at all, so its absence means that nobody has asked for the model, and anything
//! wrong inside it is damage. Each file is checked against its pinned hash whenever it is read.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, result};

use graphify_api::boundary::{ModelState, ModelStatus};
use ring::digest::{SHA256, digest};

use crate::http;

const HUB: &str = "https://huggingface.co";
const HUB_REPO: &str = "Xenova/all-MiniLM-L6-v2";
/// The longest silence in a download.
const PATIENCE: Duration = Duration::from_secs(120);
const CHUNK_BYTES: u64 = 1 << 16;

struct Pinned {
    /// In the hub's repo.
    path: &'static str,
    name: &'static str,
    bytes: u64,
    sha256: &'static str,
}

const WEIGHTS: Pinned = Pinned {
    path: "onnx/model_quantized.onnx",
    name: "model_quantized.onnx",
    bytes: 22_972_370,
    sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
};
const VOCABULARY: Pinned = Pinned {
    path: "vocab.txt",
    name: "vocab.txt",
    bytes: 231_508,
    sha256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
};

/// Why the model could not be installed, removed or used.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("there is no cache folder for the model; set XDG_CACHE_HOME or HOME to an absolute path")]
    NoCache,
    #[error("cannot use {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("cannot download {url} ({cause}); try again, or give --from a folder that holds the file")]
    Download { url: String, cause: String },
    #[error("{0} is not the expected file: its SHA-256 differs from the pinned one")]
    Mismatch(String),
    #[error("the model failed to run: {0}")]
    Inference(String),
}

pub(super) type Result<T> = result::Result<T, ModelError>;

/// The place of all-MiniLM-L6-v2, which need not be installed.
pub struct Model {
    cache: PathBuf,
}

/// The model's files, known to be the pinned ones.
pub(super) struct Files {
    pub(super) weights: Vec<u8>,
    pub(super) vocabulary: String,
}

impl Model {
    pub const NAME: &str = "all-MiniLM-L6-v2";
    /// The size of its files together.
    pub const BYTES: u64 = WEIGHTS.bytes + VOCABULARY.bytes;

    /// Under `$XDG_CACHE_HOME/graphify`, or else `~/.cache/graphify`.
    pub fn in_user_cache() -> Result<Self> {
        // A relative path would lead into whichever repo the driver runs in.
        let folder = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
        let cache = folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(".cache")));
        Ok(Self { cache: cache.ok_or(ModelError::NoCache)?.join("graphify") })
    }

    /// The folder around [`Model::folder`].
    pub fn cache(&self) -> &Path {
        &self.cache
    }

    pub fn folder(&self) -> PathBuf {
        self.cache.join(Self::NAME)
    }

    /// Whether it was installed, whatever has become of its files since.
    pub fn is_installed(&self) -> bool {
        self.folder().exists()
    }

    /// Fails if a file is missing or damaged.
    pub fn check(&self) -> Result<()> {
        self.read().map(drop)
    }

    pub fn status(&self) -> ModelStatus {
        let (state, error) = match self.is_installed().then(|| self.check()) {
            None => (ModelState::Absent, None),
            Some(Ok(())) => (ModelState::Installed, None),
            Some(Err(damage)) => (ModelState::Damaged, Some(damage.to_string())),
        };
        let bytes_done = if state == ModelState::Installed { Self::BYTES } else { 0 };
        ModelStatus { name: Self::NAME.to_owned(), state, bytes_done, bytes: Self::BYTES, error }
    }

    pub(super) fn read(&self) -> Result<Files> {
        let read = |file: &Pinned| file.read(&self.folder().join(file.name), &mut |_| {});
        Ok(Files { weights: read(&WEIGHTS)?, vocabulary: String::from_utf8_lossy(&read(&VOCABULARY)?).into_owned() })
    }

    /// Copies the files `from` a folder, or else downloads them. `progress` hears how many bytes have arrived.
    pub fn install(&self, from: Option<&Path>, progress: &mut dyn FnMut(u64)) -> Result<()> {
        fs::create_dir_all(&self.cache).map_err(at(&self.cache))?;
        let mut contents = Vec::new();
        let mut before = 0;
        for file in [&VOCABULARY, &WEIGHTS] {
            let progress = &mut |bytes| progress(before + bytes);
            let content = match from {
                Some(folder) if folder.join(file.path).exists() => file.read(&folder.join(file.path), progress),
                Some(folder) => file.read(&folder.join(file.name), progress),
                None => file.download(progress),
            };
            contents.push((file.name, content?));
            before += file.bytes;
        }
        let draft = tempfile::tempdir_in(&self.cache).map_err(at(&self.cache))?;
        for (name, content) in contents {
            fs::write(draft.path().join(name), content).map_err(at(&self.cache))?;
        }
        self.remove()?;
        fs::rename(draft.path(), self.folder()).map_err(at(&self.folder()))
    }

    pub fn remove(&self) -> Result<()> {
        match fs::remove_dir_all(self.folder()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.map_err(at(&self.folder())),
        }
    }
}

impl Pinned {
    fn read(&self, path: &Path, progress: &mut dyn FnMut(u64)) -> Result<Vec<u8>> {
        let content = File::open(path).and_then(|file| self.take(file, progress)).map_err(at(path))?;
        self.verified(content, path.display().to_string())
    }

    /// `HF_ENDPOINT` names a mirror, as it does for the hub's own clients.
    fn download(&self, progress: &mut dyn FnMut(u64)) -> Result<Vec<u8>> {
        let hub = env::var("HF_ENDPOINT").ok().filter(|hub| !hub.is_empty());
        let url =
            format!("{}/{HUB_REPO}/resolve/main/{}", hub.as_deref().unwrap_or(HUB).trim_end_matches('/'), self.path);
        let failed = |cause: &dyn ToString| ModelError::Download { url: url.clone(), cause: cause.to_string() };
        let client = http::client().timeout_per_read(Some(PATIENCE)).build().new_agent();
        let response = client.get(&url).call().map_err(|error| failed(&error))?;
        let content = self.take(response.into_body().into_reader(), progress).map_err(|error| failed(&error))?;
        self.verified(content, url)
    }

    /// Reads at most one byte more than the file should have.
    fn take(&self, source: impl Read, progress: &mut dyn FnMut(u64)) -> io::Result<Vec<u8>> {
        let mut source = source.take(self.bytes + 1);
        let mut content = Vec::with_capacity(self.bytes as usize + 1);
        while source.by_ref().take(CHUNK_BYTES).read_to_end(&mut content)? > 0 {
            progress(content.len() as u64);
        }
        Ok(content)
    }

    fn verified(&self, content: Vec<u8>, origin: String) -> Result<Vec<u8>> {
        let hash: String = digest(&SHA256, &content).as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
        if hash == self.sha256 { Ok(content) } else { Err(ModelError::Mismatch(origin)) }
    }
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> ModelError {
    move |cause| ModelError::Io { path: path.to_owned(), cause }
}
