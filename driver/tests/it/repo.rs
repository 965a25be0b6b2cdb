//! A repo of real files, and the built driver to run in it.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const DRIVER: &str = env!("CARGO_BIN_EXE_graphify-driver");

/// A small program with a call chain, a base class, namesakes and a call that cannot be resolved.
pub const SHOP: &[(&str, &str)] = &[
    ("shop/__init__.py", ""),
    (
        "shop/store.py",
        r#"class Store:
    def save(self, order):
        """Keep an order."""
        raise NotImplementedError


class DiskStore(Store):
    def save(self, order):
        write_bytes(order)


def write_bytes(data):
    pass


def validate(path):
    pass
"#,
    ),
    (
        "shop/orders.py",
        r#"from shop.store import Store


def checkout(store: Store, order):
    """Check an order and keep it."""
    validate(order)
    store.save(order)
    validate(order)


def validate(order):
    pass


def archive(anything):
    anything.save(None)
"#,
    ),
    (
        "shop/web.py",
        r#"from shop.orders import checkout


def handle_request(store, order):
    checkout(store, order)


def retry_order(store, order):
    checkout(store, order)
"#,
    ),
    ("island.py", "def alone():\n    pass\n"),
];

pub struct Repo {
    dir: TempDir,
}

impl Repo {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::inside(TempDir::new().unwrap(), files)
    }

    pub fn inside(dir: TempDir, files: &[(&str, &str)]) -> Self {
        let repo = Self { dir };
        files.iter().for_each(|(path, text)| repo.write(path, text));
        repo
    }

    pub fn built(files: &[(&str, &str)]) -> Self {
        let repo = Self::new(files);
        let output = repo.run(&["build"]);
        assert!(output.status.success(), "{output:?}");
        repo
    }

    pub fn path(&self) -> &Path {
        self.dir.path()
    }

    pub fn write(&self, path: &str, text: &str) {
        let file = self.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(DRIVER);
        command.args(arguments).current_dir(self.path()).env_remove("CLAUDE_PROJECT_DIR");
        // A model that the developer has installed must not take part.
        command.env("XDG_CACHE_HOME", self.path().join("no-cache"));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    pub fn text(&self, arguments: &[&str]) -> String {
        String::from_utf8(self.run(arguments).stdout).unwrap()
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        let output = self.command(arguments).arg("--json").output().unwrap();
        serde_json::from_slice(&output.stdout).unwrap_or_else(|error| panic!("{error}: {output:?}"))
    }

    /// Whatever state the index is in, a build must export what a build from nothing does.
    #[track_caller]
    pub fn assert_a_build_repairs(&self) {
        let export = |arguments: &[&str]| {
            assert!(self.run(arguments).status.success());
            fs::read(self.path().join("graphify-out/graph.json")).unwrap()
        };
        assert!(export(&["build"]) == export(&["build", "--full"]));
    }
}

/// One text field of each row of a list.
pub fn column<'a>(rows: &'a Value, field: &str) -> Vec<&'a str> {
    let rows = rows.as_array().unwrap_or_else(|| panic!("not a list: {rows}"));
    rows.iter().map(|row| row[field].as_str().unwrap()).collect()
}
