//! Tests of the answers that have no command. The driver's tests cover the rest.

use std::collections::HashSet;

use graphify_api::{Answer, GraphView};
use graphify_index::{BuildOptions, Index, RefreshLimits};
use graphify_query::{Query, Viewpoint};

/// The view of one file in which `callers` functions each call `hub`.
fn view(callers: usize) -> GraphView {
    let repo = tempfile::tempdir().unwrap();
    let callers: String = (0..callers).map(|n| format!("def caller{n}():\n    hub()\n")).collect();
    std::fs::write(repo.path().join("a.py"), format!("{callers}def hub():\n    pass\n")).unwrap();
    let index = Index::new(repo.path()).unwrap();
    index.build(&BuildOptions::default()).unwrap();
    let viewpoint = Viewpoint::new(".", index.root());
    match Query::open(&index, &viewpoint, RefreshLimits::default()).unwrap().graph_view().unwrap().answer {
        Answer::Graph(view) => view,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_small_graph_is_shown_whole() {
    let view = view(3);
    assert_eq!((view.nodes.len(), view.edges.len(), view.truncated), (5, 7, false));
    assert_eq!((view.stats.nodes, view.stats.edges), (5, 7));
}

#[test]
fn a_large_graph_keeps_its_hubs_and_its_totals() {
    let view = view(1600);
    assert_eq!((view.nodes.len(), view.stats.nodes, view.truncated), (1500, 1602, true));
    assert_eq!(view.communities.iter().map(|community| community.size).sum::<usize>(), 1602);
    let ids: HashSet<&str> = view.nodes.iter().map(|node| node.id.as_str()).collect();
    assert!(ids.contains("a.py::hub"));
    assert!(view.edges.iter().all(|edge| ids.contains(&*edge.source) && ids.contains(&*edge.target)));
}
