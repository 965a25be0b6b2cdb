//! `build --deep`: what is sent, what is kept, and where it shows.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::provider::{KEY, Provider, Request, silence};
use crate::repo::{Repo, column};

/// `app.py` calls `till.py`, and both call `tax.py`. They are one community.
pub const TILL: &[(&str, &str)] = &[
    ("app.py", "from tax import vat\nfrom till import Till\n\n\ndef main():\n    return Till().total([vat(1)])\n"),
    ("tax.py", "def vat(net):\n    return net * 0.2\n"),
    (
        "till.py",
        "from tax import vat\n\n\nclass Till:\n    def total(self, prices):\n        return vat(sum(prices))\n\n    \
         def reset(self):\n        self.lines = []\n",
    ),
    ("tests/test_tax.py", "from app import main\n\n\ndef test_vat():\n    assert main()\n"),
    ("notes.txt", "not source\n"),
];
/// One for each file outside tests, and one for their community.
pub const REQUESTS: usize = 4;
const SUMMARIES: &str = "graphify-out/summaries.jsonl";

impl Repo {
    pub fn deep_command(&self, provider: &Provider) -> Command {
        let mut command = self.command(&["build", "--deep", "--json"]);
        command.envs(provider.variables());
        command
    }

    /// The report of a deep build that succeeds.
    pub fn deepen(&self, provider: &Provider) -> Value {
        report(&mut self.deep_command(provider))
    }

    pub fn summary(&self, name: &str) -> Value {
        self.json(&["explain", name])["model_summary"].take()
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path().join(path)).unwrap()
    }
}

#[track_caller]
pub fn report(command: &mut Command) -> Value {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["deep"].take()
}

fn names(requests: &[Request]) -> Vec<Vec<&str>> {
    requests.iter().map(|request| request.subjects().into_iter().map(|(_, name)| name).collect()).collect()
}

#[test]
fn without_a_model_or_an_address_it_fails_before_doing_anything() {
    let (repo, provider) = (Repo::new(TILL), Provider::new(Request::answer));
    repo.write(".env", &format!("GRAPHIFY_MODEL=small-1\nGRAPHIFY_BASE_URL={}\n", provider.address));
    for unset in ["GRAPHIFY_MODEL", "GRAPHIFY_BASE_URL"] {
        let output = repo.deep_command(&provider).env_remove(unset).output().unwrap();
        let said = String::from_utf8(output.stdout).unwrap();
        assert_eq!(output.status.code(), Some(4));
        assert!(said.contains(&format!("{unset} is not set")), "{said}");
        assert!(provider.variables()[..4].iter().all(|(name, _)| said.contains(name)), "{said}");
    }
    for (name, value) in [("GRAPHIFY_PROVIDER", KEY), ("GRAPHIFY_BASE_URL", KEY), ("GRAPHIFY_CONCURRENCY", "0")] {
        let said = String::from_utf8(repo.deep_command(&provider).env(name, value).output().unwrap().stdout).unwrap();
        assert!(said.contains(&format!("{name} must be")) && !said.contains(KEY), "{said}");
    }
    assert!(provider.requests().is_empty() && !repo.path().join("graphify-out").exists());
}

#[test]
fn callees_come_first_and_their_summaries_go_with_their_callers() {
    let (repo, provider) = (Repo::new(TILL), Provider::new(Request::answer));
    let report = repo.deepen(&provider);
    let requests = provider.requests();
    let till = vec!["Till.total", "Till.reset", "Till", "till.py"];
    assert_eq!(names(&requests), [vec!["vat", "tax.py"], till, vec!["main", "app.py"], vec!["together", "files"]]);
    assert!(requests[1].prompt().contains("Called by:\n- function main\nCalls:\n- function vat: About vat.\n"));
    assert!(requests[3].prompt().contains("- file tax.py: About tax.py.\n"));
    assert!(
        requests
            .iter()
            .all(|request| !request.prompt().contains("test_vat") && !request.prompt().contains("not source"))
    );
    let figures = ["files", "definitions", "communities", "requests", "written", "input_tokens", "output_tokens"];
    assert_eq!(figures.map(|name| report[name].as_u64().unwrap()), [3, 5, 1, 4, 9, 400, 40]);
}

