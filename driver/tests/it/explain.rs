//! `explain`.

use serde_json::json;

use crate::repo::{Repo, SHOP, column};

#[test]
fn a_function_has_its_callers_and_callees_with_their_lines() {
    let reply = Repo::built(SHOP).json(&["explain", "checkout"]);
    assert_eq!(reply["label"], "checkout()");
    assert_eq!(reply["source_file"], "shop/orders.py");
    assert_eq!(reply["source_location"], "L4");
    assert_eq!(reply["doc"], "Check an order and keep it.");
    assert!(reply["signature"].as_str().unwrap().contains("checkout(store: Store, order)"));
    assert_eq!(column(&reply["callers"], "site"), ["shop/web.py:5", "shop/web.py:9"]);
    assert_eq!(
        reply["callees"][0],
        json!({
            "symbol": "validate", "at": "shop/orders.py:11-12", "confidence": "EXTRACTED",
            "site": "shop/orders.py:6", "code": "validate(order)", "other_lines": [8],
        })
    );
    assert_eq!(column(&reply["callees"], "symbol"), ["validate", "Store.save"]);
    assert!(column(&reply["neighbors"], "label").contains(&"handle_request()"));
    assert_eq!(reply["neighbor_count"], reply["neighbors"].as_array().unwrap().len());
    assert_eq!(reply["degree"], reply["neighbor_count"]);
    for number in ["community", "community_size", "degree_rank", "total_nodes"] {
        assert!(reply[number].is_u64(), "{number}");
    }
    assert!(!reply["community_members"].as_array().unwrap().contains(&json!("checkout")));
    assert!(reply.get("source").is_none());
}

#[test]
fn an_override_is_called_through_its_base() {
    let repo = Repo::built(SHOP);
    let reply = repo.json(&["explain", "DiskStore.save"]);
    assert_eq!(column(&reply["overrides"], "symbol"), ["Store.save"]);
    assert_eq!(column(&reply["callers"], "symbol"), ["checkout"]);
    assert_eq!(reply["callers"][0]["via"], "Store.save");
    assert_eq!(column(&repo.json(&["explain", "Store.save"])["overridden_by"], "symbol"), ["DiskStore.save"]);
}

#[test]
fn possible_callers_stay_apart() {
    let reply = Repo::built(SHOP).json(&["explain", "Store.save"]);
    assert_eq!(column(&reply["callers"], "symbol"), ["checkout"]);
    assert_eq!(column(&reply["possible_callers"], "code"), ["anything.save(None)"]);
}

#[test]
fn direction_leaves_out_the_other_side() {
    let repo = Repo::built(SHOP);
    for (direction, kept, dropped) in [("in", "callers", "callees"), ("out", "callees", "callers")] {
        let reply = repo.json(&["explain", "checkout", "--direction", direction]);
        assert_eq!(reply[kept].as_array().unwrap().len(), 2);
        assert!(reply.get(dropped).is_none());
        assert!(column(&reply["neighbors"], "direction").iter().all(|found| *found == direction));
    }
}

#[test]
fn a_cut_list_says_how_to_get_the_rest() {
    let callers: String = (0..30).map(|n| format!("def caller{n}():\n    hub()\n")).collect();
    let repo = Repo::built(&[("a.py", &format!("def hub():\n    pass\n{callers}"))]);
    let reply = repo.json(&["explain", "hub"]);
    assert_eq!(reply["callers"].as_array().unwrap().len(), 20);
    assert_eq!(reply["omitted"][0], json!({"list": "callers", "count": 10, "next_step": "set limit to 30"}));
    assert_eq!(repo.json(&["explain", "hub", "--limit", "30"])["callers"].as_array().unwrap().len(), 30);
}

#[test]
fn source_is_the_same_with_a_byte_order_mark_and_crlf() {
    let repo = Repo::built(&[("a.py", "\u{feff}def größe():\r\n    return 1\r\n\r\ndef other():\r\n    pass\r\n")]);
    assert_eq!(repo.json(&["explain", "GRÖßE", "--source"])["source"], "def größe():\n    return 1");
}

#[test]
fn a_long_calling_line_is_shortened() {
    let text = format!("def callee(x):\n    pass\n\ndef caller():\n    callee('{}')\n", "é".repeat(300));
    let reply = Repo::built(&[("a.py", &text)]).json(&["explain", "callee"]);
    assert_eq!(reply["callers"][0]["code"], format!("callee('{}…", "é".repeat(152)));
}

