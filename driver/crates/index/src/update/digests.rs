//! Tells which definitions an edit changed.
//!
//! Old source is not kept, so every definition has a digest of its own lines: those that belong to no definition
//! inside it. Moving a definition, or editing its neighbour or its member, leaves that digest as it was.

use std::hash::{BuildHasher, Hasher};

use graphify_facts::{Kind, Symbol};
use graphify_store::Digests;
use rustc_hash::{FxBuildHasher, FxHasher};

pub(super) fn digests(text: &str, symbols: &[Symbol]) -> Digests {
    let lines: Vec<u64> = text
        .lines()
        .map(str::trim_end)
        .map(|line| if line.is_empty() { 0 } else { FxBuildHasher.hash_one(line) })
        .collect();
    let index = |line: u32| (line as usize).saturating_sub(1).min(lines.len());
    let mut definitions: Vec<_> = symbols.iter().filter(|symbol| symbol.kind != Kind::File).collect();
    definitions.sort_by_key(|symbol| (symbol.start_line, !symbol.end_line));

    let mut owners = vec![None; lines.len()];
    let mut hashers = Vec::with_capacity(definitions.len());
    for (position, symbol) in definitions.iter().enumerate() {
        let span = index(symbol.start_line)..index(symbol.end_line.saturating_add(1));
        owners.get_mut(span).unwrap_or_default().fill(Some(position));
        // A line that several definitions share has only one owner.
        let mut hasher = FxHasher::default();
        hasher.write_u64(lines.get(index(symbol.line)).copied().unwrap_or_default());
        hashers.push(hasher);
    }
    for (&line, owner) in lines.iter().zip(owners) {
        if let Some(owner) = owner.filter(|_| line != 0) {
            hashers[owner].write_u64(line);
        }
    }
    definitions.iter().zip(hashers).map(|(symbol, hasher)| (symbol.key, hasher.finish() as u32)).collect()
}
