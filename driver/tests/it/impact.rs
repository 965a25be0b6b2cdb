//! `impact` for named definitions.

use serde_json::json;

use crate::repo::{Repo, SHOP, column};

#[test]
fn dependants_come_ring_by_ring_and_through_dispatch() {
    let impact = Repo::built(SHOP).json(&["impact", "write_bytes"]);
    let rings = &impact["rings"];
    assert_eq!(column(&rings[0]["dependants"], "symbol"), ["DiskStore.save"]);
    let checkout = json!({
        "symbol": "checkout", "at": "shop/orders.py:4-8", "relation": "calls", "on": "DiskStore.save", "line": 7,
        "via": "Store.save",
    });
    assert_eq!(rings[1]["dependants"], json!([checkout]));
    assert_eq!(column(&rings[2]["dependants"], "symbol"), ["handle_request", "retry_order"]);
    assert!(impact.get("broken").is_none());
}

#[test]
fn overrides_are_dependants_and_possible_callers_stay_apart() {
    let impact = Repo::built(SHOP).json(&["impact", "Store.save", "--depth", "1"]);
    assert_eq!(impact["rings"].as_array().unwrap().len(), 1);
    assert_eq!(column(&impact["rings"][0]["dependants"], "symbol"), ["checkout", "DiskStore.save"]);
    assert_eq!(column(&impact["possible"], "symbol"), ["archive"]);
}

#[test]
fn a_file_stands_for_its_definitions_and_a_miss_is_noted() {
    let repo = Repo::built(SHOP);
    let impact = repo.json(&["impact", "shop/orders.py", "chekout"]);
    assert_eq!(column(&impact["rings"][0]["dependants"], "symbol"), ["handle_request", "retry_order"]);
    assert!(impact["notices"][0].as_str().unwrap().ends_with("The nearest spelling is checkout."), "{impact}");
    assert_eq!(repo.run(&["impact", "chekout"]).status.code(), Some(1));
    assert_eq!(repo.run(&["impact", "checkout", "--base", "main"]).status.code(), Some(2));
}

#[test]
fn a_reply_is_cut_to_size_and_says_how_to_get_the_rest() {
    let callers: String = (0..90).map(|n| format!("def caller_with_a_long_name_{n:0150}():\n    hub()\n")).collect();
    let repo = Repo::built(&[("app.py", &format!("def hub():\n    hub()\n{callers}"))]);
    let impact = repo.json(&["impact", "hub"]);
    assert!(impact.to_string().len() <= 4096);
    let left_out = 90 - impact["rings"][0]["dependants"].as_array().unwrap().len();
    assert_eq!(impact["omitted"], json!([{"list": "rings", "count": left_out, "next_step": "set limit to 90"}]));
    assert_eq!(column(&repo.json(&["impact", "hub", "--limit", "90"])["rings"][0]["dependants"], "at").len(), 90);
}

#[test]
fn a_partial_match_is_only_a_suggestion() {
    let impact = Repo::built(SHOP).json(&["impact", "write_byt"]);
    assert_eq!(impact["found"], false);
    assert_eq!(column(&impact["suggestions"], "symbol"), ["write_bytes"]);
}
