//! The front ends, the resolver and the frameworks: any files give facts that can be stored, and edges between real
//! definitions. That reaches manifests, templates, macros and URL patterns.

#![no_main]

use std::collections::{BTreeMap, HashSet};

use graphify_facts::{Extraction, Facts};
use graphify_frameworks::{FRAMEWORKS, FilePorts, join};
use graphify_languages::{Dialect, rules};
use graphify_resolve::{InMemory, Resolver, SymbolId, Workspace};

libfuzzer_sys::fuzz_target!(|repo: &[u8]| graphify_fuzz::with_files(repo, check));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    graphify_fuzz::mutate(data, size, max_size, seed)
});

fn check(files: &BTreeMap<&str, &str>) {
    let files: BTreeMap<_, _> = files.iter().filter_map(|(&path, text)| Some((path, extract(path, text)?))).collect();
    let stored = |file: &Extraction| Facts::from_bytes(&file.facts.to_bytes()).unwrap().into();
    let workspace = InMemory::new(files.iter().map(|(&path, file)| (path.to_owned(), stored(file))));
    let resolver = Resolver::new(&workspace, rules).with_frameworks(FRAMEWORKS);
    let resolutions: Vec<_> = workspace.ids().map(|file| resolver.resolve(file)).collect();
    let ports = workspace.ids().zip(&resolutions);
    let ports = ports.map(|(file, it)| FilePorts { file, path: workspace.path(file), ports: &it.ports });
    let joined = join(&Vec::from_iter(ports));

    let exists = |end: SymbolId| {
        let mut symbols = files[workspace.path(end.file)].symbols.iter().chain(&joined[end.file.0 as usize].routes);
        symbols.any(|symbol| symbol.key == end.key)
    };
    for edge in resolutions.iter().flat_map(|it| &it.edges).chain(joined.iter().flat_map(|it| &it.edges)) {
        assert!(exists(edge.source) && exists(edge.target), "{edge:?}");
    }
}

fn extract(path: &str, text: &str) -> Option<Extraction> {
    let extraction = Dialect::of_text(path, text)?.extract(path, text);
    let (lines, mut keys) = (text.split('\n').count() as u32, HashSet::new());
    for symbol in &extraction.symbols {
        assert!(keys.insert(symbol.key), "a second {symbol:?}");
        assert!([1, symbol.start_line, symbol.line, symbol.end_line, lines].is_sorted(), "{symbol:?}");
    }
    let mut parents = extraction.symbols.iter().filter_map(|symbol| symbol.parent);
    assert!(parents.all(|parent| keys.contains(&parent)));
    Some(extraction)
}