#[test]
fn an_edit_shows_without_a_build() {
    let repo = Repo::built(SHOP);
    repo.write("cron.py", "from island import alone\n\ndef nightly():\n    alone()\n");
    let reply = repo.json(&["explain", "alone"]);
    assert_eq!(column(&reply["callers"], "symbol"), ["nightly"]);
    assert!(reply.get("stale").is_none());
    std::fs::remove_file(repo.path().join("cron.py")).unwrap();
    assert_eq!(repo.json(&["explain", "alone"])["callers"], json!([]));
}

#[test]
fn while_another_process_writes_the_answer_is_marked_stale() {
    let repo = Repo::built(SHOP);
    repo.write("cron.py", "from island import alone\n\ndef nightly():\n    alone()\n");
    let lock = std::fs::File::open(repo.path().join("graphify-out/graph.lock")).unwrap();
    lock.lock().unwrap();
    let reply = repo.json(&["explain", "alone"]);
    assert_eq!((&reply["stale"], &reply["callers"]), (&json!(true), &json!([])));
    assert!(repo.text(&["explain", "alone"]).contains("may be stale"));
    lock.unlock().unwrap();
    assert_eq!(column(&repo.json(&["explain", "alone"])["callers"], "symbol"), ["nightly"]);
}

#[test]
fn a_hub_fits_in_four_kilobytes_unless_a_limit_is_given() {
    let line = format!("    hub('{}')\n", "é".repeat(200));
    let callers: String = (0..18).map(|n| format!("def caller{n}():\n{}", line.repeat(12))).collect();
    let repo = Repo::built(&[("a.py", &format!("def hub(text):\n    pass\n{callers}"))]);
    assert!(repo.text(&["explain", "hub", "--json"]).len() <= 4000);

    let (cut, whole) = (repo.json(&["explain", "hub"]), repo.json(&["explain", "hub", "--limit", "19"]));
    assert!(whole.get("omitted").is_none());
    assert_eq!(whole["callers"][0]["other_lines"].as_array().unwrap().len(), 11);
    assert!(whole.as_object().unwrap().keys().all(|field| cut.get(field).is_some()));
    assert!(cut.get("byte_limit").is_none());
    for list in ["callers", "neighbors", "community_members"] {
        let (shown, all) = (cut[list].as_array().unwrap().len(), whole[list].as_array().unwrap().len());
        let account = json!({"list": list, "count": all - shown, "next_step": format!("set limit to {all}")});
        assert!(shown > 0 && cut["omitted"].as_array().unwrap().contains(&account), "{list}: {cut}");
    }
}

#[test]
fn a_type_s_many_methods_do_not_hide_its_users() {
    let methods: String = (0..30).map(|n| format!("    def method{n}(self):\n        pass\n")).collect();
    let repo = Repo::built(&[("a.py", &format!("class Big:\n{methods}\ndef user(big: Big):\n    pass\n"))]);
    let reply = repo.json(&["explain", "Big"]);
    assert_eq!(column(&reply["neighbors"], "symbol")[..4], ["Big.method0", "a.py", "user", "Big.method1"]);
}

#[test]
fn a_caller_that_was_just_written_survives_the_cut() {
    let many: String = (0..60).map(|n| format!("def use{n}():\n    hub()\n")).collect();
    let many = format!("from m import hub\n{many}");
    let repo = Repo::built(&[("a.py", &many), ("m.py", "def hub():\n    pass\ndef near():\n    hub()\n")]);
    repo.write("z.py", "from m import hub\ndef fresh():\n    hub()\n");
    assert_eq!(column(&repo.json(&["explain", "hub"])["callers"], "symbol")[..3], ["fresh", "near", "use0"]);
}

#[test]
fn community_members_are_few_distinct_and_qualified() {
    let classes: String = (0..7).map(|n| format!("class T{n}:\n    def notify(self):\n        send()\n")).collect();
    let repo = Repo::built(&[("a.py", &format!("def send():\n    pass\n{classes}"))]);
    assert_eq!(repo.json(&["explain", "send"])["community_members"].as_array().unwrap().len(), 4);
    let all = repo.json(&["explain", "send", "--limit", "40"]);
    let members = all["community_members"].as_array().unwrap().iter().map(|member| member.as_str().unwrap());
    let methods: std::collections::BTreeSet<&str> = members.filter(|member| member.ends_with(".notify")).collect();
    assert_eq!(methods.len(), 7);
}
