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
