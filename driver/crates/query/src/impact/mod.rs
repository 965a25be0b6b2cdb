//! `impact`: what depends on some definitions or on a diff, and what the diff broke.

mod doubts;
pub(crate) mod readers;
pub(crate) mod rings;
mod subject;
mod unseen;

use std::path::Path;

use graphify_api::limits::{DEFAULT_ROWS, MAX_ROWS};
use graphify_api::{
    Answer, BrokenReference, Definition, Dependant, Impact, ImpactRequest, List, Problem, Relation, Reply, Ring,
    TestRuns,
};
use graphify_index::{Breakage, Direction, Node, Result};
use rustc_hash::FxHashSet;

use crate::cuts::Cuts;
use crate::sources::Sources;
use crate::test_runs::{Seeds, is_prose};
use crate::{Query, terms};
use doubts::Doubts;
use readers::is_template;
use rings::{Reached, Rings};
use subject::Subject;

/// The size that a reply keeps to when no `limit` is given, as far as cutting all but `broken` and `changed` gets it.
const REPLY_BYTES: usize = 4000;
/// How many tests of each kind are then listed. The commands run them all.
const LISTED_TESTS: usize = 4;
/// Mentions, other files and routes keep this many rows.
const FEW_ROWS: usize = 4;

/// All that was found, before it is cut to a reply's size.
pub(crate) struct Findings {
    pub subject: Subject,
    pub rings: Rings,
    pub doubts: Doubts,
    pub routes: Vec<Node>,
    pub tests: TestRuns,
}

