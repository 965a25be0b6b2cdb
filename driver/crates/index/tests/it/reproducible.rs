//! One tree gives one graph, whatever edits led to it and however many threads built it.

use std::collections::HashSet;
use std::num::NonZeroUsize;

use fastrand::Rng;
use graphify_index::{BuildOptions, Direction, Refresh, Relation};
use serde_json::Value;

use crate::random_files::{Files, Sort};
use crate::repo::Repo;

fn edit(sort: Sort, rng: &mut Rng, repo: &Repo, files: &mut Files) {
    let (path, mut text) = (sort.file)(rng);
    let other = rng.choice(files.keys()).filter(|path| *path != ".gitignore").cloned();
    match (rng.u8(..6), other) {
        (0, Some(deleted)) => {
            files.remove(&deleted);
            return repo.remove(&deleted);
        }
        (1, Some(renamed)) => {
            text = files.remove(&renamed).unwrap();
            repo.remove(&renamed);
        }
        (2 | 3, _) => {
            text = format!("{}\n{}", text.lines().next().unwrap(), files.get(&path).map_or("", String::as_str))
        }
        _ => {}
    }
    repo.write(&path, &text);
    files.insert(path, text);
}

fn cold(files: &Files, threads: usize) -> Repo {
    let repo = Repo::new(&files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect::<Vec<_>>());
    repo.index.build(&BuildOptions { threads: NonZeroUsize::new(threads), ..BuildOptions::default() }).unwrap();
    repo
}

/// What queries see and the exports do not hold: degrees, ranks, every call site and the possible callers.
fn answers(repo: &Repo) -> Vec<String> {
    let graph = repo.graph();
    let mut lines = vec![format!("{:?} {:?}", graph.summary().call_sites, graph.summary().hubs)];
    for node in graph.top_nodes(usize::MAX).unwrap() {
        let possible = graph.possible_callers(&node, 0).unwrap().total;
        let rank = graph.degree_rank(&node).unwrap();
        lines.push(format!("{} {} {} {rank} {possible}", node.export_id(), node.degree, node.uses));
        let callers = graph.links_of(node.id, Direction::In, &[Relation::Calls]).unwrap().len();
        let edges = graph.edges(node.id, Direction::In).unwrap();
        let calling = edges.iter().filter(|edge| edge.relation == Relation::Calls).map(|edge| edge.source);
        assert_eq!(callers, calling.collect::<HashSet<_>>().len(), "{node:?}");
        lines.push(format!("{callers} {:?}", graph.users_by_file(node.id).unwrap()));
        for edge in graph.edges(node.id, Direction::Out).unwrap() {
            let target = graph.node(edge.target).unwrap().export_id();
            lines.push(format!("{:?} {:?} {target} {}:{}", edge.relation, edge.confidence, edge.path, edge.line));
        }
    }
    lines
}

#[track_caller]
fn assert_same_lines<'a>(left: impl Iterator<Item = &'a str>, right: impl Iterator<Item = &'a str>, context: &str) {
    let (left, right): (Vec<_>, Vec<_>) = (left.collect(), right.collect());
    let only = |a: &[&'a str], b: &[&str]| a.iter().copied().filter(|line| !b.contains(line)).collect::<Vec<_>>();
    assert!(left == right, "{context}: only left {:#?}, only right {:#?}", only(&left, &right), only(&right, &left));
}

#[track_caller]
fn assert_same_exports(left: &Repo, right: &Repo, context: &str) {
    assert_same_lines(left.exports().concat().split('\n'), right.exports().concat().split('\n'), context);
}

/// Edits a repo of each seed at random. Gives the links that were seen, so that a test can tell what it has covered.
fn check_edits(sort: Sort, seeds: u64) -> Vec<Value> {
    let mut links = Vec::new();
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        let mut files = sort.tree(&mut rng);
        let repo = cold(&files, 2);
        for step in 0..10 {
            for _ in 0..rng.usize(1..7) {
                edit(sort, &mut rng, &repo, &mut files);
            }
            let (fresh, context) = (cold(&files, 2), format!("seed {seed}, step {step}"));
            if rng.bool() {
                assert!(!matches!(repo.refresh(), Refresh::Stale(_)));
            } else {
                repo.build();
                assert_same_exports(&repo, &fresh, &context);
            }
            let (ours, theirs) = (answers(&repo), answers(&fresh));
            assert_same_lines(ours.iter().map(String::as_str), theirs.iter().map(String::as_str), &context);
            links.append(fresh.json()["links"].as_array_mut().unwrap());
        }
    }
    links
}

/// Whether there is a resolved call between two ids that hold these texts.
fn has_call(links: &[Value], source: &str, target: &str) -> bool {
    let holds = |end: &Value, text| end.as_str().unwrap().contains(text);
    let mut calls = links.iter().filter(|link| link["relation"] == "calls" && link["confidence"] != "AMBIGUOUS");
    calls.any(|link| holds(&link["source"], source) && holds(&link["target"], target))
}

#[test]
fn any_edits_give_the_graph_of_a_cold_build() {
    assert!(has_call(&check_edits(Sort::LIBRARIES, 6), "::use", "::f"));
}

#[test]
fn edits_of_callers_routes_and_requests_give_the_graph_of_a_cold_build() {
    let links = check_edits(Sort::APPLICATION, 5);
    for (source, target) in
        [("::take", ".run"), ("Holder.go", ".run"), ("::ask", "GET /r"), ("::open", "GET /p"), ("::call", "GET /")]
    {
        assert!(has_call(&links, source, target), "no call from {source} to {target}");
    }
}

#[test]
fn edits_behind_barrels_give_the_graph_of_a_cold_build() {
    let links = check_edits(Sort::BARRELS, 3);
    for language in [".py::", ".ts::", ".rs::", ".dart::", ".h::"] {
        assert!(has_call(&links, language, language), "no call in {language}");
    }
}

#[test]
fn the_order_in_which_files_arrive_changes_nothing() {
    for seed in 0..3 {
        let mut rng = Rng::with_seed(seed);
        let files = Sort::LIBRARIES.tree(&mut rng);
        let mut shuffled: Vec<_> = files.iter().collect();
        rng.shuffle(&mut shuffled);
        let repo = Repo::new(&[]);
        for batch in shuffled.chunks(5) {
            batch.iter().for_each(|(path, text)| repo.write(path, text));
            repo.build();
        }
        assert_same_exports(&repo, &cold(&files, 2), &format!("seed {seed}"));
    }
}

#[test]
fn one_thread_and_eight_give_the_same_bytes() {
    for seed in 0..6 {
        let files = Sort::LIBRARIES.tree(&mut Rng::with_seed(seed));
        let (one, eight) = (cold(&files, 1), cold(&files, 8));
        assert!(one.graph().summary().call_sites.resolved > 0);
        assert_same_exports(&one, &eight, &format!("seed {seed}"));
    }
}
