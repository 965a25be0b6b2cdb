//! `explain`: a definition, what uses it and what it uses.

mod calls;
mod neighbors;
mod usage;
mod uses;

use graphify_api::{self as api, Answer, Definition, ExplainRequest, Explanation, List, Reply};
use graphify_index::{Direction, Edge, Node, NodeId, Relation, Result};
use rustc_hash::FxHashSet;

use crate::Query;
use crate::cuts::Cuts;
use crate::dispatch::reachable;
use crate::lookup::{Fit, Matches};
use crate::sources::{self, Sources};
use crate::terms;
use crate::usage::Verdict;

const OTHER_MATCHES: usize = 5;
const COMMUNITY_MEMBERS: usize = 40;

impl Query<'_> {
    /// The reply of `graphify_explain`.
    pub fn explain(self, request: &ExplainRequest) -> Result<Reply> {
        let matches = match self.look_up(&request.label)? {
            Ok(matches) => matches,
            Err(miss) => return Ok(self.reply(Answer::NotFound(miss), Vec::new())),
        };
        let (explanation, notices) = self.explanation(&matches, request, request.row_limit())?;
        Ok(self.reply(Answer::Explain(Box::new(explanation)), notices))
    }

    /// The explanation of the best of `matches`, with at most `rows` in each list, and its notices.
    pub(crate) fn explanation(
        &self,
        matches: &Matches,
        request: &ExplainRequest,
        rows: usize,
    ) -> Result<(Explanation, Vec<String>)> {
        let explainer = Explainer {
            query: self,
            node: &matches.best,
            cuts: Cuts::new(rows),
            sources: Sources::new(&self.graph),
            notices: matches.notice(&matches.best).into_iter().collect(),
        };
        let (mut explanation, mut notices) = explainer.explain(matches, request)?;
        self.summarize_explanation(&mut explanation, &matches.best, &mut notices)?;
        Ok((explanation, notices))
    }
}

/// The work on one explanation.
struct Explainer<'a> {
    query: &'a Query<'a>,
    node: &'a Node,
    cuts: Cuts,
    sources: Sources<'a>,
    notices: Vec<String>,
}

