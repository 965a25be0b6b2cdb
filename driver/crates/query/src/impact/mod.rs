//! `impact`: what depends on some definitions or on a diff, and what the diff broke.

pub(crate) mod rings;
mod subject;

use std::path::Path;

use graphify_api::limits::{DEFAULT_ROWS, MAX_ROWS};
use graphify_api::{
    Answer, BrokenReference, Definition, Dependant, Impact, ImpactRequest, List, Relation, Reply, Ring, TestRuns,
};
use graphify_index::{Kind, Node, PossibleCall, Result};
use rustc_hash::FxHashSet;

use crate::cuts::Cuts;
use crate::sources::Sources;
use crate::{Query, terms};
use rings::{MAX_DEPENDANTS, Reached, Rings};
use subject::Subject;

/// The size that a reply keeps to when no `limit` is given.
const REPLY_BYTES: usize = 4000;
/// How many tests of each kind are then listed. The commands run them all.
const LISTED_TESTS: usize = 4;

/// All that was found, before it is cut to a reply's size.
struct Findings {
    subject: Subject,
    rings: Vec<Vec<Reached>>,
    /// Each with the symbol that it may call.
    possible: Vec<(PossibleCall, String)>,
    tests: TestRuns,
}

impl Query<'_> {
    /// The reply of `graphify_impact` about the repo at `root`.
    pub fn impact(mut self, request: &ImpactRequest, root: &Path) -> Result<Reply> {
        let subject = match request.symbols.as_slice() {
            [] => self.diff_subject(root, request.revision())?,
            names => self.named_subject(names)?,
        };
        let mut subject = match subject {
            Ok(subject) => subject,
            Err(miss) => return Ok(self.reply(Answer::NotFound(miss), Vec::new())),
        };
        let Rings { rings, is_cut } = rings::rings(&self.graph, &subject.starts, request.ring_limit())?;
        if is_cut {
            subject.notices.push(format!("The search stopped at {MAX_DEPENDANTS} dependants; there are more."));
        }
        let starts = subject.starts.iter().map(|&id| self.graph.node(id)).collect::<Result<Vec<Node>>>()?;
        let tests = self.test_runs(&starts, request.row_limit().unwrap_or(LISTED_TESTS))?;
        let possible = self.possible(starts, &subject, &rings)?;
        let findings = Findings { subject, rings, possible, tests };

        let mut sources = Sources::new(&self.graph);
        if let Some(limit) = request.row_limit() {
            return self.impact_reply(&findings, &mut sources, limit, |_| limit);
        }
        let mut limit = DEFAULT_ROWS as usize;
        loop {
            // The nearer a row is to the change, the more it is worth.
            let reply = self.impact_reply(&findings, &mut sources, limit, |distance| limit >> distance)?;
            let mut shown = reply.clone();
            shown.shorten();
            if limit == 1 || shown.to_json().to_string().len() <= REPLY_BYTES {
                return Ok(reply);
            }
            limit -= 1;
        }
    }

    /// The unresolved calls that could mean a start, or a removed definition that has left no namesake.
    pub(crate) fn possible(
        &self,
        starts: Vec<Node>,
        subject: &Subject,
        rings: &[Vec<Reached>],
    ) -> Result<Vec<(PossibleCall, String)>> {
        let mut callees = starts;
        for node in &subject.removed {
            if self.graph.nodes_named(&node.name)?.iter().all(|other| other.name != node.name) {
                callees.push(node.clone());
            }
        }
        let direct = rings.first().into_iter().flatten().map(|reached| reached.node.id);
        let mut listed: FxHashSet<_> = subject.starts.iter().copied().chain(direct).collect();
        let mut asked = FxHashSet::default();
        let doubtful = subject.doubtful.iter().map(|lost| {
            (
                PossibleCall { caller: lost.source, path: lost.path.clone(), line: lost.line, is_remote: false },
                terms::symbol(&lost.target),
            )
        });
        let mut possible: Vec<_> = doubtful.collect();
        // A constructor is called by its type's name; a call by its own is another type's call to its base.
        for callee in
            callees.iter().filter(|node| node.kind != Kind::Constructor && asked.insert((&node.name, node.kind)))
        {
            let calls = self.graph.possible_callers(callee, MAX_DEPENDANTS.saturating_sub(possible.len()))?.rows;
            possible.extend(
                calls.into_iter().filter(|call| listed.insert(call.caller)).map(|call| (call, terms::symbol(callee))),
            );
        }
        Ok(possible)
    }

    /// `rows` gives the length of a list from its distance: 0 for direct dependants, 1 for the next ring and so on.
    fn impact_reply(
        &self,
        Findings { subject, rings, possible, tests }: &Findings,
        sources: &mut Sources,
        limit: usize,
        rows: impl Fn(usize) -> usize,
    ) -> Result<Reply> {
        let mut cuts = Cuts::new(limit);
        let changed = cuts.first(List::Changed, subject.changed.iter().collect()).into_iter().cloned().collect();
        let other_files = cuts.first(List::OtherFiles, subject.other_files.clone());
        let broken = subject.broken.as_ref().map(|all| {
            let shown = cuts.first(List::Broken, all.iter().collect()).into_iter().map(|reference| {
                Ok(BrokenReference {
                    symbol: terms::symbol(&self.graph.node(reference.source)?),
                    site: self.viewpoint.site(&reference.path, reference.line),
                    code: sources.line(&reference.path, reference.line),
                    missing: terms::symbol(&reference.target),
                })
            });
            shown.collect::<Result<Vec<_>>>()
        });

        let only = if let [only] = subject.changed.as_slice() { Some(&only.symbol) } else { None };
        let unless_only = |symbol: String| Some(symbol).filter(|symbol| Some(symbol) != only);
        let mut listed = Vec::new();
        for (distance, ring) in rings.iter().enumerate() {
            let dependants = ring.iter().take(rows(distance)).map(|reached| self.dependant(reached, unless_only));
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

        let shown = possible.iter().take(rows(1).max(1)).map(|(call, callee)| {
            let Definition { symbol, at } = self.viewpoint.definition(&self.graph.node(call.caller)?);
            let on = unless_only(callee.clone());
            Ok(Dependant { symbol, at, relation: Relation::Calls, on, line: Some(call.line), via: None })
        });
        let shown = shown.collect::<Result<Vec<_>>>()?;
        cuts.note_with(List::Possible, possible.len() - shown.len(), next_step(limit, possible.len()));

        let impact = Impact {
            base: subject.base.clone(),
            changed,
            other_files,
            broken: broken.transpose()?,
            rings: listed,
            possible: shown,
            tests: tests.clone(),
            omitted: cuts.omitted,
        };
        Ok(self.reply(Answer::Impact(Box::new(impact)), subject.notices.clone()))
    }

    fn dependant(
        &self,
        Reached { node, on, edge }: &Reached,
        named: impl Fn(String) -> Option<String>,
    ) -> Result<Dependant> {
        let Definition { symbol, at } = self.viewpoint.definition(node);
        let symbol_of = |id| self.graph.node(id).map(|node| terms::symbol(&node));
        Ok(Dependant {
            symbol,
            at,
            relation: terms::relation(edge.relation),
            on: named(symbol_of(*on)?),
            line: (edge.path == node.path).then_some(edge.line),
            via: (edge.target != *on).then(|| symbol_of(edge.target)).transpose()?,
        })
    }
}

fn next_step(limit: usize, rows: usize) -> String {
    let most = MAX_ROWS as usize;
    if limit < most { format!("set limit to {}", rows.min(most)) } else { "ask about fewer symbols".into() }
}
