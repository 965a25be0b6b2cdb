//! Reading and writing files, inside the caller's folder only. What is read here is not masked.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Caller, Services};

const MAX_READ_BYTES: u64 = 1 << 20;
const MAX_WRITE_BYTES: usize = 8 << 20;

pub(super) fn read_text(_: &Services, caller: &Caller, request: &str) -> Result<Value> {
    let (bytes, size) = read(caller, request)?;
    Ok(json!({"content": String::from_utf8_lossy(&bytes), "size": size, "truncated": size > MAX_READ_BYTES}))
}

pub(super) fn read_base64(_: &Services, caller: &Caller, request: &str) -> Result<Value> {
    let (bytes, size) = read(caller, request)?;
    Ok(json!({"base64": BASE64_STANDARD.encode(bytes), "size": size, "truncated": size > MAX_READ_BYTES}))
}

/// The start of the file, and its whole size.
fn read(caller: &Caller, request: &str) -> Result<(Vec<u8>, u64)> {
    #[derive(Deserialize)]
    struct Source {
        path: String,
    }
    let Source { path } = serde_json::from_str(request)?;
    let real = inside_folder(caller, &path)?;
    ensure!(real.is_file(), "file not found: {path}");
    let file = File::open(real)?;
    let size = file.metadata()?.len();
    let mut bytes = Vec::new();
    file.take(MAX_READ_BYTES).read_to_end(&mut bytes)?;
    Ok((bytes, size))
}

pub(super) fn write(_: &Services, caller: &Caller, request: &str) -> Result<Value> {
    #[derive(Deserialize)]
    struct Change {
        path: String,
        content: String,
        #[serde(default)]
        append: bool,
        #[serde(default)]
        create_dirs: bool,
    }
    let Change { path, content, append, create_dirs } = serde_json::from_str(request)?;
    ensure!(content.len() <= MAX_WRITE_BYTES, "content is larger than {MAX_WRITE_BYTES} bytes");
    let real = inside_folder(caller, &path)?;
    if create_dirs && let Some(parent) = real.parent() {
        fs::create_dir_all(parent)?;
    }
    let mut file = File::options().create(true).write(true).append(append).truncate(!append).open(real)?;
    file.write_all(content.as_bytes())?;
    Ok(json!({"ok": true, "path": path, "bytes_written": content.len(), "appended": append}))
}

fn inside_folder(caller: &Caller, path: &str) -> Result<PathBuf> {
    let root = caller.folder.as_ref().context("this call has no folder")?.root();
    ensure!(
        Path::new(path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)),
        "the path must be relative to the folder, without `..`: {path}"
    );
    let joined = root.join(path);
    // The parts that do not exist yet cannot be links, so the deepest part that does decides where the path leads.
    let existing = joined.ancestors().find(|part| part.symlink_metadata().is_ok());
    let real = existing.and_then(|part| part.canonicalize().ok()).with_context(|| format!("file not found: {path}"))?;
    ensure!(real.starts_with(root), "the path leaves the folder: {path}");
    Ok(joined)
}
