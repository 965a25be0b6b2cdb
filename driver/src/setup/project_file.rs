//! A text file that is known to lie inside the project, and is replaced whole or not at all.

use std::fs::{self, Permissions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

const BYTE_ORDER_MARK: &str = "\u{feff}";
const MAX_MEBIBYTES: u64 = 16;

pub struct ProjectFile {
    /// With links resolved, so that replacing the file leaves a link to it in place.
    path: PathBuf,
    existing: Option<(String, Permissions)>,
}

impl ProjectFile {
    /// `root` has its links resolved. The file need not exist.
    pub fn read(root: &Path, relative: &str) -> Result<Self> {
        let mut path = root.to_owned();
        for part in relative.split('/') {
            path.push(part);
            if path.is_symlink() {
                path = path.canonicalize().with_context(|| format!("{part} is a broken link; remove it"))?;
                ensure!(path.starts_with(root), "{part} is a link out of the project; replace it with a copy");
            }
        }
        let metadata = match fs::metadata(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self { path, existing: None }),
            metadata => metadata?,
        };
        ensure!(metadata.is_file(), "it is not a regular file; move it away");
        ensure!(metadata.len() <= MAX_MEBIBYTES << 20, "it is larger than {MAX_MEBIBYTES} MiB");
        let text = fs::read_to_string(&path).context("it cannot be read as UTF-8 text")?;
        Ok(Self { path, existing: Some((text, metadata.permissions())) })
    }

    /// The text without its byte-order mark, if the file exists.
    pub fn text(&self) -> Option<&str> {
        self.existing.as_ref().map(|(text, _)| text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text))
    }

    /// Keeps the file's byte-order mark and permissions. The rename also spares any other hard link to it.
    pub fn replace(&self, text: &str) -> Result<()> {
        let folder = self.path.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
        if let Some((old, permissions)) = &self.existing {
            draft.as_file().set_permissions(permissions.clone())?;
            if old.starts_with(BYTE_ORDER_MARK) {
                draft.write_all(BYTE_ORDER_MARK.as_bytes())?;
            }
        }
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(&self.path)?;
        Ok(())
    }
}
