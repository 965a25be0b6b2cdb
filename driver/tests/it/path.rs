//! `path`.

use serde_json::json;

use crate::repo::{Repo, SHOP, column};

#[test]
fn a_call_chain_follows_a_base_method_to_its_override() {
    let reply = Repo::built(SHOP).json(&["path", "handle_request", "write_bytes"]);
    assert_eq!(reply["kind"], "call_chain");
    assert_eq!(reply["hops"], 4);
    assert_eq!((&reply["source"], &reply["target"]), (&json!("handle_request()"), &json!("write_bytes()")));
    assert_eq!(column(&reply["steps"], "symbol"), ["checkout", "Store.save", "DiskStore.save", "write_bytes"]);
    assert_eq!(column(&reply["steps"], "relation"), ["calls", "calls", "overrides", "calls"]);
    assert_eq!(
        reply["steps"][0],
        json!({
            "from": "handle_request()", "to": "checkout()", "relation": "calls", "confidence": "EXTRACTED",
            "symbol": "checkout", "at": "shop/orders.py:4-8", "source_file": "shop/orders.py",
            "site": "shop/web.py:5", "code": "checkout(store, order)",
        })
    );
}

#[test]
fn the_reverse_chain_comes_next_then_any_connection() {
    let repo = Repo::built(SHOP);
    let reverse = repo.json(&["path", "Store.save", "handle_request"]);
    assert_eq!(reverse["kind"], "reverse_call_chain");
    assert_eq!(column(&reverse["steps"], "symbol"), ["checkout", "handle_request"]);
    assert_eq!(column(&reverse["steps"], "site"), ["shop/orders.py:7", "shop/web.py:5"]);
    assert_eq!(reverse["steps"][0]["reversed"], true);

    let siblings = repo.json(&["path", "handle_request", "retry_order"]);
    assert_eq!((&siblings["kind"], &siblings["hops"]), (&json!("connection"), &json!(2)));
    assert_eq!(repo.json(&["path", "handle_request", "alone"])["found"], false);
}

#[test]
fn of_several_definitions_the_pair_that_connects_is_taken() {
    let popular = "def step():\n    pass\n\ndef a():\n    step()\n\ndef b():\n    step()\n";
    let repo =
        Repo::built(&[("popular.py", popular), ("quiet.py", "def step():\n    pass\n\ndef start():\n    step()\n")]);
    let reply = repo.json(&["path", "start", "step"]);
    assert_eq!(reply["target_match"]["at"], "quiet.py:1-2");
    assert_eq!((&reply["definitions"], &reply["source_match"]["definitions"]), (&json!(2), &json!(1)));
    assert_eq!(column(&reply["target_match"]["candidates"], "at"), ["popular.py:1-2"]);
}

#[test]
fn a_file_or_a_class_stands_for_what_it_holds() {
    let repo = Repo::built(SHOP);
    let files = repo.json(&["path", "web.py", "shop/store.py"]);
    assert_eq!(files["kind"], "call_chain");
    assert_eq!(column(&files["steps"], "symbol"), ["checkout", "Store.save"]);
    let class = repo.json(&["path", "DiskStore", "write_bytes"]);
    assert_eq!((&class["kind"], &class["source_match"]["symbol"]), (&json!("call_chain"), &json!("DiskStore.save")));
}

#[test]
fn a_chain_longer_than_max_hops_is_reported_with_its_length() {
    let chain: String = (0..12).map(|n| format!("def f{n}():\n    f{}()\n", n + 1)).collect();
    let repo = Repo::built(&[("a.py", &format!("{chain}def f12():\n    f0()\n"))]);
    let refused = repo.json(&["path", "f0", "f10", "--max-hops", "2"]);
    assert_eq!(refused["found"], false);
    assert!(refused["message"].as_str().unwrap().contains("10 hops"), "{refused}");
    assert_eq!(repo.json(&["path", "f0", "f10", "--max-hops", "1000"])["hops"], 10);
    assert_eq!(repo.json(&["path", "f0", "f8", "--max-hops", "0"])["hops"], 8);
}

#[test]
fn a_definition_is_no_hops_from_itself() {
    let reply = Repo::built(SHOP).json(&["path", "checkout", "shop/orders.py:6"]);
    assert_eq!((&reply["hops"], &reply["steps"]), (&json!(0), &json!([])));
}

#[test]
fn the_picture_is_written_only_for_a_found_path() {
    let repo = Repo::built(SHOP);
    assert!(repo.run(&["path", "handle_request", "write_bytes", "--png", "chain.png"]).status.success());
    assert!(std::fs::read(repo.path().join("chain.png")).unwrap().starts_with(b"\x89PNG"));
    repo.run(&["path", "handle_request", "alone", "--png", "none.png"]);
    assert!(!repo.path().join("none.png").exists());

    let unwritable = repo.run(&["path", "handle_request", "checkout", "--png", "missing/chain.png"]);
    assert_eq!(unwritable.status.code(), Some(4));
    assert!(String::from_utf8(unwritable.stdout).unwrap().starts_with("Call chain, 1 hop:"));
}

