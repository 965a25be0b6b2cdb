//! A whole build and the answers that read a repo's files: installed packages, test runners' configuration, mentions.
//!
//! A build catches a front end's panic, but libFuzzer's hook sees it first.

#![no_main]

use std::collections::BTreeMap;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Component, Path};

use graphify_index::{BuildOptions, Index, RefreshLimits};
use graphify_query::{Query, Viewpoint};
use serde_json::{from_value, json};

/// How many definitions are asked about.
const SUBJECTS: usize = 3;

libfuzzer_sys::fuzz_target!(|repo: &[u8]| graphify_fuzz::with_files(repo, check));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    graphify_fuzz::mutate(data, size, max_size, seed)
});

fn check(files: &BTreeMap<&str, &str>) {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files.iter().filter(|(path, _)| is_plain(Path::new(path))) {
        let path = folder.path().join(path);
        // The file system refuses some names, and the repo then lacks that file.
        let _ = fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, text));
    }
    let index = Index::new(folder.path()).unwrap();
    index.build(&BuildOptions { threads: Some(NonZeroUsize::MIN), ..BuildOptions::default() }).unwrap();

    let viewpoint = Viewpoint::new(".", index.root());
    let query = || Query::open(&index, &viewpoint, RefreshLimits::default()).unwrap();
    let subjects = index.open().unwrap().best_connected(SUBJECTS, |node| node.parent.is_some()).unwrap();
    for name in subjects.iter().map(|node| format!("{}::{}", node.path, node.qualified)) {
        query().explain(&from_value(json!({ "label": name })).unwrap()).unwrap();
        query().impact(&from_value(json!({ "symbols": [name] })).unwrap(), index.root()).unwrap();
    }
    for show in ["routes", "unused"] {
        query().map(&from_value(json!({ "show": show })).unwrap()).unwrap();
    }
}

/// Whether a path stays inside the folder, and out of what git and graphify keep there.
fn is_plain(path: &Path) -> bool {
    let is_name = |part| matches!(part, Component::Normal(name) if name != ".git" && name != graphify_index::OUT_DIR);
    path.file_name().is_some() && path.components().all(is_name)
}
