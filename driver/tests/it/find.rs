//! `find` in each of its modes, and the cache behind `words`.

use std::fs;
use std::time::Instant;

use graphify_api::{Answer, FindMode, FindRequest};
use graphify_index::{Index, RefreshLimits};
use graphify_query::{Query, Viewpoint};
use serde_json::{Value, json};

use crate::repo::{Repo, SHOP, column};

const MAIL: &[(&str, &str)] = &[
    (
        "mail/send.py",
        "def deliver(letter):\n    # Back off before retrying a bounced letter.\n    pause(letter)\n\n\n\
         def pause(letter):\n    pass\n\n\ndef parseHTTPHeaders(raw):\n    return raw\n\n\n\
         def lire():\n    \"\"\"Lit le café. 读取配置文件\"\"\"\n",
    ),
    ("tests/test_send.py", "def test_deliver():\n    # Back off before retrying a bounced letter.\n    pass\n"),
];

fn symbols(repo: &Repo, arguments: &[&str]) -> Vec<String> {
    let reply = repo.json(&[&["find"], arguments].concat());
    column(&reply["results"], "symbol").into_iter().map(str::to_owned).collect()
}

fn exit_code(repo: &Repo, arguments: &[&str]) -> Option<i32> {
    repo.run(&[&["find"], arguments].concat()).status.code()
}

fn verify(repo: &Repo, text: &str) -> Value {
    repo.json(&["find", text, "--mode", "verify"])
}

#[test]
fn a_question_meets_split_names_stemmed_comments_and_docs() {
    let repo = Repo::built(MAIL);
    assert_eq!(symbols(&repo, &["where are bounces retried?"]), ["deliver", "test_deliver"]);
    for (question, answer) in [("http header", "parseHTTPHeaders"), ("CAFÉ", "lire"), ("配置", "lire")] {
        assert_eq!(symbols(&repo, &[question]), [answer]);
    }
    assert_eq!(symbols(&repo, &["bounced", "--in", "tests"]), ["test_deliver"]);
    let cut = repo.json(&["find", "bounced", "--limit", "1"]);
    assert_eq!(
        cut["results"],
        json!([{"symbol": "deliver", "at": "mail/send.py:1-3", "signature": "def deliver(letter)"}])
    );
    assert_eq!(cut["omitted"][0]["count"], 1);
}

#[test]
fn a_word_meets_its_synonyms_abbreviations_irregular_forms_and_doers() {
    let names = ["write", "erase", "conf", "walker", "load"];
    let source: String = names.iter().map(|name| format!("def {name}():\n    pass\n")).collect();
    let repo = Repo::built(&[("m.py", &source)]);
    for (word, name) in ["written", "deleted", "configuration", "walking", "loader"].into_iter().zip(names) {
        assert_eq!(symbols(&repo, &[word]), [name]);
    }
}

#[test]
fn all_of_a_question_s_words_beat_one_of_them_repeated() {
    let source = "def first(a):\n    a.quota(a.quota, a.quota, a.quota, a.quota)\n\n\
                  def second(a):\n    a.quota(a.tenant, a.monthly, a.x, a.y)\n\n\
                  def third(a):\n    a.tenant(a.monthly)\n";
    assert_eq!(symbols(&Repo::built(&[("m.py", source)]), &["monthly quota of a tenant"])[0], "second");
}

#[test]
fn a_function_has_the_words_of_its_local_functions_and_a_class_not_those_of_its_methods() {
    let source = "def outer():\n    def inner():\n        return 'walrus'\n\n\
                  class Zoo:\n    def feed(self):\n        return 'narwhal'\n";
    let repo = Repo::built(&[("m.py", source)]);
    assert_eq!(symbols(&repo, &["walrus"]), ["outer", "outer.inner"]);
    assert_eq!(symbols(&repo, &["narwhal"]), ["Zoo.feed"]);
}

#[test]
fn a_type_comes_first_when_it_is_asked_for_or_spelled_out() {
    let source = "struct RateLimit {\n    tokens: Bucket,\n}\n\n\
                  fn check_rate_limit() {\n    tokens(Bucket);\n    go();\n}\n";
    let repo = Repo::built(&[("m.rs", source)]);
    assert_eq!(symbols(&repo, &["where is the bucket of the rate limit?"])[0], "check_rate_limit");
    assert_eq!(symbols(&repo, &["which struct has the bucket of the rate limit?"])[0], "RateLimit");
    assert_eq!(symbols(&repo, &["rate limit"])[0], "RateLimit");
}