impl Explainer<'_> {
    fn explain(mut self, matches: &Matches, request: &ExplainRequest) -> Result<(Explanation, Vec<String>)> {
        let (query, node) = (self.query, self.node);
        let graph = &query.graph;
        let side = |left_out: api::Direction, direction| {
            (request.direction != left_out).then(|| graph.edges(node.id, direction)).transpose()
        };
        let incoming: Option<Vec<Edge>> = side(api::Direction::Out, Direction::In)?;
        let outgoing: Option<Vec<Edge>> = side(api::Direction::In, Direction::Out)?;
        let bases = reachable(graph, node.id, Direction::Out, &[Relation::Overrides])?;
        let overrides = reachable(graph, node.id, Direction::In, &[Relation::Overrides])?;

        let callers = incoming.as_deref().map(|edges| self.callers(edges, &bases)).transpose()?;
        let routes = self.routes(incoming.as_deref().unwrap_or_default())?;
        let references = self.references(incoming.as_deref().unwrap_or_default())?;
        let possible = if incoming.is_some() { graph.possible_callers(node, usize::MAX)?.rows } else { Vec::new() };
        let (verdict, mentions) = incoming.as_deref().map(|edges| self.usage(edges)).transpose()?.unzip();
        let (usage, usage_reason) = verdict.map(Verdict::into_parts).unzip();
        let names = Vec::from_iter(incoming.is_some().then_some(node.name.as_str()));
        let paths: Vec<&str> = possible.iter().map(|call| call.path.as_str()).chain([node.path.as_str()]).collect();
        self.notices.extend(query.gaps(&names, &paths)?);
        let possible_callers = self.possible_callers(possible, request.byte_limit().is_some())?;
        let callees = outgoing.as_deref().map(|edges| self.callees(edges)).transpose()?;
        let external_calls = if outgoing.is_some() { self.external_calls()? } else { Vec::new() };
        let unresolved_lines = if outgoing.is_some() { graph.unresolved_lines(node.id)? } else { Vec::new() };
        let (neighbors, neighbor_count) =
            self.neighbors(&incoming.unwrap_or_default(), &outgoing.unwrap_or_default())?;

        let community = node.community.map(|id| graph.community(id)).transpose()?.flatten();
        let community_size = community.as_ref().map_or(0, |community| community.nodes as usize);
        let candidates = self.cuts.first(List::Candidates, matches.others.iter().collect());
        let Definition { symbol, at } = query.viewpoint.definition(node);
        let text = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
        let explanation = Explanation {
            id: node.export_id(),
            label: node.label(),
            symbol,
            at,
            kind: node.kind.as_str().to_owned(),
            source_file: node.path.clone(),
            source_location: terms::source_location(node),
            signature: text(&node.signature),
            doc: text(&node.doc),
            model_summary: None,
            source: if request.source { self.source() } else { None },
            definitions: matches.count(),
            candidates: candidates.into_iter().map(|other| query.viewpoint.definition(other)).collect(),
            other_matches: matches.others.iter().take(OTHER_MATCHES).map(Node::label).collect(),
            partial: matches.fit == Fit::Partial,
            usage,
            usage_reason: usage_reason.flatten(),
            exported: query.is_exported(node)?,
            entry: query.entry(node)?,
            routes,
            callers,
            callees,
            external_calls,
            references,
            possible_callers,
            mentions: mentions.unwrap_or_default(),
            unresolved_lines: self.cuts.first(List::UnresolvedLines, unresolved_lines),
            overrides: self.definitions(List::Overrides, bases)?,
            overridden_by: self.definitions(List::OverriddenBy, overrides)?,
            neighbors,
            neighbor_count,
            community: node.community.map(|id| id.0),
            community_name: community.map(|community| community.label),
            community_summary: None,
            community_size,
            community_members: self.community_members(community_size)?,
            degree: node.degree as usize,
            degree_rank: graph.degree_rank(node)? as usize,
            total_nodes: graph.summary().nodes as usize,
            omitted: self.cuts.omitted,
            byte_limit: request.byte_limit(),
        };
        Ok((explanation, self.notices))
    }

    fn definitions(&mut self, list: List, ids: Vec<NodeId>) -> Result<Vec<Definition>> {
        let rows = self.cuts.tests_last(list, &self.query.graph, ids.into_iter().map(|id| (id, ())).collect())?;
        Ok(rows.iter().map(|(node, ())| self.query.viewpoint.definition(node)).collect())
    }

    fn source(&mut self) -> Option<String> {
        let node = self.node;
        let text = self.query.graph.source(&node.path).map_err(|error| self.notices.push(error.to_string())).ok()?;
        let (excerpt, left_out) = sources::excerpt(&text, node);
        let next_step = format!("read {}", self.query.viewpoint.definition(node).at);
        self.cuts.note_with(List::Source, left_out, next_step);
        Some(excerpt)
    }

    fn community_members(&mut self, size: usize) -> Result<Vec<String>> {
        let Some(community) = self.node.community else { return Ok(Vec::new()) };
        let limit = self.cuts.limit.min(COMMUNITY_MEMBERS);
        let members = self.query.graph.community_members(community, limit + 1)?;
        let mut seen = FxHashSet::from_iter([terms::symbol(self.node)]);
        let mut labels: Vec<String> =
            members.iter().map(terms::symbol).filter(|symbol| seen.insert(symbol.clone())).collect();
        // The members are definitions while the size also counts files, so a short list is a whole one.
        if members.len() > limit {
            let next_step = "graph.json has all".to_owned();
            self.cuts.note_with(List::CommunityMembers, size.saturating_sub(limit + 1), next_step);
        }
        labels.truncate(limit);
        Ok(labels)
    }
}
