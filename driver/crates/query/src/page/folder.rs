//! The repos of a set's graph, and the references from one to another.

use graphify_api::page::{Crossing, Crossings, CrossingsCut, FolderMap, RepoSize, RepoTie};
use graphify_index::{Direction, Edge, Kind, Relation, Result};
use rustc_hash::FxHashSet;

use super::links::Neighbor;
use super::{page_of, placed};
use crate::Query;
use crate::sources::Sources;

const ROWS: usize = 100;

impl Query<'_> {
    pub(super) fn folder_map(&self) -> Result<FolderMap> {
        let empty = |repo: &String| RepoSize { path: spelled(repo).to_owned(), files: 0, nodes: 0 };
        let mut repos: Vec<_> = self.graph.repos().iter().map(empty).collect();
        for file in self.graph.source_files()? {
            let home = self.home_of(&file.path);
            if let Some(repo) = repos.iter_mut().find(|repo| Some(repo.path.as_str()) == home) {
                repo.files += 1;
                repo.nodes += file.nodes;
            }
        }
        let ties = self.graph.repo_ties()?.into_iter().map(|tie| RepoTie {
            from: spelled(&tie.from).to_owned(),
            to: spelled(&tie.to).to_owned(),
            requests: tie.requests,
            calls: tie.calls,
            others: tie.others,
        });
        Ok(FolderMap { repos, ties: ties.collect() })
    }

    /// `None` unless both repos are in the graph.
    pub(super) fn crossings(&self, from: &str, to: &str, skip: usize) -> Result<Option<Crossings>> {
        if ![from, to].iter().all(|asked| self.graph.repos().iter().any(|repo| spelled(repo) == *asked)) || from == to {
            return Ok(None);
        }
        let (mut requests, mut calls, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for edge in self.edges_between(from, to)? {
            match edge.relation {
                Relation::Calls if self.graph.node(edge.target)?.kind == Kind::Route => requests.push(edge),
                Relation::Calls | Relation::Instantiates => calls.push(edge),
                _ => others.push(edge),
            }
        }
        let cut = CrossingsCut {
            requests: page_of(&mut requests, skip, ROWS),
            calls: page_of(&mut calls, skip, ROWS),
            others: page_of(&mut others, skip, ROWS),
        };
        let mut sources = Sources::new(&self.graph);
        let mut rows = |edges: Vec<Edge>| -> Result<Vec<Crossing>> {
            edges.into_iter().map(|edge| self.crossing(edge, &mut sources)).collect()
        };
        Ok(Some(Crossings { requests: rows(requests)?, calls: rows(calls)?, others: rows(others)?, cut }))
    }

    fn crossing(&self, edge: Edge, sources: &mut Sources) -> Result<Crossing> {
        let source = placed(&self.graph.node(edge.source)?);
        Ok(Crossing { source, link: Neighbor::new(self.graph.node(edge.target)?, edge, Direction::Out).row(sources) })
    }

    /// The product's come before those of tests and examples, each in source order.
    fn edges_between(&self, from: &str, to: &str) -> Result<Vec<Edge>> {
        let mut files = self.graph.source_files()?;
        files.sort_by(|a, b| (a.role, &a.path).cmp(&(b.role, &b.path)));
        let targets: FxHashSet<_> =
            files.iter().filter(|it| self.home_of(&it.path) == Some(to)).map(|it| it.id).collect();
        let mut edges = Vec::new();
        for file in files.iter().filter(|file| self.home_of(&file.path) == Some(from)) {
            let mut sites = self.graph.sites_from(file.id)?;
            sites.sort_by_key(|site| site.line);
            for site in sites {
                let graphify_index::Link { source, target, relation, confidence } = site.link;
                if targets.contains(&target.file_id()) {
                    // An edge of a partial class is written in another file than its source.
                    let written_in =
                        if site.file == file.id { None } else { files.iter().find(|it| it.id == site.file) };
                    let path = written_in.unwrap_or(file).path.clone();
                    edges.push(Edge {
                        source,
                        target,
                        relation,
                        confidence,
                        through: site.through,
                        path,
                        line: site.line,
                    });
                }
            }
        }
        Ok(edges)
    }

    fn home_of(&self, path: &str) -> Option<&str> {
        self.graph.repo_of(path).map(spelled)
    }
}

/// The graph calls a repo at the folder's root `""`, and the switches call it `.`.
fn spelled(repo: &str) -> &str {
    if repo.is_empty() { "." } else { repo }
}
