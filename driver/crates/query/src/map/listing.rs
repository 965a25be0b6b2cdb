//! `map` with `show`: a list of one sort of thing in the scope.

use std::cmp::Reverse;

use graphify_api::{Definition, Entry, Listed, ListedDefinition, ListedRoute, Listing, MapShow};
use graphify_index::{Coverage, Kind, Node, Result};
use rustc_hash::FxHashSet;

use super::rank::lines;
use super::scope::Scope;
use crate::usage::Verdict;
use crate::{Query, terms};

pub(crate) struct UnusedCode {
    /// Each with whether other packages may use it.
    pub nodes: Vec<(bool, Node)>,
    /// How many others have no resolved use, but may be used.
    pub doubtful: usize,
    /// How many there was no time to check.
    pub unchecked: usize,
}

impl Query<'_> {
    /// The first `room` rows of the list.
    pub(super) fn listing(
        &self,
        show: MapShow,
        scope: &Scope,
        room: usize,
        notices: &mut Vec<String>,
    ) -> Result<Listing> {
        let mut rows: Vec<Listed> = match show {
            MapShow::Routes => self.routes(scope, notices)?,
            MapShow::Entries => self.entries(scope, notices)?,
            MapShow::Unused => self.unused(scope, notices)?,
            MapShow::Cycles => self.import_cycles(scope)?.into_iter().map(Listed::Cycle).collect(),
        };
        let count = rows.len();
        rows.truncate(room);
        Ok(Listing { show, count, rows, byte_limit: 0 })
    }

    /// The routes that are declared or handled in the scope, each with its handler. A test's own show only if no other does.
    fn served(&self, scope: &Scope, notices: &mut Vec<String>) -> Result<Vec<(Node, Option<Node>)>> {
        let (routes, mut served) = (self.graph.routes()?, Vec::new());
        for (done, route) in routes.iter().enumerate() {
            if self.deadline.has_passed() {
                notices.push(format!("Time ran out before {} routes were looked at.", routes.len() - done));
                break;
            }
            let handler = self.graph.handler(route)?;
            if scope.holds(route) || handler.as_ref().is_some_and(|handler| scope.holds(handler)) {
                served.push((route.clone(), handler));
            }
        }
        if served.iter().any(|(route, _)| !route.is_test) {
            served.retain(|(route, _)| !route.is_test);
        }
        Ok(served)
    }

    /// In the order of their paths.
    fn routes(&self, scope: &Scope, notices: &mut Vec<String>) -> Result<Vec<Listed>> {
        let mut served = self.served(scope, notices)?;
        served.sort_by(|(a, _), (b, _)| a.name.split(' ').nth(1).cmp(&b.name.split(' ').nth(1)));
        notices.push(
            "Routes that a library serves, or of a framework that graphify does not know, are missing.".to_owned(),
        );
        notices.extend(self.gaps(&[], &[])?);
        let row = |(route, handler): (Node, Option<Node>)| {
            let Definition { symbol, at } = self.viewpoint.definition(&route);
            Listed::Route(ListedRoute { symbol, at, handler: handler.as_ref().map(terms::symbol) })
        };
        Ok(served.into_iter().map(row).collect())
    }

    /// The product's entries, those that are surest to be called first. A route stands for a handler without a name.
    fn entries(&self, scope: &Scope, notices: &mut Vec<String>) -> Result<Vec<Listed>> {
        let (mut rows, mut seen) = (Vec::new(), FxHashSet::default());
        for (route, handler) in self.served(scope, notices)? {
            let node = handler.unwrap_or(route);
            if !node.is_test && seen.insert(node.id) {
                rows.push((false, ListedDefinition { entry: Some(Entry::Route), ..self.listed(&node) }));
            }
        }
        for node in self.graph.entry_points_below(&scope.path)? {
            // `__eq__` and a model's columns are reached by a framework too, but lead nowhere that a reader would start.
            let is_start = !node.kind.holds_value() && !node.name.starts_with("__");
            if is_start && scope.is_product(&node.path, node.is_test) && seen.insert(node.id) {
                rows.push((node.uses > 0, ListedDefinition { entry: self.stated_entry(&node)?, ..self.listed(&node) }));
            }
        }
        rows.sort_by_key(|(is_called, row)| (*is_called, row.entry));
        Ok(rows.into_iter().map(|(_, row)| Listed::Definition(row)).collect())
    }

    /// The outermost unused definitions: first those that no other package can use, then the longest.
    pub(crate) fn unused_code(&self, scope: &Scope) -> Result<UnusedCode> {
        let mut candidates = self.graph.unshared_nodes_below(&scope.path)?;
        candidates.retain(|node| {
            scope.is_product(&node.path, node.is_test) && !matches!(node.kind, Kind::TypeParam | Kind::Route)
        });
        let (mut open, mut doubtful, mut unchecked) = (Vec::new(), 0, 0);
        for node in candidates {
            if self.deadline.has_passed() {
                unchecked += 1;
                continue;
            }
            match self.usage_by_edges(&node)? {
                None => open.push(node),
                Some(verdict) => doubtful += usize::from(matches!(verdict, Verdict::PossiblyUsed(_))),
            }
        }
        let writings = self.writings(&open, Coverage::StringsAndCode)?;
        let (mut unused, mut covered) = (Vec::new(), FxHashSet::default());
        for node in open {
            if node.parent.is_some_and(|parent| covered.contains(&parent)) {
                covered.insert(node.id);
            } else if self.deadline.has_passed() {
                unchecked += 1;
            } else if matches!(self.usage_by_text(&node, &writings)?, Verdict::Unused) {
                covered.insert(node.id);
                unused.push((self.is_exported(&node)?, node));
            } else {
                doubtful += 1;
            }
        }
        unused.sort_by_key(|(exported, node)| (*exported, Reverse(lines(node))));
        Ok(UnusedCode { nodes: unused, doubtful, unchecked })
    }

    fn unused(&self, scope: &Scope, notices: &mut Vec<String>) -> Result<Vec<Listed>> {
        let UnusedCode { nodes: unused, doubtful, unchecked } = self.unused_code(scope)?;
        if unchecked > 0 {
            notices.push(format!("Time ran out before {unchecked} definitions were checked; narrow path."));
        }
        if doubtful > 0 {
            notices.push(format!("{doubtful} more have no resolved use but may be used; explain says why."));
        }
        notices.extend(self.gaps(&[], &[])?);
        let row = |(exported, node): (bool, Node)| ListedDefinition { exported: Some(exported), ..self.listed(&node) };
        Ok(unused.into_iter().map(row).map(Listed::Definition).collect())
    }

    fn listed(&self, node: &Node) -> ListedDefinition {
        let Definition { symbol, at } = self.viewpoint.definition(node);
        ListedDefinition { symbol, at, kind: node.kind.as_str().to_owned(), exported: None, entry: None }
    }
}
