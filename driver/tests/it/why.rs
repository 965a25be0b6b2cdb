//! `why`, on real files.

use crate::repo::Repo;

const CART: &str = "import os.path\nclass Cart:\n    def total(self): pass\n\
    def pay(other):\n    Cart().total()\n    other.total()\n    os.path.join('a')\n";

#[test]
fn each_step_of_a_resolved_call_is_named() {
    let text = Repo::built(&[("shop.py", CART)]).text(&["why", "shop.py:5"]);
    assert!(text.contains("a value of class Cart (shop.py:2)"), "{text}");
    assert!(text.contains("=> calls Cart.total at shop.py:3, INFERRED"), "{text}");
}

#[test]
fn it_says_where_resolution_stopped_and_what_leaves_the_repo() {
    let repo = Repo::built(&[("shop.py", CART)]);
    let site = &repo.json(&["why", "shop.py:6"])["sites"][0];
    assert_eq!(site["steps"].as_array().unwrap().last().unwrap()["value"], "unknown");
    assert!(site["outcome"][0].as_str().unwrap().starts_with("possible"), "{site}");
    assert!(repo.text(&["why", "shop.py:7"]).contains("leads to os.path.join, outside the repo"));
}

#[test]
fn a_place_without_sites_or_a_bad_one_is_refused() {
    let repo = Repo::built(&[("shop.py", CART)]);
    let code = |place| repo.run(&["why", place]).status.code();
    assert_eq!([code("shop.py:2"), code("gone.py:1"), code("shop.py")], [Some(1), Some(1), Some(2)]);
}

#[test]
fn a_trace_times_each_phase_on_request() {
    let repo = Repo::new(&[("a.py", "def f(): pass\n")]);
    let traced = repo.command(&["build"]).env("GRAPHIFY_TRACE", "1").output().unwrap();
    let lines = String::from_utf8(traced.stderr).unwrap();
    for phase in ["parse", "resolve", "export"] {
        assert!(lines.lines().any(|line| line.contains(phase) && line.contains("time.busy")), "{lines}");
    }
    assert!(repo.run(&["build", "--full"]).stderr.is_empty());
}
