//! The rule for `repo`: what it accepts stays inside the folder, and means the same to the driver.

#![no_main]

use std::path::{Component, Path};

use graphify_api::RepoPath;
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for path in [RepoPath::parse(text).ok(), serde_json::from_value(json!(text)).ok()].into_iter().flatten() {
        let only_descends = Path::new(path.as_str()).components().all(|part| matches!(part, Component::Normal(_)));
        assert!(path.is_root() || only_descends, "{path:?}");
        assert!(!path.as_str().is_empty() && !path.as_str().contains(['\0', '\\']), "{path:?}");
        assert_eq!(serde_json::from_value(json!(path)).ok(), Some(path));
    }
});