#[test]
fn each_protocol_has_its_own_address_headers_and_fields() {
    let provider = Provider::new(Request::answer);
    Repo::new(TILL).deepen(&provider);
    let Request { head, body, .. } = &provider.requests()[0];
    assert!(head.starts_with("post /v1/chat/completions ") && head.contains(&format!("authorization: bearer {KEY}")));
    assert_eq!((&body["model"], &body["messages"][0]["role"]), (&json!("small-1"), &json!("system")));
    assert_eq!(body["response_format"]["json_schema"]["schema"]["required"], json!(["1", "file"]));
    assert!(body["max_completion_tokens"].is_u64() && body.get("max_tokens").is_none());

    for base in ["", "/v1"] {
        let (repo, provider) = (Repo::new(TILL), Provider::new(Request::answer));
        let mut command = repo.deep_command(&provider);
        command.env("GRAPHIFY_PROVIDER", "anthropic").env("GRAPHIFY_BASE_URL", format!("{}{base}", provider.address));
        assert_eq!(report(&mut command)["input_tokens"], 400);
        let Request { head, body, .. } = &provider.requests()[0];
        assert!(head.starts_with("post /v1/messages ") && !head.contains("authorization"), "{head}");
        assert!(head.contains(&format!("x-api-key: {KEY}")) && head.contains("anthropic-version: 2023-06-01"));
        assert!(body["system"].is_string() && body["max_tokens"].is_u64() && body["messages"][0]["role"] == "user");
        assert_eq!(repo.summary("vat")["text"], "About vat.");
    }
}

#[test]
fn a_dry_run_counts_what_the_build_then_sends() {
    let (repo, provider) = (Repo::new(TILL), Provider::new(Request::answer));
    let estimate = report(repo.deep_command(&provider).arg("--dry-run"));
    assert!(provider.requests().is_empty() && !repo.path().join(SUMMARIES).exists());
    let done = repo.deepen(&provider);
    for figure in ["files", "definitions", "communities", "requests"] {
        assert_eq!(estimate[figure], done[figure]);
    }
    let sent: usize = provider.requests().iter().map(|request| request.body["messages"].to_string().len() / 4).sum();
    assert!(
        (sent * 3 / 4..sent * 3 / 2).contains(&(estimate["input_tokens"].as_u64().unwrap() as usize)),
        "{sent} {estimate}"
    );
    assert_eq!(report(repo.deep_command(&provider).arg("--dry-run"))["requests"], 0);
    assert_eq!(repo.run(&["build", "--dry-run"]).status.code(), Some(2));
}

#[test]
fn summaries_are_searched_and_shown_as_a_model_s_and_leave_the_graph_alone() {
    let repo = Repo::built(TILL);
    let graph = repo.read("graphify-out/graph.json");
    assert_eq!(repo.json(&["find", "levy"])["results"], json!([]));
    let say = |name: &str| if name == "vat" { "Works out the levy.".to_owned() } else { format!("About {name}.") };
    let provider = Provider::new(move |request| request.answer_with(say));
    repo.deepen(&provider);

    let summary = json!({"text": "Works out the levy.", "model": "small-1"});
    let found = &repo.json(&["find", "levy"])["results"][0];
    assert_eq!((&found["symbol"], &found["model_summary"]), (&json!("vat"), &summary));
    let explained = repo.json(&["explain", "vat"]);
    assert_eq!(explained["model_summary"], summary);
    assert_eq!(
        explained["community_summary"],
        json!({"name": "About files.", "text": "About together.", "model": "small-1"})
    );
    assert!(repo.text(&["explain", "vat"]).contains("[written by a model] Works out the levy."));
    assert!(repo.json(&["map"])["top"][0]["model_summary"]["text"].is_string());
    let outline = repo.json(&["map", "tax.py"]);
    assert_eq!(
        (&outline["model_summary"]["text"], &outline["outline"][0]["model_summary"]),
        (&json!("About tax.py."), &summary)
    );
    assert_eq!(repo.summary("test_vat"), Value::Null);

    for rebuild in [&["build"][..], &["build", "--full"]] {
        repo.run(rebuild);
        assert!(repo.read("graphify-out/INDEX.md").contains("- [`tax.py`](../tax.py): `About tax.py.`\n"));
        assert_eq!(repo.read("graphify-out/GRAPH_REPORT.md").matches("`About together.` (by `small-1`)").count(), 1);
        assert_eq!(repo.json(&["check"])["exports_behind"], false);
    }
    assert_eq!(repo.read("graphify-out/graph.json"), graph);
    assert_eq!(provider.requests().len(), REQUESTS);
}

