//! The real plugin.wasm and the real driver, end to end.

mod builds;
mod deep;
mod driver;
mod explore;
mod find;
mod freshness;
mod impact;
mod jail;
mod map;
mod masking;
mod pack;
mod prompt;
mod routes;
mod siblings;
mod switches;
mod tools;
mod worktrees;

use std::fs::{self, File};
use std::time::Duration;

use serde_json::{Value, json};

use crate::fixture::Fixture;

/// `main` calls `load`, which calls `parse`.
const APP: &[(&str, &str)] = &[
    ("app.py", "from config import load\n\n\ndef main():\n    return load()\n"),
    ("config.py", "def load():\n    return parse()\n\n\ndef parse():\n    return {}\n"),
];

/// A folder that is switched on and has a graph of these files.
fn built(files: &[(&str, &str)]) -> Fixture {
    let fixture = Fixture::new(files);
    fixture.enable(".");
    let summary = fixture.build(".");
    assert!(summary["nodes"].as_u64() > Some(0), "{summary}");
    fixture
}

impl Fixture {
    fn explain(&self, label: &str) -> Value {
        self.call("graphify_explain", json!({"label": label})).value
    }

    fn switch(&self, scope: &str, repo: &str, enabled: bool) -> Value {
        let (status, list) = self.post("enable", json!({"scope": scope, "repo": repo, "enabled": enabled}));
        assert_eq!(status, 200, "{list}");
        list
    }

    /// The repo's row of `GET repos`.
    fn row(&self, repo: &str) -> Value {
        let list = self.get("repos").1;
        let row = list["repos"].as_array().unwrap().iter().find(|row| row["path"] == repo);
        row.unwrap_or_else(|| panic!("{repo} is not in {list}")).clone()
    }

    /// Takes the index's writer lock, as another build would, so that a job lasts until the file is dropped.
    fn hold_up_builds(&self, directory: &str) -> File {
        let out = self.path(directory).join("graphify-out");
        fs::create_dir_all(&out).unwrap();
        let lock = File::create(out.join("graph.lock")).unwrap();
        lock.lock().unwrap();
        lock
    }

    /// Waits for a job to end without collecting its result.
    fn await_job(&self, repo: &str) -> Value {
        let look = |_| {
            std::thread::sleep(Duration::from_millis(50));
            self.row(repo)
        };
        (0..2000).map(look).find(|row| row["building"] == false).expect("the job never ended")
    }
}

#[track_caller]
fn assert_says(value: &Value, words: &str) {
    assert!(value.as_str().is_some_and(|text| text.contains(words)), "{value} does not say {words:?}");
}

#[track_caller]
fn assert_has_fields(value: &Value, fields: &str) {
    for field in fields.split_whitespace() {
        assert!(value.get(field).is_some(), "{value} has no {field}");
    }
}

/// One field of each row of a list.
fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap_or_else(|| panic!("{rows} is not a list")).iter().map(|row| row[field].clone()).collect()
}
