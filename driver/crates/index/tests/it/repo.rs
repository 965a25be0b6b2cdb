//! A temporary repo, and the views of its graph that tests compare.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use graphify_index::{BuildOptions, Built, Direction, Graph, Index, Node, Refresh, RefreshLimits, Relation};
use serde_json::Value;
use tempfile::TempDir;

pub const GREET: (&str, &str) = ("greet.py", "def greet():\n    pass\n");
pub const MAIN: (&str, &str) = ("main.py", "from greet import greet\n\n\ndef main():\n    greet()\n");

pub struct Repo {
    pub index: Index,
    _folder: TempDir,
}

impl Repo {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        let repo = Self { index: Index::new(folder.path()).unwrap(), _folder: folder };
        for (path, text) in files {
            repo.write(path, text);
        }
        repo
    }

    pub fn built(files: &[(&str, &str)]) -> Self {
        let repo = Self::new(files);
        repo.build();
        repo
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.index.root().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).unwrap();
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.test"]).args(arguments);
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        let output = git.current_dir(self.index.root()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    pub fn build(&self) -> Built {
        self.index.build(&BuildOptions::default()).unwrap()
    }

    pub fn refresh(&self) -> Refresh {
        self.index.refresh(RefreshLimits::default()).unwrap()
    }

    pub fn graph(&self) -> Graph {
        self.index.open().unwrap()
    }

    pub fn exports(&self) -> [String; 2] {
        ["graphify-out/graph.json", "graphify-out/GRAPH_REPORT.md"].map(|path| self.read(path))
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.read("graphify-out/graph.json")).unwrap()
    }

    pub fn indexed(&self) -> Vec<String> {
        self.graph().paths_containing("").unwrap()
    }

    /// Asserts that exactly these paths are reported, each with a reason that holds the given words.
    #[track_caller]
    pub fn assert_notes(&self, expected: &[(&str, &str)]) {
        let notes = self.graph().file_notes().unwrap();
        let fits =
            notes.iter().zip(expected).all(|(note, (path, words))| note.path == *path && note.reason.contains(words));
        assert!(fits && notes.len() == expected.len(), "{notes:#?}");
    }

    pub fn callers(&self, name: &str) -> Vec<String> {
        callers(&self.graph(), name)
    }
}

pub fn node(graph: &Graph, name: &str) -> Node {
    let mut nodes = graph.nodes_named(name).unwrap();
    assert_eq!(nodes.len(), 1, "{nodes:#?}");
    nodes.remove(0)
}

/// The calls of a definition, each as `caller path:line`.
pub fn callers(graph: &Graph, name: &str) -> Vec<String> {
    let edges = graph.edges(node(graph, name).id, Direction::In).unwrap();
    let calls = edges.iter().filter(|edge| edge.relation == Relation::Calls);
    calls.map(|edge| format!("{} {}:{}", graph.node(edge.source).unwrap().qualified, edge.path, edge.line)).collect()
}
