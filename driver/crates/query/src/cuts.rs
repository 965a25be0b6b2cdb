//! Cutting a reply's lists to length, and keeping the account of what was cut.

use graphify_api::limits::MAX_ROWS;
use graphify_api::{List, Omitted};
use graphify_index::{Graph, Node, NodeId, Result};

pub(crate) struct Cuts {
    pub(crate) limit: usize,
    pub(crate) omitted: Vec<Omitted>,
}

impl Cuts {
    pub(crate) fn new(limit: usize) -> Self {
        Self { limit, omitted: Vec::new() }
    }

    /// Records that a list of `total` rows shows only as many as the limit allows.
    pub(crate) fn note(&mut self, list: List, total: usize) {
        let most = MAX_ROWS as usize;
        let next_step = if self.limit < most {
            format!("set limit to {}", total.min(most))
        } else {
            "graph.json has all".to_owned()
        };
        self.note_with(list, total.saturating_sub(self.limit), next_step);
    }

    /// Records a cut that `limit` does not undo.
    pub(crate) fn note_with(&mut self, list: List, count: usize, next_step: String) {
        if count > 0 {
            self.omitted.push(Omitted { list, count, next_step });
        }
    }

    pub(crate) fn first<T>(&mut self, list: List, mut rows: Vec<T>) -> Vec<T> {
        self.note(list, rows.len());
        rows.truncate(self.limit);
        rows
    }

    /// The first rows with their nodes, those outside tests before those inside.
    pub(crate) fn tests_last<T>(
        &mut self,
        list: List,
        graph: &Graph,
        rows: Vec<(NodeId, T)>,
    ) -> Result<Vec<(Node, T)>> {
        self.note(list, rows.len());
        tests_last(graph, rows, self.limit)
    }
}

/// Reads no more nodes than it takes to find `limit` outside tests.
pub(crate) fn tests_last<T>(graph: &Graph, rows: Vec<(NodeId, T)>, limit: usize) -> Result<Vec<(Node, T)>> {
    let (mut product, mut tests) = (Vec::new(), Vec::new());
    for (id, row) in rows {
        if product.len() == limit {
            break;
        }
        let node = graph.node(id)?;
        if node.is_test { &mut tests } else { &mut product }.push((node, row));
    }
    Ok(product.into_iter().chain(tests).take(limit).collect())
}