#[test]
fn the_best_of_more_matches_than_are_ranked_is_found_and_the_rest_counted() {
    let crowd: String = (0..1000).map(|n| format!("def f{n}():\n    return 'walrus'\n")).collect();
    let repo = Repo::built(&[("a.py", &crowd), ("z.py", "def last():\n    return 'walrus tusk'\n")]);
    let reply = repo.json(&["find", "walrus tusk", "--limit", "1"]);
    assert_eq!(column(&reply["results"], "symbol"), ["last"]);
    assert_eq!(reply["omitted"][0]["count"], 1000);
}

#[test]
fn a_word_too_common_to_look_up_still_is_when_nothing_else_matches() {
    let words = "ant bee cat dog eel fox gnu hen ibis jay koi lynx mole newt owl pig ram seal toad vole yak";
    let crowd: String = (0..3000).map(|n| format!("def f{n}():\n    return '{words}'\n")).collect();
    let repo = Repo::built(&[("a.py", &crowd), ("z.py", "def last():\n    return 'yak'\n")]);
    assert_eq!(symbols(&repo, &[words, "--in", "z.py"]), ["last"]);
}

#[test]
fn of_the_definitions_with_the_name_asked_for_the_most_used_leads() {
    let save = "def save():\n    pass\n";
    let user = "from z import save\n\ndef go():\n    save()\n";
    let repo = Repo::built(&[("a.py", save), ("m.py", user), ("z.py", save)]);
    assert_eq!(repo.json(&["find", "save"])["results"][0]["at"], "z.py:1-2");
}

#[test]
fn quotes_and_operators_are_text() {
    let repo = Repo::built(MAIL);
    for query in
        ["\"bounced", "NOT bounced", "bounced AND zebra", "NEAR(bounced", "name:bounced*", "-bounced", "^bounced'"]
    {
        assert_eq!(symbols(&repo, &[query])[0], "deliver", "{query}");
    }
    assert_eq!(exit_code(&repo, &["\"*()"]), Some(1));
}

#[test]
fn edits_give_the_answer_of_a_fresh_build() {
    let twin = "def twin():\n    return 'walrus'\n";
    let edited = Repo::built(&[("z.py", twin), ("gone.py", "def walrus():\n    pass\n"), ("m.py", "walrus = 1\n")]);
    assert!(!edited.path().join("graphify-out/words.db").exists());
    assert_eq!(symbols(&edited, &["walrus"]).len(), 3);
    fs::remove_file(edited.path().join("gone.py")).unwrap();
    edited.write("a.py", twin);
    edited.write("m.py", twin);
    let fresh = Repo::built(&[("a.py", twin), ("m.py", twin), ("z.py", twin)]);
    let results = edited.json(&["find", "walrus"])["results"].take();
    assert_eq!(column(&results, "at"), ["a.py:1-2", "m.py:1-2", "z.py:1-2"]);
    assert_eq!(results, fresh.json(&["find", "walrus"])["results"]);
}

#[test]
fn a_damaged_copied_or_linked_cache_is_replaced() {
    let (repo, other) = (Repo::built(MAIL), Repo::built(SHOP));
    let expected = symbols(&repo, &["bounced"]);
    assert!(!symbols(&other, &["order"]).is_empty());
    let [cache, foreign] = [&repo, &other].map(|repo| repo.path().join("graphify-out/words.db"));
    let (whole, untouched) = (fs::read(&cache).unwrap(), fs::read(&foreign).unwrap());
    for bytes in [b"not a database".as_slice(), &whole[..whole.len() / 2], &untouched] {
        fs::write(&cache, bytes).unwrap();
        assert_eq!(symbols(&repo, &["bounced"]), expected);
    }
    fs::remove_file(&cache).unwrap();
    std::os::unix::fs::symlink(&foreign, &cache).unwrap();
    assert_eq!(symbols(&repo, &["bounced"]), expected);
    assert_eq!(fs::read(&foreign).unwrap(), untouched);
}

#[test]
fn a_search_out_of_time_says_so_and_the_next_goes_on() {
    let repo = Repo::built(SHOP);
    let index = Index::new(repo.path()).unwrap();
    let viewpoint = Viewpoint::new(".", index.root());
    let is_incomplete = |mode| {
        let request = FindRequest { query: "order".into(), mode, within: None, limit: None };
        let query = Query::open(&index, &viewpoint, RefreshLimits::default()).unwrap();
        let reply = query.find(&index, &request, Some(Instant::now())).unwrap();
        matches!(reply.answer, Answer::Find(findings) if findings.incomplete && !reply.notices.is_empty())
    };
    assert!(is_incomplete(FindMode::Regex));
    assert!(is_incomplete(FindMode::Words));
    assert!(SHOP.iter().any(|_| !is_incomplete(FindMode::Words)));
}