#[test]
fn a_call_up_to_a_base_does_not_reach_its_other_overrides() {
    let classes = "class Base:\n    def run(self):\n        pass\n\n\
                   class Left(Base):\n    def run(self):\n        super().run()\n\n\
                   class Right(Base):\n    def run(self):\n        pass\n";
    let repo = Repo::built(&[("a.py", classes)]);
    assert_eq!(repo.json(&["path", "Left.run", "Base.run"])["kind"], "call_chain");
    assert_eq!(repo.json(&["path", "Left.run", "Right.run"])["kind"], "connection");
    assert_eq!(repo.json(&["explain", "Right.run"])["callers"], json!([]));
}

#[test]
fn instantiating_a_class_runs_the_constructor_that_it_inherits() {
    let classes = "class Base:\n    def __init__(self):\n        connect()\n\n\
                   class Leaf(Base):\n    pass\n\n\
                   def connect():\n    pass\n\n\
                   def make():\n    return Leaf()\n";
    let repo = Repo::built(&[("a.py", classes)]);
    let reply = repo.json(&["path", "make", "connect"]);
    assert_eq!(reply["kind"], "call_chain");
    assert_eq!(column(&reply["steps"], "symbol"), ["Base.__init__", "connect"]);
    assert_eq!(column(&repo.json(&["explain", "Base.__init__"])["callers"], "symbol"), ["make"]);
}

#[test]
fn a_chain_through_unresolved_calls_is_possible_and_has_the_fewest_guesses() {
    let code = "class Order:\n    def cancel(self):\n        refund()\n    def close(self, other):\n        other.cancel()\n\n\
                def refund():\n    pass\n\n\
                def view(order):\n    order.close(order)\n    first(order)\n\n\
                def first(order):\n    second(order)\n\n\
                def second(order):\n    order.cancel()\n";
    let repo = Repo::built(&[("m.py", code)]);
    let reply = repo.json(&["path", "view", "refund"]);
    assert_eq!(reply["kind"], "possible_call_chain");
    assert_eq!(column(&reply["steps"], "symbol"), ["first", "second", "Order.cancel", "refund"]);
    assert_eq!(column(&reply["steps"], "confidence"), ["EXTRACTED", "EXTRACTED", "AMBIGUOUS", "EXTRACTED"]);
    assert_eq!((&reply["steps"][2]["site"], &reply["steps"][2]["code"]), (&json!("m.py:18"), &json!("order.cancel()")));

    let short = repo.json(&["path", "view", "refund", "--max-hops", "3"]);
    assert_eq!(column(&short["steps"], "confidence"), ["AMBIGUOUS", "AMBIGUOUS", "EXTRACTED"]);
    assert!(repo.text(&["path", "view", "refund", "--max-hops", "2"]).contains("possible call chain"));
    assert!(repo.text(&["path", "refund", "view"]).contains("swap them"));
}

#[test]
fn a_function_that_is_handed_on_may_be_called() {
    let repo =
        Repo::built(&[("m.py", "import atexit\ndef flush():\n    pass\ndef start():\n    atexit.register(flush)\n")]);
    let reply = repo.json(&["path", "start", "flush"]);
    assert_eq!((&reply["kind"], &reply["steps"][0]["site"]), (&json!("possible_call_chain"), &json!("m.py:5")));
}

#[test]
fn other_chains_of_the_same_length_are_counted() {
    let code = "def end():\n    pass\ndef a():\n    end()\n    end()\ndef b():\n    end()\ndef c():\n    end()\n\
                def far():\n    a()\ndef start():\n    a()\n    b()\n    c()\n    far()\n";
    let repo = Repo::built(&[("m.py", code)]);
    assert_eq!(repo.json(&["path", "start", "end"])["other_chains"], 2);
    assert_eq!(repo.json(&["path", "far", "end"])["other_chains"], 0);
}

#[test]
fn a_hub_or_a_shared_import_is_no_connection() {
    let user = |n: usize| (format!("u{n}.py"), format!("from log import log\ndef job{n}():\n    log()\n"));
    let mut files: Vec<_> = (0..12).map(user).collect();
    files.push(("log.py".into(), "def log():\n    pass\n".into()));
    files.push(("rare.py".into(), "def rare():\n    pass\n".into()));
    files.extend(
        ["left", "right"].map(|name| (format!("{name}.py"), format!("import rare\ndef {name}():\n    pass\n"))),
    );
    let repo = Repo::built(&files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect::<Vec<_>>());
    assert_eq!(repo.json(&["path", "job0", "job1"])["found"], false);
    assert_eq!(repo.json(&["path", "left", "right"])["found"], false);
    for (source, target) in [("left", "rare"), ("rare", "left")] {
        let reply = repo.json(&["path", source, target]);
        assert_eq!(reply["kind"], "connection");
        assert!(reply["notices"][0].as_str().unwrap().contains("shows no call"), "{reply}");
    }
}
