//! The repos of a graph, and the edges between them in sum.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::{Graph, Kind, Relation, Result};

/// The edges from one repo to another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RepoTie {
    pub from: String,
    pub to: String,
    pub calls: u32,
    /// The calls that lead to a route.
    pub requests: u32,
    /// Imports, bases and other references.
    pub others: u32,
}

impl Graph {
    /// The repos of the graph of a set, in path order. The folder itself is `""`. The graph of one repo has none.
    pub fn repos(&self) -> &[String] {
        self.tree.repos().unwrap_or_default()
    }

    /// The innermost of [`Graph::repos`] that holds `path`.
    pub fn repo_of(&self, path: &str) -> Option<&str> {
        self.tree.repo_of(path).map(|repo| self.repos()[repo].as_str())
    }

    /// In the order of their repos. Scans all edges.
    pub fn repo_ties(&self) -> Result<Vec<RepoTie>> {
        let files = self.source_files()?.into_iter();
        let homes: FxHashMap<_, _> = files.filter_map(|file| Some((file.id, self.repo_of(&file.path)?))).collect();
        let mut crossing = Vec::new();
        self.each_crossing(|link| {
            let ends = homes.get(&link.source.file_id()).zip(homes.get(&link.target.file_id()));
            crossing.extend(ends.filter(|(from, to)| from != to).map(|(&from, &to)| (from, to, link)));
        })?;
        let mut ties = BTreeMap::new();
        for (from, to, link) in crossing {
            let new = || RepoTie { from: from.to_owned(), to: to.to_owned(), ..RepoTie::default() };
            let tie = ties.entry((from, to)).or_insert_with(new);
            *match link.relation {
                Relation::Calls if self.node(link.target)?.kind == Kind::Route => &mut tie.requests,
                Relation::Calls | Relation::Instantiates => &mut tie.calls,
                _ => &mut tie.others,
            } += 1;
        }
        Ok(ties.into_values().collect())
    }
}
