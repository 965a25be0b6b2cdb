//! What the graph of a set of repos adds to an answer about one of them: who else uses it, and what broke there.
//!
//! A library's own graph finds no caller of its `post`. The graph of the set has the call in `app/main.py`, so the
//! reply says that `app` uses it, and its `usage` is `used`.

use std::collections::BTreeMap;

use graphify_api::{
    Answer, Explanation, Impact, ImpactRequest, MapRequest, MapShow, Reply, Request, SiblingUse, Usage,
};
use graphify_index::{Coverage, DiffKind, Direction, Kind, Node, NodeId, Relation, Result};

use crate::dispatch::reachable;
use crate::{Query, Viewpoint, terms};

const STRUCTURE: &[Relation] = &[Relation::Contains, Relation::Method];
const NAMED_REPOS: usize = 5;

/// The repo that an answer is about.
pub struct Member<'a> {
    /// Its path in the set's folder.
    pub repo: &'a str,
    /// That of the answer.
    pub viewpoint: &'a Viewpoint,
}

impl Member<'_> {
    /// Whether siblings can change this answer.
    pub fn is_affected(request: &Request, answer: &Answer) -> bool {
        match (request, answer) {
            (_, Answer::Explain(explanation)) => explanation.usage.is_some(),
            (_, Answer::Impact(impact)) => !impact.changed.is_empty(),
            (Request::Map(map), Answer::Listing(_)) => map.show == Some(MapShow::Unused),
            _ => false,
        }
    }

    /// Takes back what `reply` can claim only if the siblings were looked at. `why` is a sentence.
    pub fn doubt(reply: &mut Reply, why: String) {
        match &mut reply.answer {
            Answer::Explain(explanation) if explanation.usage == Some(Usage::Unused) => {
                explanation.usage = Some(Usage::PossiblyUsed);
                explanation.usage_reason = Some("A sibling repo may use it.".to_owned());
            }
            Answer::Impact(impact) => impact.may_be_broken |= impact.broken.is_some(),
            _ => {}
        }
        reply.notices.push(why);
    }

    /// A path as the answer writes it, as one in the set.
    fn path(&self, path: &str) -> String {
        let inner = self.viewpoint.readings(path).next().unwrap_or(path);
        [self.repo, inner].into_iter().filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
    }
}

