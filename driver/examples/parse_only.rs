//! The floor under a build's time: reads and parses every source file below a folder on all cores, and keeps nothing.

use std::path::PathBuf;

use graphify_languages::Dialect;
use rayon::prelude::*;

/// The driver's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: parse_only DIR")?);
    let files: Vec<_> = ignore::Walk::new(&root).flatten().map(ignore::DirEntry::into_path).collect();
    let definitions = |file: &PathBuf| {
        let path = file.strip_prefix(&root).ok()?.to_str()?;
        let (dialect, bytes) = (Dialect::of(path)?, std::fs::read(file).ok()?);
        Some(dialect.extract(path, &String::from_utf8_lossy(&bytes)).symbols.len())
    };
    let pool = rayon::ThreadPoolBuilder::new().stack_size(256 << 20).build()?;
    println!("{} definitions", pool.install(|| files.par_iter().filter_map(definitions).sum::<usize>()));
    Ok(())
}
