//! Derives the fingerprint of everything that decides a file's facts and edges, so that a stored graph is never
//! trusted by a driver that would have made another.

use std::hash::{DefaultHasher, Hash, Hasher};

fn main() -> std::io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for input in ["src", "Cargo.toml", "../facts/src", "../resolve/src"] {
        println!("cargo::rerun-if-changed={input}");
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