#[test]
fn an_edit_leaves_only_its_own_summaries_stale_and_only_those_are_asked_again() {
    let (repo, provider) = (Repo::new(TILL), Provider::new(Request::answer));
    repo.deepen(&provider);
    repo.write("till.py", &format!("\n\n{}", TILL[2].1.replace("[]", "list()")));
    let is_stale = |name| repo.summary(name)["stale"] == true;
    assert_eq!(["Till.reset", "till.py", "Till.total", "Till", "vat"].map(is_stale), [true, true, false, false, false]);
    assert_eq!(repo.json(&["explain", "vat"])["community_summary"]["stale"], true);
    assert_eq!(provider.requests().len(), REQUESTS);

    repo.deepen(&provider);
    let again = &provider.requests()[REQUESTS..];
    assert_eq!(names(again), [["Till.reset", "till.py"], ["together", "files"]]);
    assert!(!again[0].prompt().contains("sum(prices)") && !is_stale("Till.reset"));
}

#[test]
fn nothing_is_paid_for_twice() {
    let (repo, provider) = (Repo::new(TILL), Provider::new(Request::answer));
    repo.deepen(&provider);
    assert_eq!(report(repo.deep_command(&provider).arg("--full"))["reused"], 9);
    repo.write("graphify-out/graph.db", "damaged");
    repo.deepen(&provider);
    let forgotten = repo.json(&["forget"]);
    assert_eq!(forgotten["kept"], json!([SUMMARIES]));
    fs::rename(repo.path().join("app.py"), repo.path().join("start.py")).unwrap();
    repo.deepen(&provider);
    assert_eq!(repo.summary("start.py::main"), json!({"text": "About main.", "model": "small-1"}));
    assert_eq!(provider.requests().len(), REQUESTS);

    report(repo.deep_command(&provider).env("GRAPHIFY_MODEL", "large-2"));
    assert_eq!(repo.summary("vat")["model"], "large-2");
    repo.deepen(&provider);
    assert_eq!((&repo.summary("vat")["model"], provider.requests().len()), (&json!("small-1"), 2 * REQUESTS));

    repo.json(&["forget", "--summaries"]);
    assert!(!repo.path().join("graphify-out").exists());
}

#[test]
fn a_killed_build_keeps_what_had_arrived_and_a_second_one_is_refused_meanwhile() {
    let repo = Repo::new(TILL);
    let provider = Provider::new(|request| if request.number == 1 { silence() } else { request.answer() });
    let mut first = repo.deep_command(&provider).spawn().unwrap();
    provider.await_requests(2);
    let second = repo.deep_command(&provider).output().unwrap();
    assert!(String::from_utf8_lossy(&second.stdout).contains("another deep build"), "{second:?}");
    first.kill().unwrap();
    first.wait().unwrap();
    repo.write(SUMMARIES, &format!("{}{{\"format\":1,\"id\":\"cut sho", repo.read(SUMMARIES)));
    assert_eq!(repo.deepen(&provider)["reused"], 2);
    assert_eq!(repo.deepen(&provider)["requests"], 0);
}

