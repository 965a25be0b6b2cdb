//! The routes by which the page explores a graph, its repo cards, and its list of the agents' queries.

use std::process::Command;

use serde_json::{Value, json};

use super::{APP, assert_says, built, column};
use crate::fixture::Fixture;

/// Two folders, each of closely tied files. `serve` and a test call into `store`, and nothing else joins them.
const SHOP: &[(&str, &str)] = &[
    ("store/disk.py", "def write_block():\n    \"\"\"Saves bytes durably.\"\"\"\n\n\ndef sync():\n    pass\n"),
    (
        "store/table.py",
        "from store.disk import write_block, sync\n\n\ndef insert():\n    write_block()\n    write_block()\n    sync()\n",
    ),
    ("web/reply.py", "class Reply:\n    def send(self):\n        pass\n\n\ndef log():\n    pass\n"),
    (
        "web/server.py",
        "from web.reply import Reply, log\nfrom store.table import insert\n\n\ndef serve():\n    log()\n    insert()\n    \
         reply = Reply()\n    reply.send()\n",
    ),
    (
        "web/test_web.py",
        "from web.server import serve\nfrom web.reply import log\nfrom store.table import insert\n\n\ndef test_serve():\n    \
         serve()\n    serve()\n    log()\n    insert()\n",
    ),
];

impl Fixture {
    #[track_caller]
    fn view(&self, route: &str) -> Value {
        let (status, view) = self.get(route);
        assert!(status == 200 && view.get("error").is_none(), "{route}: {status} {view}");
        view
    }

    /// The first result of a search.
    fn placed(&self, name: &str) -> Value {
        self.view(&format!("search?q={name}"))["results"][0].clone()
    }
}

fn id(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not an id"))
}

fn symbols(rows: &Value) -> Value {
    column(&column(rows, "node"), "symbol")
}

#[test]
fn slices_lead_from_communities_to_symbols_with_the_ties_that_leave() {
    let fixture = built(SHOP);
    let (serve, insert) = (fixture.placed("serve"), fixture.placed("insert"));
    let (web, store) = (&serve["community"], &insert["community"]);

    let overview = fixture.view("slice?relations=calls");
    assert_eq!(column(&overview["nodes"], "label"), json!(["web", "store", "web"]));
    assert_eq!(column(&overview["nodes"], "is_test"), json!([false, false, true]));
    assert_eq!(column(&overview["nodes"], "files"), json!([2, 2, 1]));
    assert_says(&overview["nodes"][1]["detail"], "insert");
    assert_eq!(column(&overview["ties"], "weight"), json!([3, 1, 1]));
    let without_tests = fixture.view("slice?relations=calls&tests=false");
    assert_eq!(without_tests["ties"], json!([{"source": web, "target": store, "weight": 1}]));
    assert_eq!((&overview["totals"]["files"], &overview["cut"]), (&json!(5), &json!({"nodes": 0, "ties": 0})));

    let files = fixture.view(&format!("slice?of={}&relations=calls&tests=false", id(store)));
    assert_eq!(column(&files["nodes"], "label"), json!(["disk.py", "table.py"]));
    assert_eq!(files["ties"], json!([{"source": insert["file"], "target": files["nodes"][0]["id"], "weight": 3}]));
    let mut leaving = json!({
        "inside": insert["file"], "direction": "in", "weight": 1, "community": web, "file": serve["file"], "symbol": null,
    });
    assert_eq!(files["leaving"], json!([leaving]));

    let table = fixture.view(&format!("slice?of={}&relations=calls&tests=false", id(&insert["file"])));
    assert_eq!(column(&table["nodes"], "label"), json!(["table.py", "insert"]));
    (leaving["inside"], leaving["symbol"]) = (insert["id"].clone(), serve["id"].clone());
    assert!(table["leaving"].as_array().unwrap().contains(&leaving), "{table}");
    assert_eq!(column(&table["leaving"], "weight"), json!([2, 1, 1]));
}

