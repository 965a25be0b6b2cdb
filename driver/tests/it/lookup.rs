//! The ways to name a definition.

use crate::repo::{Repo, SHOP, column};

#[test]
fn every_spelling_names_the_same_definition() {
    let repo = Repo::built(SHOP);
    let absolute = format!("{}/shop/store.py:9", repo.path().canonicalize().unwrap().display());
    for name in [
        "DiskStore.save",
        "DiskStore::save",
        "DiskStore.save()",
        "diskstore.SAVE",
        " `DiskStore.save` ",
        "shop.store.DiskStore.save",
        "shop/store.py::DiskStore.save",
        "store.py::DiskStore::save",
        "shop/store.py:9",
        "./shop/store.py:8-9",
        "shop/store.py:9:14",
        "shop\\store.py:L9",
        &absolute,
    ] {
        let reply = repo.json(&["explain", name]);
        assert_eq!(reply["at"], "shop/store.py:8-9", "{name}: {reply}");
        assert_eq!(reply["definitions"], 1, "{name}");
        assert!(reply.get("partial").is_none(), "{name}");
    }
}

#[test]
fn a_reply_s_own_names_lead_back_to_it() {
    let repo = Repo::built(SHOP);
    for name in ["checkout", "DiskStore", "shop/web.py"] {
        let first = repo.json(&["explain", name]);
        for field in ["id", "label", "symbol", "at"] {
            assert_eq!(repo.json(&["explain", first[field].as_str().unwrap()])["id"], first["id"], "{name} {field}");
        }
    }
}

#[test]
fn namesakes_are_counted_and_listed() {
    let repo = Repo::built(SHOP);
    let reply = repo.json(&["explain", "validate"]);
    assert_eq!(reply["at"], "shop/orders.py:11-12", "the one that is used ranks first");
    assert_eq!(reply["definitions"], 2);
    assert_eq!(column(&reply["candidates"], "at"), ["shop/store.py:16-17"]);
    assert_eq!(reply["other_matches"][0], "validate()");
    assert_eq!(repo.json(&["explain", "store.validate"])["at"], "shop/store.py:16-17");
    assert_eq!(repo.json(&["explain", ".save()"])["definitions"], 2);
}

#[test]
fn exact_case_wins() {
    let repo = Repo::built(&[("a.py", "class Request:\n    pass\n\ndef request():\n    return Request()\n")]);
    assert_eq!(repo.json(&["explain", "request"])["at"], "a.py:4-5");
    assert_eq!(repo.json(&["explain", "Request"])["at"], "a.py:1-2");
    assert_eq!(repo.json(&["explain", "REQUEST"])["definitions"], 2);
}

#[test]
fn an_inherited_method_is_found_on_its_base() {
    let repo =
        Repo::built(&[("a.py", "class Base:\n    def run(self):\n        pass\n\nclass Leaf(Base):\n    pass\n")]);
    let reply = repo.json(&["explain", "Leaf.run"]);
    assert_eq!(reply["symbol"], "Base.run");
    assert!(reply["notices"][0].as_str().unwrap().contains("inherited"));
}

#[test]
fn a_partial_match_says_so() {
    let repo = Repo::built(SHOP);
    for (name, symbol) in
        [("handle_req", "handle_request"), ("write bytes", "write_bytes"), ("Disk.sav", "DiskStore.save")]
    {
        let reply = repo.json(&["explain", name]);
        assert_eq!(reply["symbol"], symbol, "{reply}");
        assert_eq!(reply["partial"], true);
    }
    assert!(repo.text(&["explain", "handle_req"]).contains("partial match"));
}

#[test]
fn a_miss_gets_the_nearest_spellings() {
    let repo = Repo::built(SHOP);
    let reply = repo.json(&["explain", "chekcout"]);
    assert_eq!((&reply["ok"], &reply["found"]), (&true.into(), &false.into()));
    assert_eq!(column(&reply["suggestions"], "symbol"), ["checkout"]);
    let wrong_owner = repo.json(&["explain", "Basket.save"]);
    assert_eq!(wrong_owner["found"], false);
    assert!(column(&wrong_owner["suggestions"], "symbol").contains(&"Store.save"));
}

#[test]
fn pattern_characters_and_impossible_places_match_nothing() {
    let repo = Repo::built(SHOP);
    for name in ["%", "c_eckout", "*", "' OR 1=1 --", "::", ".", "()", "shop/web.py:900", "shop/web.py:99999999999"] {
        assert_eq!(repo.json(&["explain", name])["found"], false, "{name}");
    }
}

#[test]
fn a_name_that_starts_with_the_part_beats_one_that_is_used_more() {
    let repo = Repo::built(&[("a.py", "def unload():\n    pass\n\ndef loader():\n    unload()\n")]);
    assert_eq!(repo.json(&["explain", "load"])["symbol"], "loader");
}

#[test]
fn a_crate_s_name_an_argument_list_and_constructors_do_not_get_in_the_way() {
    let log = "class Log {\n  Log() {}\n  void put(String text) {}\n  void put(Record entry) {}\n}\n";
    let repo = Repo::built(&[("Log.java", log), ("src/sync.rs", "pub fn lock() {}\n")]);
    assert_eq!(repo.json(&["explain", "runtime::sync::lock"])["at"], "src/sync.rs:1-1");
    for (name, at) in [("Log.put(Record)", "Log.java:4-4"), ("Log", "Log.java:1-5")] {
        let reply = repo.json(&["explain", name]);
        assert_eq!((reply["at"].as_str(), reply["definitions"].as_u64()), (Some(at), Some(1)), "{name}");
    }
}
