//! The files of a repo that no ignore rule names and no front end reads: templates, SQL, prose, pictures.

use std::cmp::Reverse;
use std::collections::BTreeMap;

/// No text is in these, so nobody need open them to find that out.
const BINARY_EXTENSIONS: &[&str] = &[
    "7z", "a", "avif", "bmp", "bz2", "class", "dll", "dylib", "eot", "exe", "gif", "gz", "ico", "jar", "jpeg", "jpg",
    "mo", "mp3", "mp4", "o", "ogg", "otf", "pdf", "png", "pyc", "so", "tar", "tgz", "tiff", "ttf", "wasm", "wav",
    "webm", "webp", "woff", "woff2", "xz", "zip",
];

#[derive(Debug, Default)]
pub(crate) struct Unread {
    /// Regular files, in no fixed order.
    pub paths: Vec<String>,
    /// How many tracked files a sparse checkout leaves out.
    pub left_out: u64,
}

impl Unread {
    /// Those that may hold text.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &String> {
        self.paths
            .iter()
            .filter(|path| !BINARY_EXTENSIONS.iter().any(|binary| binary.eq_ignore_ascii_case(extension(path))))
    }

    /// How many have each extension, the commonest first. The extension of `Makefile` is empty.
    pub(crate) fn by_extension(&self) -> Vec<(String, u64)> {
        let mut counts = BTreeMap::<&str, u64>::new();
        for path in &self.paths {
            *counts.entry(extension(path)).or_default() += 1;
        }
        let mut counts: Vec<_> = counts.into_iter().map(|(extension, files)| (extension.to_owned(), files)).collect();
        counts.sort_by_key(|&(_, files)| Reverse(files));
        counts
    }
}

fn extension(path: &str) -> &str {
    std::path::Path::new(path).extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}