#[test]
fn filters_change_the_ties_and_never_the_totals() {
    let fixture = built(SHOP);
    let totals = fixture.view("slice")["totals"].clone();
    for (filters, weights) in [
        ("relations=calls,imports_from", json!([5, 2, 2])),
        ("relations=calls&tests=false", json!([1])),
        ("confidence=INFERRED", json!([])),
        ("relations=", json!([])),
    ] {
        let slice = fixture.view(&format!("slice?{filters}"));
        assert_eq!((column(&slice["ties"], "weight"), &slice["totals"]), (weights, &totals), "{filters}");
    }
    let inferred = fixture.view(&format!("slice?of={}&confidence=INFERRED", id(&fixture.placed("serve")["file"])));
    assert_eq!(column(&inferred["leaving"], "symbol"), json!([fixture.placed("Reply.send")["id"]]));
}

#[test]
fn a_file_added_since_the_build_is_drawn_in_a_community_of_its_own() {
    let fixture = built(SHOP);
    fixture.write("cron.py", "from store.disk import sync\n\n\ndef nightly():\n    sync()\n");
    let added = fixture.placed("nightly")["community"].clone();
    let overview = fixture.view("slice?relations=calls");
    assert_eq!((&overview["nodes"][0]["id"], &overview["nodes"][0]["files"]), (&added, &json!(1)));
    let tie = json!({"source": added, "target": fixture.placed("sync")["community"], "weight": 1});
    assert!(overview["ties"].as_array().unwrap().contains(&tie), "{overview}");
    assert_eq!(column(&fixture.view(&format!("slice?of={}", id(&added)))["nodes"], "label"), json!(["cron.py"]));
    assert_eq!(fixture.row(".")["changed_since_build"], true);
}

#[test]
fn a_slice_too_large_for_the_host_is_cut_and_says_so() {
    // Each row repeats its class's name, so 400 long ones are more than the host passes on.
    let methods: String = (0..600).map(|n| format!("    def m{n}(self):\n        pass\n")).collect();
    let class = |name: &str| format!("class {name}:\n{methods}");
    let fixture = built(&[("short.py", &class("C")), ("long.py", &class(&"C".repeat(3000)))]);
    for (file, shown) in [("short.py", 400), ("long.py", 200)] {
        let slice = fixture.view(&format!("slice?of={}&relations=method", id(&fixture.placed(file)["id"])));
        assert_eq!(slice["nodes"].as_array().unwrap().len(), shown, "{file}");
        assert_eq!(slice["cut"], json!({"nodes": 602 - shown, "ties": 602 - shown}), "{file}");
    }
}

#[test]
fn search_goes_from_exact_names_to_words() {
    let fixture = built(SHOP);
    for (text, symbol, matched) in [
        ("serve", "serve", "exact"),
        ("WRI", "write_block", "prefix"),
        ("_bloc", "write_block", "substring"),
        ("web/rep", "web/reply.py", "substring"),
        ("saves+durably", "write_block", "words"),
    ] {
        let first = fixture.placed(text);
        assert_eq!((&first["symbol"], &first["matched"]), (&json!(symbol), &json!(matched)), "{text}");
    }
    assert_eq!(fixture.view("search?q=s&limit=1")["more"], true);
    assert_eq!(fixture.view("search?q=")["results"], json!([]));
}

#[test]
fn a_masked_name_can_still_be_opened_and_followed() {
    let fixture = built(SHOP);
    let (serve, insert, block) = (fixture.placed("serve"), fixture.placed("insert"), fixture.placed("write_block"));
    for (name, value) in [("A", "insert"), ("B", "store"), ("C", id(&insert["id"])), ("D", "function")] {
        fixture.host.set_variable(name, value);
    }
    let details = fixture.view(&format!("symbol?id={}", id(&block["id"])));
    assert_eq!(details["doc"], "Saves bytes durably.");
    let caller = &details["callers"][0];
    assert_eq!((&caller["node"]["symbol"], &caller["site"]), (&json!("********"), &json!("********/table.py:5")));
    assert_eq!((&caller["node"]["id"], &caller["node"]["kind"]), (&insert["id"], &json!("function")));
    assert_eq!(column(&details["related"], "relation"), json!(["contains", "imports_from"]));

    let details = fixture.view(&format!("symbol?id={}", id(&caller["node"]["id"])));
    assert_eq!(symbols(&details["callers"]), json!(["serve", "test_serve"]));
    assert_eq!(symbols(&details["callees"]), json!(["write_block", "sync"]));

    let path = fixture.view(&format!("path?from={}&to={}", id(&serve["id"]), id(&block["id"])));
    assert_eq!((&path["kind"], &path["source"]["id"]), (&json!("call_chain"), &serve["id"]));
    assert_eq!(column(&column(&path["steps"], "node"), "id"), json!([insert["id"], block["id"]]));
}