impl Query<'_> {
    /// Adds to `reply`, which is about `member` alone, what this graph of its set knows besides.
    pub fn add_siblings(mut self, member: &Member, request: &Request, reply: &mut Reply) -> Result<()> {
        let stale = self.staleness.as_ref().map(|why| format!("What sibling repos use may be stale: {why}."));
        match (request, &mut reply.answer) {
            (_, Answer::Explain(explanation)) => reply.siblings = self.siblings_of_definition(member, explanation)?,
            (Request::Impact(request), Answer::Impact(impact)) => {
                reply.siblings = self.siblings_of_change(member, request, impact)?;
            }
            (Request::Map(map), _) => {
                let path = Some(member.path(map.path.as_deref().unwrap_or_default()));
                let whole = self.map(&MapRequest { path, ..map.clone() })?;
                if matches!(whole.answer, Answer::Listing(_)) {
                    (reply.answer, reply.notices) = (whole.answer, whole.notices);
                }
            }
            _ => {}
        }
        reply.notices.extend(notice(&reply.siblings));
        stale.into_iter().for_each(|why| Member::doubt(reply, why));
        Ok(())
    }

    fn siblings_of_definition(&self, member: &Member, explanation: &mut Explanation) -> Result<Vec<SiblingUse>> {
        let Some(node) = self.counterpart(member, &explanation.symbol, &explanation.at)? else { return Ok(Vec::new()) };
        if explanation.usage != Some(Usage::Used) {
            let by_text =
                || self.usage_by_text(&node, &self.writings(std::slice::from_ref(&node), Coverage::StringsAndCode)?);
            let (usage, reason) = self.usage_by_edges(&node)?.map_or_else(by_text, Ok)?.into_parts();
            if usage == Usage::Used || explanation.usage == Some(Usage::Unused) {
                (explanation.usage, explanation.usage_reason) = (Some(usage), reason);
            }
        }
        let mut tally = Tally::default();
        self.count_uses(member, &self.with_all_inside(&node)?, &mut tally)?;
        Ok(tally.into_values().collect())
    }

    fn siblings_of_change(
        &mut self,
        member: &Member,
        request: &ImpactRequest,
        impact: &mut Impact,
    ) -> Result<Vec<SiblingUse>> {
        let (mut tally, mut changed) = (Tally::default(), Vec::new());
        if !request.symbols.is_empty() {
            for row in &impact.changed {
                let node = self.counterpart(member, &row.symbol, &row.at)?;
                changed.extend(node.map(|node| self.with_all_inside(&node)).transpose()?.into_iter().flatten());
            }
        } else if let Ok(diff) = self.graph.diff_of_repo(member.repo, request.revision(), Some(self.deadline.0))? {
            changed
                .extend(diff.edits.iter().filter(|entry| entry.edit != DiffKind::Removed).map(|entry| entry.node.id));
            for broken in &diff.broken {
                if let Some(row) = self.row_for(member, &broken.path, &mut tally) {
                    row.broken += 1;
                    impact.may_be_broken = true;
                }
            }
        }
        self.count_uses(member, &changed, &mut tally)?;
        Ok(tally.into_values().collect())
    }

    /// The node here of the definition that the member's own graph has at `at`.
    fn counterpart(&self, member: &Member, symbol: &str, at: &str) -> Result<Option<Node>> {
        let Some((path, lines)) = at.rsplit_once(':') else { return Ok(None) };
        let Some(file) = self.graph.nodes_in_file(&member.path(path))?.into_iter().next() else { return Ok(None) };
        let is_same =
            |node: &&Node| format!("{}-{}", node.start_line, node.end_line) == lines && terms::symbol(node) == symbol;
        let nodes = self.graph.nodes_of(file.id.file_id())?;
        Ok(nodes.iter().find(is_same).cloned().or(file.path.ends_with(symbol).then_some(file)))
    }

    /// A definition with its members, and with the methods by which a call may arrive at it.
    fn with_all_inside(&self, node: &Node) -> Result<Vec<NodeId>> {
        let relations = if node.kind == Kind::Method { &[Relation::Overrides] } else { STRUCTURE };
        Ok([node.id].into_iter().chain(reachable(&self.graph, node.id, Direction::Out, relations)?).collect())
    }

    fn count_uses(&self, member: &Member, nodes: &[NodeId], tally: &mut Tally) -> Result<()> {
        for &node in nodes {
            if self.graph.repo_of(&self.graph.node(node)?.path) != Some(member.repo) {
                continue;
            }
            for edge in self.graph.edges(node, Direction::In)?.iter().filter(|edge| !STRUCTURE.contains(&edge.relation))
            {
                if let Some(row) = self.row_for(member, &edge.path, tally) {
                    row.uses += 1;
                }
            }
        }
        Ok(())
    }

    /// The row of the repo that holds `path`, unless that is the member itself.
    fn row_for<'t>(&self, member: &Member, path: &str, tally: &'t mut Tally) -> Option<&'t mut SiblingUse> {
        let repo = self.graph.repo_of(path).filter(|&repo| repo != member.repo)?;
        let name = if repo.is_empty() { self.viewpoint.repo().to_owned() } else { self.viewpoint.path(repo) };
        Some(tally.entry(name.clone()).or_insert(SiblingUse { repo: name, ..SiblingUse::default() }))
    }
}

type Tally = BTreeMap<String, SiblingUse>;

fn notice(siblings: &[SiblingUse]) -> Option<String> {
    let clause = |SiblingUse { repo, uses, broken }: &SiblingUse| match broken {
        0 => format!("{repo} (references: {uses})"),
        _ => format!("{repo} (references: {uses}, lines that may be broken: {broken})"),
    };
    let mut clauses: Vec<_> = siblings.iter().take(NAMED_REPOS).map(clause).collect();
    clauses.extend(siblings.len().checked_sub(NAMED_REPOS).filter(|&more| more > 0).map(|more| format!("{more} more")));
    (!clauses.is_empty())
        .then(|| format!("Sibling repos use this too: {}. Ask with `all` to see where.", clauses.join(", ")))
}
