//! The questions that a stored graph answers.

use std::os::unix::fs::symlink;

use graphify_index::{Direction, Error, Node, Relation};

use crate::repo::{GREET, Repo, callers, node};

const SHOP: [(&str, &str); 2] = [
    ("cart.py", "class Cart:\n    def total(self):\n        return tax() + tax()\n\n\ndef tax():\n    return 1\n"),
    ("pay.py", "from cart import tax\n\n\ndef pay(cart):\n    tax()\n    cart.total()\n    cart.total()\n"),
];

fn names(nodes: Vec<Node>) -> Vec<String> {
    nodes.into_iter().map(|node| node.qualified).collect()
}

#[test]
fn nodes_are_found_by_name_text_and_file() {
    let repo = Repo::built(&SHOP);
    let graph = repo.graph();
    assert_eq!(names(graph.nodes_named("TOTAL").unwrap()), ["Cart.total"]);
    assert_eq!(names(graph.nodes_containing("art.TO", 9).unwrap()), ["Cart.total"]);
    assert_eq!(names(graph.nodes_containing("ta", 1).unwrap()), ["tax"]);
    assert!(graph.nodes_containing("%", 9).unwrap().is_empty());
    assert_eq!(names(graph.nodes_in_file("cart.py").unwrap())[1..], ["Cart", "Cart.total", "tax"]);
    assert_eq!(graph.paths_containing("PAY").unwrap(), ["pay.py"]);
    assert_eq!(graph.names().unwrap(), ["cart", "cart.py", "pay", "pay.py", "tax", "total"]);
    assert_eq!(node(&graph, "total").parent, Some(node(&graph, "Cart").id));
}

#[test]
fn edges_keep_every_call_site_and_links_merge_them() {
    let repo =
        Repo::built(&[SHOP[0], SHOP[1], ("twice.py", "import cart\ndef twice():\n    cart.tax()\n    cart.tax()\n")]);
    let graph = repo.graph();
    assert!(
        callers(&graph, "tax").ends_with(&["pay pay.py:5", "twice twice.py:3", "twice twice.py:4"].map(String::from))
    );
    let (twice, tax) = (node(&graph, "twice").id, node(&graph, "tax").id);
    let links = graph.links(twice, Direction::Out).unwrap();
    assert_eq!(links.iter().map(|link| (link.target, link.relation)).collect::<Vec<_>>(), [(tax, Relation::Calls)]);
    assert_eq!(graph.links_among(&[tax, twice]).unwrap(), links);
}

#[test]
fn unknown_calls_are_possible_callers_of_methods_with_that_name() {
    let repo = Repo::built(&SHOP);
    let graph = repo.graph();
    let page = graph.possible_callers(&node(&graph, "total"), 1).unwrap();
    assert_eq!((page.total, page.rows.len()), (2, 1));
    assert_eq!((page.rows[0].caller, page.rows[0].line), (node(&graph, "pay").id, 6));
    assert_eq!(graph.possible_callers(&node(&graph, "tax"), 9).unwrap().total, 0);
    assert_eq!(graph.summary().call_sites.unknown, 2);
}

#[test]
fn rank_counts_the_better_connected_nodes() {
    let repo = Repo::built(&[SHOP[0], SHOP[1], ("empty.py", "")]);
    let graph = repo.graph();
    let all = graph.top_nodes(99).unwrap();
    assert_eq!(all.len() as u64, graph.summary().nodes);
    assert!(all.is_sorted_by(|a, b| a.degree >= b.degree));
    for node in &all {
        let better = all.iter().filter(|other| other.degree > node.degree).count();
        assert_eq!(graph.degree_rank(node).unwrap() as usize, better + 1);
    }
    assert_eq!((all[0].name.as_str(), all[0].degree, all[0].uses), ("tax", 4, 3));
    assert_eq!(graph.summary().hubs[0].label, "tax()");
}

#[test]
fn files_that_use_each_other_form_a_named_community() {
    let repo = Repo::new(&[]);
    for (package, users) in [("billing", 4), ("search", 3)] {
        repo.write(&format!("{package}/__init__.py"), "");
        repo.write(&format!("{package}/core.py"), format!("def {package}_core():\n    pass\n"));
        for n in 0..users {
            let text = format!("from .core import {package}_core\ndef {package}{n}():\n    {package}_core()\n");
            repo.write(&format!("{package}/user{n}.py"), text);
        }
    }
    repo.build();
    let graph = repo.graph();
    let communities = graph.communities().unwrap();
    let found: Vec<_> = communities.iter().map(|community| (community.label.as_str(), community.files)).collect();
    assert_eq!(found, [("billing: billing_core, billing0", 6), ("search: search_core, search0", 5)]);
    let search = node(&graph, "search2").community.unwrap();
    assert_eq!(graph.community(search).unwrap().as_ref(), communities.get(1));
    assert_eq!(names(graph.community_members(search, 2).unwrap()), ["search_core", "search0"]);
}

#[test]
fn source_comes_only_from_indexed_files_inside_the_repo() {
    let repo = Repo::built(&[GREET, ("lib/a.py", ""), (".env", "KEY=1")]);
    let outside = Repo::new(&[("a.py", "secret = 1\n")]);
    std::fs::remove_dir_all(repo.path("lib")).unwrap();
    symlink(outside.index.root(), repo.path("lib")).unwrap();
    let graph = repo.graph();
    assert_eq!(graph.source("greet.py").unwrap(), GREET.1);
    for path in [".env", "../greet.py", "lib/a.py"] {
        assert!(matches!(graph.source(path), Err(Error::Source { .. })), "{path}");
    }
}
