//! The lists of an explanation that are no calls between definitions: routes, uses of a value, and library calls.

use graphify_api::{Definition, List, Reference};
use graphify_index::{Edge, Error, Kind, Node, Relation, Result, Through};
use rustc_hash::FxHashSet;

use super::Explainer;
use crate::terms;

impl Explainer<'_> {
    /// The routes among the sources of the `incoming` edges.
    pub(super) fn routes(&mut self, incoming: &[Edge]) -> Result<Vec<Definition>> {
        // What leads to a route over HTTP is a request.
        let is_from_route = |edge: &&Edge| edge.through == Some(Through::Http) && self.node.kind != Kind::Route;
        let routes = incoming.iter().filter(is_from_route).map(|edge| edge.source).collect();
        self.definitions(List::Routes, routes)
    }

    /// One row for each line that reads or writes a value, those outside tests first.
    pub(super) fn references(&mut self, incoming: &[Edge]) -> Result<Vec<Reference>> {
        if !self.node.kind.holds_value() && !matches!(self.node.kind, Kind::Variant | Kind::Property) {
            return Ok(Vec::new());
        }
        let mut lines = FxHashSet::default();
        let uses = incoming.iter().filter(|edge| edge.relation == Relation::References);
        let uses = uses.filter(|edge| lines.insert((&edge.path, edge.line))).map(|edge| (edge.source, edge));
        let rows = self.cuts.tests_last(List::References, &self.query.graph, uses.collect())?;
        let reference = |(user, edge): (Node, &Edge)| Reference {
            symbol: terms::symbol(&user),
            site: self.query.viewpoint.site(&edge.path, edge.line),
            code: self.sources.line(&edge.path, edge.line),
        };
        Ok(rows.into_iter().map(reference).collect())
    }

    /// The graph does not store these, so the definition's calls are resolved again.
    pub(super) fn external_calls(&mut self) -> Result<Vec<String>> {
        if self.node.kind == Kind::Route {
            return Ok(Vec::new());
        } else if self.query.deadline.has_passed() {
            self.notices.push("Time ran out before its calls outside the repo were listed.".to_owned());
            return Ok(Vec::new());
        }
        match self.query.index.external_calls(self.node) {
            Ok(names) => Ok(self.cuts.first(List::ExternalCalls, names)),
            // A build has replaced the graph since this query opened it.
            Err(gone @ Error::Source { .. }) => {
                self.notices.push(gone.to_string());
                Ok(Vec::new())
            }
            Err(error) => Err(error),
        }
    }
}
