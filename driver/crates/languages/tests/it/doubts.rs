//! What the resolver says that it does not know.

use crate::repo::Repo;
use graphify_facts::{EntryPoint, Name, Relation};
use graphify_resolve::Why;

/// Why each call of `name` may have a target besides its edges.
fn doubts(files: &str, name: &str) -> Vec<Why> {
    let sites = Repo::new(files).resolutions().into_iter().flat_map(|resolution| resolution.unresolved);
    sites.filter(|site| site.name == Name::of(name)).map(|site| site.why).collect()
}

fn entry(files: &str, qualified: &str) -> Option<EntryPoint> {
    let repo = Repo::new(files);
    let entries = repo.resolutions().into_iter().flat_map(|resolution| resolution.entries);
    { entries }.find(|&(key, _)| key == repo.symbol(qualified).key).map(|(_, why)| why)
}

#[test]
fn a_librarys_value_may_be_the_repos() {
    let field = "//- m.py\nfrom orm import Link\nclass Pet:\n    owner = Link('Owner')\n    def lost(self): self.owner.notify()";
    assert_eq!(doubts(field, "notify"), [Why::LibraryValue]);
    let proxy = "//- m.py\nfrom login import current_user\ndef go(): current_user.notify()";
    assert_eq!(doubts(proxy, "notify"), [Why::LibraryValue]);
    let facade = "//- a.php\n<?php class Pay extends \\Lib\\Facade {} function go() { Pay::charge(); }";
    assert_eq!(doubts(facade, "charge"), [Why::LibraryValue]);
}

#[test]
fn a_function_of_a_library_module_is_external() {
    assert_eq!(doubts("//- m.py\nimport os, requests\ndef go(): requests.get(os.getcwd().strip())", "get"), []);
    assert_eq!(doubts("//- m.py\nimport os\ndef go(): os.getcwd().strip()", "strip"), []);
}

#[test]
fn an_import_that_leads_nowhere_keeps_the_name_that_it_asks_for() {
    assert_eq!(doubts("//- m.js\nimport { save as store } from './gone';\nstore();", "save"), [Why::Unplaced]);
    assert_eq!(doubts("//- p/m.py\nfrom .gone import *\nsave()", "save"), [Why::Unplaced]);
}

#[test]
fn a_value_that_lost_an_alternative_is_open() {
    let classes = "//- m.py\nclass A:\n    def run(self): pass\n";
    let partly = format!("{classes}def go(other): (A() if other else other.next).run()");
    assert_eq!(doubts(&partly, "run"), [Why::Open]);
    assert_eq!(doubts(&format!("{classes}def go(a=A()): a.run()"), "run"), [Why::Open]);
    assert_eq!(doubts(&format!("{classes}def go(): A().run()"), "run"), []);
}

#[test]
fn no_alternative_of_a_long_union_is_dropped_silently() {
    for count in [20, 30, 80] {
        let classes: String = (0..count).map(|n| format!("class C{n}:\n    def run(self): pass\n")).collect();
        let returns: String = (0..count).map(|n| format!("    if k == {n}: return C{n}()\n")).collect();
        let files = format!("//- m.py\n{classes}def make(k):\n{returns}def go(k): make(k).run()");
        let edges = Repo::new(&files).edges(&[Relation::Calls]);
        let reached = edges.iter().filter(|edge| edge.ends_with(".run")).count();
        assert!(reached == count || !doubts(&files, "run").is_empty(), "{reached} of {count}");
        assert!(count > 20 || reached == count);
    }
}

#[test]
fn a_use_on_an_unknown_value_is_kept() {
    let resolutions = Repo::new("//- m.py\ndef show(story): return story.byline").resolutions();
    assert!(resolutions[0].unresolved_uses.iter().any(|site| site.name == Name::of("byline")));
}

#[test]
fn what_a_library_may_declare_is_an_entry() {
    let files = "//- m.py\nfrom threading import Thread\nclass Job(Thread):\n    def run(self): pass\nclass Own:\n    def run(self): pass";
    assert_eq!(entry(files, "Job.run"), Some(EntryPoint::LibraryOverride));
    assert_eq!(entry(files, "Job"), Some(EntryPoint::Convention));
    assert_eq!(entry(files, "Own.run"), None);
}
