//! Derives the fingerprint of everything that decides a stored graph, so that one is never built upon by a driver that
//! would have made another.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

/// The crates that only read a graph. Any other, a new one too, counts as shaping it.
const READERS: [&str; 4] = ["api", "diagram", "query", "search"];

fn main() -> std::io::Result<()> {
    // The lock file has the versions of the grammars, the parsers and the text decoder.
    let mut inputs = vec![PathBuf::from("../../../Cargo.lock")];
    for folder in std::fs::read_dir("..")? {
        let folder = folder?.path();
        if folder.join("Cargo.toml").exists() && !READERS.iter().any(|reader| folder.ends_with(reader)) {
            inputs.extend([folder.join("Cargo.toml"), folder.join("src")]);
        }
    }
    inputs.sort();

    let mut hasher = DefaultHasher::new();
    for input in inputs {
        println!("cargo::rerun-if-changed={}", input.display());
        for entry in walkdir::WalkDir::new(input).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                std::fs::read(entry.path())?.hash(&mut hasher);
            }
        }
    }
    println!("cargo::rustc-env=GRAPHIFY_FINGERPRINT={:016x}", hasher.finish());
    Ok(())
}