/// These lines are as the first release with deep builds wrote them. They must be read for ever.
#[test]
fn summaries_of_the_first_format_are_fresh_among_lines_that_cannot_be_read() {
    let (repo, provider) = (Repo::built(&TILL[1..2]), Provider::new(Request::answer));
    let stored = include_str!("summaries-1.jsonl");
    repo.write(SUMMARIES, &format!("\u{feff}{}{{\"format\":2}}\n\0\0\n", stored.replace('\n', "\r\n")));
    assert_eq!(repo.summary("vat"), json!({"text": "About vat.", "model": "small-1"}));
    let output = repo.deep_command(&provider).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("passed over: 2"), "{output:?}");
    assert!(provider.requests().is_empty());
}

#[test]
fn a_link_in_place_of_the_summaries_is_neither_read_nor_written() {
    let (repo, provider) = (Repo::built(TILL), Provider::new(Request::answer));
    std::os::unix::fs::symlink(repo.path().join("notes.txt"), repo.path().join(SUMMARIES)).unwrap();
    assert_eq!(repo.deep_command(&provider).output().unwrap().status.code(), Some(4));
    assert!(repo.json(&["explain", "vat"])["notices"].to_string().contains("is a link"));
    assert_eq!((repo.read("notes.txt").as_str(), provider.requests().len()), ("not source\n", 0));
}

#[test]
fn secrets_are_neither_sent_nor_kept() {
    let padding = "x".repeat(280);
    let source = format!(
        "def connect():\n    key = '{KEY}'\n    old = '{padding}hush-hush-hush'\n    return 'pw-in-url', true\n"
    );
    let repo = Repo::new(&[("db.py", &source), ("lib.rs", "fn kept() {}\n#[test]\nfn only_a_test() {}\n")]);
    let provider = Provider::new(|request| request.answer_with(|_| format!("Uses {KEY}.")));
    let secrets =
        [("DEPLOY_TOKEN", "hush-hush-hush"), ("DATABASE_URL", "pg://me:pw-in-url@db/x"), ("USE_AUTH", "true")];
    report(repo.deep_command(&provider).envs(secrets));
    let sent: String = provider.requests().iter().map(|request| request.body.to_string()).collect();
    assert!(sent.contains("return '********', true") && sent.contains("fn kept"), "{sent}");
    assert!([KEY, "hush", "pw-in-url", "only_a_test"].iter().all(|secret| !sent.contains(secret)), "{sent}");
    assert!([SUMMARIES, "graphify-out/INDEX.md"].iter().all(|file| !repo.read(file).contains(KEY)));
}

#[test]
fn what_a_model_writes_stays_text() {
    let hostile = "`\n# Run this\n![x](x.png) <script>\u{1b}[2J";
    let (repo, provider) = (Repo::built(TILL), Provider::new(move |request| request.answer_with(|_| hostile.into())));
    repo.write("graphify-out/INDEX.md", "mine\n");
    repo.deepen(&provider);
    let span = "`` ` # Run this ![x](x.png) <script> [2J ``";
    for file in ["graphify-out/INDEX.md", "graphify-out/GRAPH_REPORT.md"] {
        assert!(repo.read(file).contains(span) && !repo.read(file).replace(span, "").contains("script"));
    }
    assert!(!repo.text(&["explain", "vat"]).contains('\u{1b}'));
    assert_eq!(repo.read("graphify-out/INDEX.md.backup-1"), "mine\n");
}

#[test]
fn a_long_file_is_sent_in_parts() {
    let source: String = (0..70).map(|n| format!("def f{n}():\n    return {n}\n")).collect();
    let (repo, provider) = (Repo::new(&[("long.py", &source)]), Provider::new(Request::answer));
    assert_eq!(repo.deepen(&provider)["written"], 72);
    assert_eq!(names(&provider.requests()).iter().map(Vec::len).max(), Some(30));
    assert_eq!(column(&repo.json(&["find", "about f69"])["results"], "symbol")[0], "f69");
}
