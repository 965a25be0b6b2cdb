//! `path`: the shortest call chain from one name to another, else the reverse chain, else a chain with guesses in it,
//! else any connection.

mod connection;
mod control;
mod ends;
mod guesses;
mod search;

use graphify_api::limits::MAX_HOPS;
use graphify_api::{Answer, Definition, FoundPath, NotFound, PathKind, PathRequest, Reply, Step};
use graphify_index::{Confidence, Direction, Kind, Link, Node, NodeId, Relation, Result, Through};

use crate::lookup::Matches;
use crate::sources::Sources;
use crate::{Query, terms};
use ends::{End, apart};
use search::{Hop, Route};

/// Searches go this far whatever `max_hops` says, so that a chain that is only too long is not taken for none.
const HORIZON: usize = MAX_HOPS as usize;
const UNSEEN_CALLS: &str = "A call that a library makes, or whose name is computed, would not show.";

/// The best kind of route that was found.
struct Finding {
    kind: PathKind,
    route: Route,
}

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
        let mut notices = Vec::new();
        let message = match self.route(&source, &target, limit, &mut notices)? {
            Some(finding) if finding.route.hops.len() <= limit => {
                return self.found(finding, &source, &target, notices);
            }
            Some(Finding { kind, route }) => {
                let what = match kind {
                    PathKind::CallChain | PathKind::ReverseCallChain => "call chain",
                    PathKind::PossibleCallChain => "possible call chain",
                    PathKind::Connection => "connection",
                };
                let length = route.hops.len();
                format!(
                    "The shortest {what} between {between} has {length} hops, over {limit}. Set max_hops to {length}."
                )
            }
            None => format!(
                "No call chain is known between {between} within {HORIZON} hops, and no connection but through hubs or \
                 shared imports. {UNSEEN_CALLS}"
            ),
        };
        notices.extend([&source, &target].into_iter().filter_map(|end| end.matches.notice_of_all()));
        Ok(self.reply(Answer::NotFound(NotFound { message, suggestions: Vec::new() }), notices))
    }

    /// The best route of any length between two definitions, if there is one.
    pub(crate) fn path_between(&self, source: Node, target: Node) -> Result<Option<Reply>> {
        let end = |node| End::new(&self.graph, Matches::only(node));
        let (source, target, mut notices) = (end(source)?, end(target)?, Vec::new());
        let finding = self.route(&source, &target, HORIZON, &mut notices)?;
        finding.map(|finding| self.found(finding, &source, &target, notices)).transpose()
    }

    /// The best kind of route from the source to the target. `notices` gets what is known of the better kinds.
    fn route(&self, source: &End, target: &End, limit: usize, notices: &mut Vec<String>) -> Result<Option<Finding>> {
        let (sources, targets) = apart(&source.named, &target.named);
        if sources.is_empty() || targets.is_empty() {
            return Ok(Some(Finding { kind: PathKind::CallChain, route: Route::default() }));
        }
        let (callers, callees) = apart(&source.with_members, &target.with_members);
        if let Some(route) = self.call_chain(&callers, &callees)? {
            return Ok(Some(Finding { kind: PathKind::CallChain, route }));
        }
        let reverse = self.call_chain(&callees, &callers)?;
        let finding = match (reverse, self.possible_chain(&callers, &callees, limit)?) {
            (Some(Route { hops, others }), possible) => {
                notices.extend(possible.map(|route| {
                    let hops = route.hops.len();
                    format!("The source may also call the target, in {hops} hops of which some are not resolved.")
                }));
                let hops = hops.into_iter().rev().map(|hop| Hop { reversed: !hop.reversed, ..hop }).collect();
                Some(Finding { kind: PathKind::ReverseCallChain, route: Route { hops, others } })
            }
            (None, Some(route)) => Some(Finding { kind: PathKind::PossibleCallChain, route }),
            (None, None) => {
                let connection = self.connection(&sources, &targets)?;
                if self.possible_chain(&callees, &callers, limit)?.is_some() {
                    notices.push("The target may call the source; swap them to see how.".to_owned());
                }
                connection.map(|route| Finding { kind: PathKind::Connection, route })
            }
        };
        let ends = [&source.matches.best, &target.matches.best];
        notices.extend(self.gaps(&ends.map(|end| end.name.as_str()), &ends.map(|end| end.path.as_str()))?);
        if self.deadline.has_passed() {
            notices.push("The search ran out of time, so a call chain may have been missed.".to_owned());
        }
        Ok(finding)
    }

    fn found(&self, finding: Finding, source: &End, target: &End, mut notices: Vec<String>) -> Result<Reply> {
        let Finding { kind, route: Route { hops, others } } = finding;
        let first = self.graph.node(hops.first().map_or(source.matches.best.id, |hop| hop.ends().0))?;
        let mut sources = Sources::new(&self.graph);
        let mut last = first.clone();
        let mut steps = Vec::new();
        for hop in hops {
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
            other_chains: (kind != PathKind::Connection).then_some(others),
            steps,
        };
        notices.splice(..0, source.notices(&first).chain(target.notices(&last)).chain(caveat(kind)));
        Ok(self.reply(Answer::Path(Box::new(path)), notices))
    }

    fn step(&self, Hop { link, reversed }: Hop, from: &Node, to: &Node, sources: &mut Sources) -> Result<Step> {
        let (path, line, through) = self.site_of(link, to)?.unwrap_or_else(|| (to.path.clone(), to.line, None));
        // The line of one of these is only the head of a definition that the step already names.
        let is_structural = matches!(link.relation, Relation::Contains | Relation::Method | Relation::Overrides);
        let Definition { symbol, at } = self.viewpoint.definition(to);
        Ok(Step {
            from: from.label(),
            to: to.label(),
            relation: terms::relation(link.relation),
            confidence: terms::confidence(link.confidence),
            through: through.map(terms::through),
            reversed,
            symbol,
            at,
            source_file: to.path.clone(),
            site: self.viewpoint.site(&path, line),
            code: if is_structural { None } else { sources.line(&path, line) },
        })
    }

    /// Where a link that a route follows to `next` is first written, and what carries it.
    fn site_of(&self, link: Link, next: &Node) -> Result<Option<(String, u32, Option<Through>)>> {
        let is_guess = link.confidence == Confidence::Ambiguous;
        let edge = self.graph.edges(link.source, Direction::Out)?.into_iter().find(|edge| {
            (edge.target, edge.relation) == (link.target, link.relation)
                && (is_guess || edge.confidence == link.confidence)
        });
        if edge.is_some() || !is_guess {
            return Ok(edge.map(|edge| (edge.path, edge.line, edge.through)));
        }
        let mut calls = self.graph.possible_callers(next, usize::MAX)?.rows.into_iter();
        let through = (next.kind == Kind::Route).then_some(Through::Http);
        Ok(calls.find(|call| call.caller == link.source).map(|call| (call.path, call.line, through)))
    }
}

/// What a path of this kind does not prove.
fn caveat(kind: PathKind) -> Option<String> {
    match kind {
        PathKind::CallChain | PathKind::ReverseCallChain => None,
        PathKind::PossibleCallChain => Some(
            "Each AMBIGUOUS step is a guess: a call that agrees only by name, or a function that is handed on. Check \
             its line."
                .to_owned(),
        ),
        PathKind::Connection => {
            Some(format!("This connection shows no call: no call chain is known either way. {UNSEEN_CALLS}"))
        }
    }
}