impl Query<'_> {
    /// The reply of `graphify_impact` about the repo at `root`.
    pub fn impact(mut self, request: &ImpactRequest, root: &Path) -> Result<Reply> {
        let subject = match request.symbols.as_slice() {
            [] => self.diff_subject(root, request.revision())?,
            names => self.named_subject(names)?,
        };
        let findings = match subject {
            Ok(subject) => self.assess(subject, request.ring_limit(), request.row_limit().unwrap_or(LISTED_TESTS))?,
            Err(miss) => return Ok(self.reply(Answer::NotFound(miss), Vec::new())),
        };
        let mut sources = Sources::new(&self.graph);
        if let Some(limit) = request.row_limit() {
            return self.impact_reply(&findings, &mut sources, limit, |_| limit);
        }
        let limit = DEFAULT_ROWS as usize;
        let mut rows = limit;
        loop {
            // The nearer a row is to the change, the more it is worth.
            let reply = self.impact_reply(&findings, &mut sources, limit, |distance| rows >> distance)?;
            let mut shown = reply.clone();
            shown.shorten();
            if rows == 1 || shown.to_json().to_string().len() <= REPLY_BYTES {
                return Ok(reply);
            }
            rows -= 1;
        }
    }

    pub(crate) fn assess(&self, subject: Subject, depth: usize, listed_tests: usize) -> Result<Findings> {
        let nodes = |ids: &[_]| ids.iter().map(|&id| self.graph.node(id)).collect::<Result<Vec<Node>>>();
        let rings = rings::of_subject(&self.graph, &subject, depth, self.deadline)?;
        let mut starts = nodes(&subject.starts)?;
        starts.extend(nodes(&self.holders(subject.broken.as_deref().unwrap_or_default())?)?);
        let direct = rings.rings.first().map_or(&[][..], Vec::as_slice);
        let doubts =
            self.doubts(&subject, &starts, direct, listed_tests.clamp(DEFAULT_ROWS as usize, MAX_ROWS as usize))?;
        // Settings may take a version from CHANGELOG.md, and an entry there is still no reason to run every test. Nor
        // is a string that looks like the name of a template whose renderers are known.
        let (mut hinted, mut named): (Vec<_>, Vec<_>) = subject.other_paths.iter().partition(|path| is_prose(path));
        for template in starts.iter().filter(|node| is_template(&node.path)) {
            let is_rendered = !self.graph.links(template.id.file(), Direction::In)?.is_empty();
            if is_rendered { hinted.push(&template.path) } else { named.push(&template.path) }
        }
        let (readers, likely) = (self.readers_of(named.into_iter())?, self.readers_of(hinted.into_iter())?);
        starts.extend(readers);
        let mut at_risk: Vec<_> =
            doubts.possible.iter().filter(|site| site.is_at_risk).map(|site| site.caller).collect();
        at_risk.extend(likely.iter().map(|reader| reader.id));
        let seeds = Seeds { changed: starts, at_risk, other_files: &subject.other_paths };
        let (tests, routes) = self.test_runs(&seeds, listed_tests)?;
        Ok(Findings { subject, rings, doubts, routes, tests })
    }

    /// `limit` is for what the change did and broke. `rows` gives the length of the other lists from their distance: 0
    /// for direct dependants, 1 for the next ring and so on.
    fn impact_reply(
        &self,
        Findings { subject, rings, doubts, routes, tests }: &Findings,
        sources: &mut Sources,
        limit: usize,
        rows: impl Fn(usize) -> usize,
    ) -> Result<Reply> {
        let mut notices = subject.notices.clone();
        notices.extend(doubts.notices.iter().chain(&rings.cut).cloned());
        let mut cuts = Cuts::new(limit);
        let changed = cuts.first(List::Changed, subject.changed.iter().collect()).into_iter().cloned().collect();
        let broken = subject.broken.as_ref().map(|all| {
            let shown = cuts.first(List::Broken, all.iter().collect()).into_iter().map(|reference| {
                Ok(BrokenReference {
                    symbol: terms::symbol(&self.graph.node(reference.source)?),
                    site: self.viewpoint.site(&reference.path, reference.line),
                    code: sources.line(&reference.path, reference.line),
                    missing: terms::symbol(&reference.target),
                    problem: problem(reference.breakage),
                })
            });
            shown.collect::<Result<Vec<_>>>()
        });
        cuts.limit = rows(0).max(FEW_ROWS.min(limit));
        let other_files = cuts.first(List::OtherFiles, subject.other_files.iter().collect());
        let (all_mentions, unlisted) = &doubts.mentions;
        let mentions: Vec<_> = all_mentions.iter().take(cuts.limit).cloned().collect();
        let left_out = all_mentions.len() - mentions.len();
        match unlisted {
            Some(cut) => cuts.note_with(List::Mentions, cut.count + left_out, cut.next_step.clone()),
            None => cuts.note(List::Mentions, all_mentions.len()),
        }
        cuts.limit = rows(1).max(FEW_ROWS.min(limit));
        let routes = cuts.first(List::Routes, routes.iter().collect());

        let only = if let [only] = subject.changed.as_slice() { Some(&only.symbol) } else { None };
        let unless_only = |symbol: String| Some(symbol).filter(|symbol| Some(symbol) != only);
        let mut listed = Vec::new();
        for (distance, ring) in rings.rings.iter().enumerate() {
            let dependants = ring.iter().take(rows(distance)).map(|it| self.dependant(subject, it, unless_only));
            let files = ring.iter().map(|reached| &reached.node.path).collect::<FxHashSet<_>>().len();
            listed.push(Ring {
                depth: distance + 1,
                count: ring.len(),
                files,
                dependants: dependants.collect::<Result<_>>()?,
            });
        }
        let left_out = listed.iter().map(|ring| ring.count - ring.dependants.len()).sum();
        let widest = listed.iter().map(|ring| ring.count).max().unwrap_or_default();
        cuts.note_with(List::Rings, left_out, next_step(limit, widest));

        let possible = &doubts.possible;
        let shown = possible.iter().take(rows(1).max(1)).map(|site| {
            let Definition { symbol, at } = self.viewpoint.definition(&self.graph.node(site.caller)?);
            let (on, line, problem) = (unless_only(site.callee.clone()), Some(site.line), site.problem);
            Ok(Dependant { symbol, at, relation: Relation::Calls, on, line, via: None, problem })
        });
        let shown = shown.collect::<Result<Vec<_>>>()?;
        cuts.note_with(List::Possible, possible.len() - shown.len(), next_step(limit, possible.len()));

        let impact = Impact {
            base: subject.base.clone(),
            changed,
            other_files: other_files.into_iter().cloned().collect(),
            broken: broken.transpose()?,
            may_be_broken: subject.has_gaps || !doubts.notices.is_empty(),
            mentions,
            rings: listed,
            beyond_depth: Some(rings.beyond).filter(|&count| count > 0),
            routes: routes.into_iter().map(|route| self.viewpoint.definition(route)).collect(),
            possible: shown,
            tests: tests.clone(),
            omitted: cuts.omitted,
        };
        Ok(self.reply(Answer::Impact(Box::new(impact)), notices))
    }

    fn dependant(
        &self,
        subject: &Subject,
        Reached { node, on, edge, .. }: &Reached,
        named: impl Fn(String) -> Option<String>,
    ) -> Result<Dependant> {
        let Definition { symbol, at } = self.viewpoint.definition(node);
        let symbol_of = |id| subject.node(&self.graph, id).map(|node| terms::symbol(&node));
        Ok(Dependant {
            symbol,
            at,
            relation: terms::relation(edge.relation),
            on: named(symbol_of(*on)?),
            line: (edge.path == node.path).then_some(edge.line),
            via: (edge.target != *on).then(|| symbol_of(edge.target)).transpose()?,
            problem: None,
        })
    }
}

pub(crate) fn problem(breakage: Breakage) -> Option<Problem> {
    match breakage {
        Breakage::Name => None,
        Breakage::MissingArgument => Some(Problem::MissingArgument),
        Breakage::ExtraArgument => Some(Problem::ExtraArgument),
        Breakage::UnknownLabel => Some(Problem::UnknownLabel),
        Breakage::Override => Some(Problem::NoLongerOverrides),
    }
}

fn next_step(limit: usize, rows: usize) -> String {
    let most = MAX_ROWS as usize;
    if limit < most { format!("set limit to {}", rows.min(most)) } else { "ask about fewer symbols".into() }
}