#[test]
fn many_small_edits_leave_the_ranks_and_the_size_of_a_new_cache() {
    let repo = Repo::built(SHOP);
    for round in 0..40 {
        repo.write(
            &format!("extra/m{}.py", round % 25),
            &format!("def keep_order_{round}():\n    return 'save {round}'\n"),
        );
        symbols(&repo, &["order"]);
    }
    let cache = repo.path().join("graphify-out/words.db");
    let ask = || (repo.json(&["find", "keep or save an order", "--limit", "99"]), fs::metadata(&cache).unwrap().len());
    let (edited, edited_size) = ask();
    fs::remove_file(&cache).unwrap();
    let (new, new_size) = ask();
    assert_eq!(edited, new);
    assert!(edited_size <= 2 * new_size, "{edited_size} {new_size}");
}

#[test]
fn a_name_gets_every_definition_within_the_scope() {
    let repo = Repo::built(SHOP);
    let places = |within: &str| repo.json(&["find", "validate", "--mode", "name", "--in", within])["results"].take();
    for everywhere in [".", "shop", "./shop/", "*.py", "shop/**"] {
        assert_eq!(column(&places(everywhere), "at"), ["shop/orders.py:11-12", "shop/store.py:16-17"]);
    }
    assert_eq!(column(&places("store.py"), "at"), ["shop/store.py:16-17"]);
    for nowhere in ["sho", "..", "/"] {
        let reply = repo.json(&["find", "validate", "--in", nowhere]);
        assert!(reply["message"].as_str().unwrap().contains("No source file"), "{reply}");
    }
    assert_eq!(repo.json(&["find", "valid", "--mode", "name"])["partial"], true);
    assert_eq!(repo.json(&["find", "chekout", "--mode", "name"])["suggestions"][0]["symbol"], "checkout");
}

#[test]
fn matching_lines_come_whole_under_the_most_used_definition_first() {
    let repo = Repo::built(SHOP);
    let reply = repo.json(&["find", r"check[o]ut\b", "--mode", "regex"]);
    assert_eq!(column(&reply["results"], "symbol"), ["checkout", "handle_request", "retry_order", "shop/web.py"]);
    assert_eq!(reply["results"][1]["lines"], json!([{"line": 5, "code": "checkout(store, order)"}]));
    let cut = repo.json(&["find", "checkout", "--mode", "regex", "--limit", "1"]);
    assert_eq!(cut["omitted"], json!([{"list": "lines", "count": 3, "next_step": "set limit to 4"}]));
    for (pattern, code) in [("zebra", 1), ("save(", 2), ("(a{999}){999}", 2), (" ", 2)] {
        assert_eq!(exit_code(&repo, &[pattern, "--mode", "regex"]), Some(code), "{pattern}");
    }
}

#[test]
fn a_note_s_names_are_checked_and_its_code_blocks_are_not() {
    let repo = Repo::built(SHOP);
    repo.write("NOTES.md", "");
    let note = "\u{feff}- `checkout(store, order)` calls [[Store.save|it]] and `validate`; see `NOTES.md`.\r\n\r\n\
                ```sh\r\necho `fenced`\r\n```\r\nRun `make all` for `chekout`, `valid`, `store.Save` and `island.py:99`.";
    let reply = verify(&repo, note);
    assert_eq!(column(&reply["results"], "name"), ["checkout", "Store.save", "validate", "NOTES.md"]);
    assert_eq!(reply["results"][2]["definitions"], 2);
    assert_eq!(column(&reply["missing"], "name"), ["chekout", "valid", "store.Save", "island.py:99"]);
    for (row, near) in ["checkout", "validate", "Store.save"].into_iter().enumerate() {
        assert_eq!(reply["missing"][row]["suggestions"][0]["symbol"], near);
    }
    assert_eq!(verify(&repo, "checkout, DiskStore::save shop/web.py")["missing"], json!([]));
}

#[test]
fn only_strict_fails_on_a_missing_name() {
    let repo = Repo::built(SHOP);
    assert_eq!(exit_code(&repo, &["checkout chekout", "--mode", "verify"]), Some(0));
    assert_eq!(exit_code(&repo, &["checkout chekout", "--mode", "verify", "--strict"]), Some(1));
    assert_eq!(exit_code(&repo, &["checkout", "--mode", "verify", "--strict"]), Some(0));
    assert_eq!(exit_code(&repo, &[&"a ".repeat(40_000), "--mode", "verify"]), Some(2));
}
