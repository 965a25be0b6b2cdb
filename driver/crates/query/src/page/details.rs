//! What the page shows of one chosen node, and of the path between two.

use graphify_api::page::{Chain, Details, DetailsCut, Related};
use graphify_api::{self as api, Answer, Call, Confidence, ExplainRequest, List, PossibleCall, Relation};
use graphify_index::{Direction, Node, Result};

use super::placed;
use crate::cuts::tests_last;
use crate::lookup::Matches;
use crate::{Query, terms};

const ROWS: usize = 100;

impl Query<'_> {
    pub(super) fn details(&self, node: Node, skip: usize) -> Result<Details> {
        let request =
            ExplainRequest { label: terms::symbol(&node), direction: api::Direction::Both, source: false, limit: None };
        let (explanation, _) = self.explanation(&Matches::only(node.clone()), &request, skip + ROWS)?;
        let cut = |list| explanation.omitted.iter().filter(|cut| cut.list == list).map(|cut| cut.count).sum();
        let possible = explanation.possible_callers.into_iter().map(|PossibleCall { symbol, at, site, code }| Call {
            symbol,
            at,
            confidence: Confidence::Ambiguous,
            site,
            code,
            other_lines: Vec::new(),
            via: None,
            through: None,
        });
        let (related, related_cut) = self.related(&node, skip)?;
        Ok(Details {
            node: placed(&node),
            signature: explanation.signature,
            doc: explanation.doc,
            model_summary: explanation.model_summary,
            community_name: explanation.community_name,
            usage: explanation.usage,
            usage_reason: explanation.usage_reason,
            exported: explanation.exported,
            entry: explanation.entry.map(|entry| entry.reason().to_owned()),
            mentions: explanation.mentions.into_iter().skip(skip).collect(),
            callers: self.calls(explanation.callers.unwrap_or_default(), api::Direction::In, skip)?,
            callees: self.calls(explanation.callees.unwrap_or_default(), api::Direction::Out, skip)?,
            possible_callers: self.calls(possible.collect(), api::Direction::In, skip)?,
            external_calls: explanation.external_calls.into_iter().skip(skip).collect(),
            related,
            cut: DetailsCut {
                callers: cut(List::Callers),
                callees: cut(List::Callees),
                possible_callers: cut(List::PossibleCallers),
                related: related_cut,
                mentions: cut(List::Mentions),
                external_calls: cut(List::ExternalCalls),
            },
        })
    }

    pub(super) fn chain(&self, from: Node, to: Node) -> Result<Chain> {
        let asked = placed(&from);
        let Some(Answer::Path(path)) = self.path_between(from, to)?.map(|reply| reply.answer) else {
            let message = Some("No path: nothing that the graph knows joins these two.".to_owned());
            return Ok(Chain { kind: None, message, source: asked, steps: Vec::new() });
        };
        // A type or a file stands for its members, so the path may start at one of those.
        let source = self.node_behind(&path.source_match.symbol, &path.source_match.at)?;
        let mut steps = Vec::new();
        for step in path.steps {
            steps.extend(self.node_behind(&step.symbol, &step.at)?.map(|node| Related {
                node: placed(&node),
                relation: step.relation,
                confidence: step.confidence,
                direction: if step.reversed { api::Direction::In } else { api::Direction::Out },
                site: Some(step.site),
                code: step.code,
                other_lines: Vec::new(),
                through: step.through,
            }));
        }
        Ok(Chain { kind: Some(path.kind), message: None, source: source.as_ref().map_or(asked, placed), steps })
    }

    fn calls(&self, calls: Vec<Call>, direction: api::Direction, skip: usize) -> Result<Vec<Related>> {
        let mut rows = Vec::new();
        for Call { symbol, at, confidence, site, code, other_lines, through, .. } in calls.into_iter().skip(skip) {
            rows.extend(self.node_behind(&symbol, &at)?.map(|node| {
                let (node, site) = (placed(&node), Some(site));
                Related { node, relation: Relation::Calls, confidence, direction, site, code, other_lines, through }
            }));
        }
        Ok(rows)
    }

    /// A page of the neighbours by a relation other than a call, and how many more there are.
    fn related(&self, node: &Node, skip: usize) -> Result<(Vec<Related>, usize)> {
        let mut links = Vec::new();
        for direction in [Direction::Out, Direction::In] {
            let found = self.graph.links(node.id, direction)?.into_iter();
            links.extend(found.map(|link| (link.far_end(direction), (link, direction))));
        }
        links.retain(|(_, (link, _))| !terms::relation(link.relation).is_call());
        links.sort_by_key(|(_, (link, direction))| (*direction == Direction::In, terms::relation(link.relation)));
        let cut = links.len().saturating_sub(skip + ROWS);
        let rows =
            tests_last(&self.graph, links, skip + ROWS)?.into_iter().skip(skip).map(|(node, (link, direction))| {
                Related {
                    node: placed(&node),
                    relation: terms::relation(link.relation),
                    confidence: terms::confidence(link.confidence),
                    direction: terms::direction(direction),
                    site: None,
                    code: None,
                    other_lines: Vec::new(),
                    through: None,
                }
            });
        Ok((rows.collect(), cut))
    }
}
