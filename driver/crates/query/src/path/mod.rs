//! `path`: the shortest call chain from one name to another, else the reverse chain, else any connection.

mod ends;
mod moves;
mod search;

use graphify_api::limits::MAX_HOPS;
use graphify_api::{Answer, Definition, FoundPath, NotFound, PathKind, PathRequest, Reply, Step};
use graphify_index::{Direction, Graph, Node, NodeId, Relation, Result};

use crate::lookup::Matches;
use crate::sources::Sources;
use crate::{Query, terms};
use ends::{End, apart};
use search::Hop;

/// Searches go this far whatever `max_hops` says, so that a chain that is only too long is not taken for none.
const HORIZON: usize = MAX_HOPS as usize;

impl Hop {
    /// The node that the hop leaves, and the one that it reaches.
    fn ends(self) -> (NodeId, NodeId) {
        if self.reversed { (self.link.target, self.link.source) } else { (self.link.source, self.link.target) }
    }
}

impl Query<'_> {
    /// The reply of `graphify_path`.
    pub fn path(self, request: &PathRequest) -> Result<Reply> {
        let (source, target) = match (self.look_up(&request.source)?, self.look_up(&request.target)?) {
            (Ok(source), Ok(target)) => (End::new(&self.graph, source)?, End::new(&self.graph, target)?),
            (Err(miss), Ok(_)) | (Ok(_), Err(miss)) => return Ok(self.reply(Answer::NotFound(miss), Vec::new())),
            (Err(mut miss), Err(second)) => {
                miss.message = format!("{} {}", miss.message, second.message);
                miss.suggestions.extend(second.suggestions);
                return Ok(self.reply(Answer::NotFound(miss), Vec::new()));
            }
        };
        let limit = request.hop_limit();
        let between = format!("`{}` and `{}`", request.source.trim(), request.target.trim());
        let message = match route(&self.graph, &source, &target)? {
            Some((kind, hops)) if hops.len() <= limit => return self.found(kind, &hops, &source, &target),
            Some((kind, hops)) => {
                let (what, length) =
                    (if kind == PathKind::Connection { "connection" } else { "call chain" }, hops.len());
                format!(
                    "The shortest {what} between {between} has {length} hops, over {limit}. Set max_hops to {length}."
                )
            }
            None => format!(
                "No resolved edges join {between} within {HORIZON} hops. Explain either to see its possible callers."
            ),
        };
        let notices = [&source, &target].into_iter().filter_map(|end| end.matches.notice_of_all()).collect();
        Ok(self.reply(Answer::NotFound(NotFound { message, suggestions: Vec::new() }), notices))
    }

    /// The best route of any length between two definitions, if there is one.
    pub(crate) fn path_between(&self, source: Node, target: Node) -> Result<Option<Reply>> {
        let end = |node| End::new(&self.graph, Matches::only(node));
        let (source, target) = (end(source)?, end(target)?);
        route(&self.graph, &source, &target)?.map(|(kind, hops)| self.found(kind, &hops, &source, &target)).transpose()
    }

    fn found(&self, kind: PathKind, hops: &[Hop], source: &End, target: &End) -> Result<Reply> {
        let first = self.graph.node(hops.first().map_or(source.matches.best.id, |hop| hop.ends().0))?;
        let mut sources = Sources::new(&self.graph);
        let mut last = first.clone();
        let mut steps = Vec::new();
        for &hop in hops {
            let next = self.graph.node(hop.ends().1)?;
            steps.push(self.step(hop, &last, &next, &mut sources)?);
            last = next;
        }
        let path = FoundPath {
            kind,
            hops: steps.len(),
            source: first.label(),
            target: last.label(),
            source_match: source.endpoint(&first, self.viewpoint),
            target_match: target.endpoint(&last, self.viewpoint),
            definitions: source.matches.count().max(target.matches.count()),
            steps,
        };
        let notices = source.notices(&first).chain(target.notices(&last)).collect();
        Ok(self.reply(Answer::Path(Box::new(path)), notices))
    }

    fn step(&self, Hop { link, reversed }: Hop, from: &Node, to: &Node, sources: &mut Sources) -> Result<Step> {
        let edges = self.graph.edges(link.source, Direction::Out)?;
        let edge = edges.iter().find(|edge| {
            (edge.target, edge.relation, edge.confidence) == (link.target, link.relation, link.confidence)
        });
        let (path, line) = edge.map_or((&to.path, to.line), |edge| (&edge.path, edge.line));
        // The line of one of these is only the head of a definition that the step already names.
        let is_structural = matches!(link.relation, Relation::Contains | Relation::Method | Relation::Overrides);
        let Definition { symbol, at } = self.viewpoint.definition(to);
        Ok(Step {
            from: from.label(),
            to: to.label(),
            relation: terms::relation(link.relation),
            confidence: terms::confidence(link.confidence),
            reversed,
            symbol,
            at,
            source_file: to.path.clone(),
            site: self.viewpoint.site(path, line),
            code: if is_structural { None } else { sources.line(path, line) },
        })
    }
}

/// The best kind of route that exists, as hops from the source to the target.
fn route(graph: &Graph, source: &End, target: &End) -> Result<Option<(PathKind, Vec<Hop>)>> {
    let (sources, targets) = apart(&source.named, &target.named);
    if sources.is_empty() || targets.is_empty() {
        return Ok(Some((PathKind::CallChain, Vec::new())));
    }
    let (callers, callees) = apart(&source.with_members, &target.with_members);
    if let Some(hops) = moves::call_chain(graph, &callers, &callees, HORIZON)? {
        return Ok(Some((PathKind::CallChain, hops)));
    }
    if let Some(hops) = moves::call_chain(graph, &callees, &callers, HORIZON)? {
        let retraced = hops.into_iter().rev().map(|hop| Hop { reversed: !hop.reversed, ..hop });
        return Ok(Some((PathKind::ReverseCallChain, retraced.collect())));
    }
    Ok(moves::connection(graph, &sources, &targets, HORIZON)?.map(|hops| (PathKind::Connection, hops)))
}
