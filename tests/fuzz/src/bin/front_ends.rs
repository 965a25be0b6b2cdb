//! The front ends and the resolver: any files give facts that can be stored, and edges between real definitions.
//!
//! An input is a repo in the form that the languages' tests use: each file starts with a line `//- path`.

#![no_main]

use std::collections::{BTreeMap, HashSet};
use std::thread;

use graphify_facts::{Extraction, Facts};
use graphify_languages::{Dialect, rules};
use graphify_resolve::{InMemory, Resolver, Workspace};

/// What the driver's workers have.
const STACK_BYTES: usize = 256 << 20;

libfuzzer_sys::fuzz_target!(|repo: &[u8]| {
    let worker = thread::Builder::new().stack_size(STACK_BYTES);
    thread::scope(|scope| drop(worker.spawn_scoped(scope, || check(&String::from_utf8_lossy(repo))).unwrap()));
});

// Changing bytes mostly makes syntax errors. Exchanging whole words also makes valid code that nobody would write, such
// as a class that extends itself.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut tokens: Vec<&[u8]> = data[..size].chunk_by(|a, b| is_word(a) && is_word(b)).collect();
    let words: Vec<usize> = (0..tokens.len()).filter(|&token| is_word(&tokens[token][0])).collect();
    if words.is_empty() || rng.u8(..3) == 0 {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    for _ in 0..rng.u8(1..8) {
        let [to, from] = [(); 2].map(|()| words[rng.usize(..words.len())]);
        match rng.u8(..8) {
            0 => *rng.choice(&mut tokens).unwrap() = rng.choice(["", "é", "\n"]).unwrap().as_bytes(),
            _ => tokens[to] = tokens[from],
        }
    }
    let mutated = tokens.concat();
    let size = mutated.len().min(max_size);
    data[..size].copy_from_slice(&mutated[..size]);
    size
});

fn check(repo: &str) {
    let files = repo.split("//- ").filter_map(|file| file.split_once('\n'));
    let files: BTreeMap<_, _> = files.filter_map(|(path, text)| Some((path, extract(path, text)?))).collect();
    let stored = |file: &Extraction| Facts::from_bytes(&file.facts.to_bytes()).unwrap().into();
    let workspace = InMemory::new(files.iter().map(|(&path, file)| (path.to_owned(), stored(file))));
    let resolver = Resolver::new(&workspace, rules);
    for edge in workspace.ids().flat_map(|file| resolver.resolve(file).edges) {
        for end in [edge.source, edge.target] {
            assert!(files[workspace.path(end.file)].symbols.iter().any(|symbol| symbol.key == end.key), "{edge:?}");
        }
    }
}

fn extract(path: &str, text: &str) -> Option<Extraction> {
    let extraction = Dialect::of(path)?.extract(path, text);
    let (lines, mut keys) = (text.split('\n').count() as u32, HashSet::new());
    for symbol in &extraction.symbols {
        assert!(keys.insert(symbol.key), "a second {symbol:?}");
        assert!([1, symbol.start_line, symbol.line, symbol.end_line, lines].is_sorted(), "{symbol:?}");
    }
    let mut parents = extraction.symbols.iter().filter_map(|symbol| symbol.parent);
    assert!(parents.all(|parent| keys.contains(&parent)));
    Some(extraction)
}