#[test]
fn the_blast_radius_leaves_the_agents_their_note() {
    let fixture = built(APP);
    assert_says(&fixture.view("impact")["message"], "git");
    for arguments in ["init -q", "add .", "-c user.name=t -c user.email=t -c commit.gpgsign=false commit -qm first"] {
        assert!(
            Command::new("git").args(arguments.split(' ')).current_dir(fixture.path(".")).status().unwrap().success()
        );
    }
    fixture.write("config.py", APP[1].1.replace("{}", "[]"));
    let blast = fixture.view("impact");
    assert_eq!(symbols(&blast["changed"]), json!(["parse"]));
    assert_eq!(symbols(&blast["affected"]), json!(["load", "main"]));
    assert_eq!(column(&blast["affected"], "depth"), json!([1, 2]));

    fixture.view("graph");
    assert_says(&fixture.explain("main")["notices"][0], "Since the last answer: `parse` changed");
    assert_eq!(fixture.explain("main").get("notices"), None);
}

#[test]
fn the_routes_are_behind_the_switches_and_the_jail_and_refuse_bad_input() {
    let fixture = built(APP);
    for (route, words) in [
        ("slice?repo=..", "repo"),
        ("slice?of=app.py", "`of`"),
        ("slice?relations=likes", "`relations`"),
        ("slice?tests=no", "`tests`"),
        ("search?q=a&limit=0", "`limit`"),
        ("path?from=n1", "`to`"),
        ("route", "`id`"),
        ("unused?skip=-1", "`skip`"),
    ] {
        let (status, reply) = fixture.get(route);
        assert_eq!(status, 400, "{route}");
        assert_says(&reply["error"], words);
    }
    for route in
        ["slice?of=c99", "slice?of=nffff", "symbol?id=c0", &format!("route?id={}", id(&fixture.placed("main")["id"]))]
    {
        assert_says(&fixture.get(route).1["error"], "not in the graph");
    }
    fixture.switch("repo", ".", false);
    let execs = fixture.execs();
    for route in [
        "slice",
        "search?q=a",
        "symbol?id=n1",
        "path?from=n1&to=n2",
        "impact",
        "routes",
        "route?id=n1",
        "unused",
        "cycles",
    ] {
        assert_eq!(fixture.get(route).1["enabled"], false, "{route}");
    }
    assert_eq!(fixture.execs(), execs);
}

#[test]
fn a_card_says_what_the_graph_covers() {
    let fixture = Fixture::new(APP);
    assert_eq!(fixture.row(".")["languages"], json!([]));
    fixture.write("blob.py", b"\0\0\0");
    fixture.enable(".");
    fixture.build(".");
    let card = fixture.row(".");
    assert_eq!((&card["files"], &card["languages"][0]["files"]), (&json!(2), &json!(2)));
    assert_eq!(card["call_sites"], json!({"resolved": 2, "external": 0, "unknown": 0}));
    assert_eq!((column(&card["skipped"], "path"), &card["skipped_count"]), (json!(["blob.py"]), &json!(1)));
}

#[test]
fn the_latest_tool_calls_are_listed_and_only_those_made_while_on() {
    let fixture = built(APP);
    fixture.switch("folder", ".", false);
    fixture.explain("while_off");
    assert_eq!(fixture.view("queries")["queries"], json!([]));
    fixture.switch("folder", ".", true);
    fixture.explain("main");
    fixture.explain(&"é".repeat(500));
    fixture.explain(" ");
    fixture.view("search?q=main");

    let queries = fixture.view("queries")["queries"].clone();
    assert_eq!(column(&queries, "outcome").as_array().unwrap()[..4], ["error", "miss", "hit", "hit"]);
    assert_eq!((&queries[2]["arguments"], &queries[2]["repo"]), (&json!("label: main"), &json!(".")));
    assert_eq!((&queries[2]["tool"], &queries[3]["tool"]), (&json!("graphify_explain"), &json!("graphify_build")));
    assert_says(&queries[1]["arguments"], "é…");

    (0..31).for_each(|_| drop(fixture.explain(" ")));
    assert_eq!(fixture.view("queries")["queries"].as_array().unwrap().len(), 30);
}
