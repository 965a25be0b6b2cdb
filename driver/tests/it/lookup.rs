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

#[test]
fn an_exact_name_wins() {
    let user =
        "class User\n  def save; end\n  def save!; end\n  def name; end\n  def name=(x); end\n  def ok?; end\nend\n";
    let repo = Repo::built(&[("user.rb", user), ("m.rs", "macro_rules! twice {\n    () => {};\n}\n")]);
    for name in ["User.save", "User.save!", "User.name", "User.name=", "User.ok?"] {
        let reply = repo.json(&["explain", name]);
        assert_eq!((reply["symbol"].as_str(), reply["definitions"].as_u64()), (Some(name), Some(1)));
    }
    assert_eq!(repo.json(&["explain", "User.name!"])["partial"], true);
    let macro_call = repo.json(&["explain", "twice!"]);
    assert_eq!((macro_call["symbol"].as_str(), macro_call.get("partial")), (Some("twice"), None));
}

const TRACED: &[(&str, &str)] = &[
    ("src/User.php", "<?php\nnamespace App\\Models;\nclass User { function save() {} }\n"),
    ("src/Other.php", "<?php\nnamespace App\\Http;\nclass User { function save() {} }\n"),
    (
        "src/B.cs",
        "namespace Acme.Core;\nclass B<T> {\n  B() {}\n  void M() {}\n  int P { get; }\n  class In { void N() {} }\n}\n",
    ),
    (
        "src/Outer.java",
        "package com.x;\nclass Outer {\n  Outer() {}\n  static class Inner {\n    void run() {}\n    void run(int n) {}\n  }\n}\n",
    ),
    ("src/Text.kt", "package com.y\nfun top() {}\n"),
    ("store/t.go", "package store\ntype T struct{}\nfunc (t *T) Open() {}\n"),
    ("old/store/t.go", "package store\ntype T struct{}\nfunc (t *T) Open() {}\n"),
    ("src/m.rs", "pub struct S;\nimpl S {\n    fn f() {}\n}\n"),
    (
        "lib/post.rb",
        "module Blog\n  class Post\n    def self.[](id); end\n    def [](key); end\n    def publish!; end\n  end\nend\n",
    ),
    (
        "src/v.cpp",
        "namespace ns {\ntemplate<class T> struct V {\n  void push(T) {}\n  bool operator<(V) { return 1; }\n};\n}\n",
    ),
    ("core.py", "def outer():\n    def inner():\n        pass\n"),
    ("web/cart.ts", "export class Cart {\n  add() {}\n}\n"),
];

#[test]
fn a_name_is_found_as_a_stack_trace_writes_it() {
    let repo = Repo::built(TRACED);
    for (name, at) in [
        ("App\\Models\\User::save", "src/User.php:3-3"),
        ("#0 /srv/index.php(12): App\\Http\\User->save()", "src/Other.php:3-3"),
        ("Acme.Core.B.M", "src/B.cs:4-4"),
        ("at Acme.Core.B`1.M() in C:\\ci\\src\\B.cs:line 4", "src/B.cs:4-4"),
        ("Acme.Core.B`1.<M>d__3.MoveNext()", "src/B.cs:4-4"),
        ("Acme.Core.B`1..ctor()", "src/B.cs:3-3"),
        ("Acme.Core.B`1.get_P()", "src/B.cs:5-5"),
        ("Acme.Core.B`1+In.N", "src/B.cs:6-6"),
        ("at com.x.Outer$Inner.run(Outer.java:6)", "src/Outer.java:6-6"),
        ("com.x.Outer$Inner.lambda$run$0(Outer.java:5)", "src/Outer.java:5-5"),
        ("com.x.Outer$1.call(Outer.java:3)", "src/Outer.java:3-3"),
        ("com.x.Outer.<init>", "src/Outer.java:3-3"),
        ("com.y.TextKt.top$default", "src/Text.kt:2-2"),
        ("example.com/shop/old/store.(*T).Open.func1", "old/store/t.go:3-3"),
        ("crate::m::S::f", "src/m.rs:3-3"),
        ("<m::S as Tr>::f::{{closure}}::h0123456789abcdef", "src/m.rs:3-3"),
        ("Blog::Post#[]", "lib/post.rb:4-4"),
        ("/srv/lib/post.rb:5:in 'block in Blog::Post#publish!'", "lib/post.rb:5-5"),
        ("V<T>::push", "src/v.cpp:3-3"),
        ("void ns::V<std::pair<int, int>>::push(int) const", "src/v.cpp:3-3"),
        ("ns::V<int>::operator<(ns::V<int>)", "src/v.cpp:4-4"),
        ("core.outer.<locals>.inner", "core.py:2-3"),
        ("File \"/srv/core.py\", line 3, in inner", "core.py:2-3"),
        ("core.py#L3", "core.py:2-3"),
        ("core.py::outer[1-2]", "core.py:1-3"),
        ("web\\cart.ts(2,3)", "web/cart.ts:2-2"),
        ("at async Cart.add (file:///srv/dist/cart.js:40:7)", "web/cart.ts:2-2"),
        ("Cart.prototype.add", "web/cart.ts:2-2"),
    ] {
        let reply = repo.json(&["explain", name]);
        assert_eq!((reply["at"].as_str(), reply["definitions"].as_u64()), (Some(at), Some(1)), "{name}: {reply}");
        assert!(reply.get("partial").is_none(), "{name}");
    }
}

#[test]
fn a_frame_of_other_code_is_no_exact_match() {
    let repo = Repo::built(TRACED);
    for name in ["Vendor\\Models\\User::save", "Other.Core.B.M", "File \"/lib/json/decoder.py\", line 3, in inner"] {
        let reply = repo.json(&["explain", name]);
        assert!(reply["found"] == false || reply["partial"] == true, "{name}: {reply}");
    }
}
