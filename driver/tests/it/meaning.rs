//! `model`, and `find` with the real model, which is downloaded once into the target folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::provider::{Provider, response};
use crate::repo::{DRIVER, Repo, column};

const FOLDER: &str = "graphify/all-MiniLM-L6-v2";
const WEIGHTS: &str = "model_quantized.onnx";

/// Each function has one word of the question, so only its meaning can tell them apart.
const FARM: &[(&str, &str)] = &[(
    "farm.py",
    "def archive_invoice(item):\n    ledger.accounting.taxes(item)\n\n\n\
     def compress_video(item):\n    codec.frames.bitrate(item)\n\n\n\
     def feed_kitten(item):\n    bowl.milk.purr(item)\n",
)];
const QUESTION: &str = "which item gives a hungry cat its dinner?";

static DOWNLOADED: LazyLock<PathBuf> = LazyLock::new(|| {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("model");
    let output = Command::new(DRIVER).args(["model", "install"]).env("XDG_CACHE_HOME", &cache).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    cache.join(FOLDER)
});

/// A repo, and a cache of its user's own.
struct User {
    repo: Repo,
    cache: TempDir,
}

impl User {
    fn new() -> Self {
        Self { repo: Repo::built(FARM), cache: TempDir::new().unwrap() }
    }

    fn with_model() -> Self {
        let user = Self::new();
        assert_eq!(user.json(&["model", "install", "--from", DOWNLOADED.to_str().unwrap()])["state"], "installed");
        user
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.repo.command(arguments);
        command.arg("--json").env("XDG_CACHE_HOME", self.cache.path());
        command
    }

    fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_slice(&self.command(arguments).output().unwrap().stdout).unwrap()
    }

    /// Asks again while a busy machine leaves too little time.
    fn find(&self, question: &str) -> Value {
        let mut replies = (0..200).map(|_| self.json(&["find", question]));
        replies.find(|reply| !reply["notices"].to_string().contains("ask again")).unwrap()
    }

    fn install_from(&self, hub: &Provider) -> Output {
        self.command(&["model", "install"])
            .env("HF_ENDPOINT", &hub.address)
            .env("NO_PROXY", "127.0.0.1")
            .output()
            .unwrap()
    }
}

#[test]
fn the_model_orders_by_meaning_says_so_and_leaves_no_trace_when_removed() {
    let (plain, user) = (User::new().find(QUESTION), User::with_model());
    let place = |reply: &Value| column(&reply["results"], "symbol").iter().position(|&name| name == "feed_kitten");
    let reranked = user.find(QUESTION);
    assert!(place(&reranked) < place(&plain), "{reranked} {plain}");
    assert_eq!(reranked["reranked_by"], "all-MiniLM-L6-v2");
    assert_eq!(user.find(QUESTION), reranked);
    assert_eq!(user.find("compress_video")["results"][0]["symbol"], "compress_video");
    assert_eq!(user.find("item 配置 café ☃")["reranked_by"], "all-MiniLM-L6-v2");

    assert_eq!(user.json(&["model", "remove"])["state"], "absent");
    assert_eq!(user.find(QUESTION), plain);
    assert_eq!(user.command(&["model", "status"]).output().unwrap().status.code(), Some(1));
}

#[test]
fn a_damaged_or_missing_file_costs_a_notice_and_not_the_answer() {
    let (plain, user) = (User::new().find(QUESTION), User::with_model());
    let weights = user.cache.path().join(FOLDER).join(WEIGHTS);
    let mut bytes = fs::read(&weights).unwrap();
    bytes[1_000_000] ^= 1;
    fs::write(&weights, bytes).unwrap();
    for cause in ["SHA-256", "No such file"] {
        let reply = user.find(QUESTION);
        assert_eq!((&reply["results"], &reply["reranked_by"]), (&plain["results"], &Value::Null));
        assert!(reply["notices"][0].as_str().unwrap().contains(cause), "{reply}");
        assert_eq!(user.json(&["model", "status"])["state"], "damaged");
        let _ = fs::remove_file(&weights);
    }
}

#[test]
fn a_download_is_installed_only_if_it_is_the_pinned_file() {
    let user = User::new();
    for (status, cause) in [(200, "SHA-256"), (404, "cannot download")] {
        let output = user.install_from(&Provider::new(move |_| response(status, "", "something else")));
        assert_eq!(output.status.code(), Some(4));
        assert!(String::from_utf8_lossy(&output.stdout).contains(cause), "{output:?}");
        assert_eq!(user.json(&["model", "status"])["state"], "absent");
    }
    assert!(user.json(&["model", "install", "--from", "nowhere"])["error"].as_str().unwrap().contains("vocab.txt"));

    let hub = Provider::new(|request| {
        let name = if request.head.contains(WEIGHTS) { WEIGHTS } else { "vocab.txt" };
        response(200, "", fs::read(DOWNLOADED.join(name)).unwrap())
    });
    assert!(user.install_from(&hub).status.success() && user.install_from(&hub).status.success());
    assert_eq!(
        (json!(hub.requests().len()), user.json(&["model", "status"])["state"].take()),
        (json!(2), json!("installed"))
    );
}
