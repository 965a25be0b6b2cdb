//! What the resolved references do not show: the calls that may mean a changed definition, and the texts that name it.

use graphify_api::{ChangeKind, List, Mention, Omitted, Problem};
use graphify_index::{Coverage, Direction, Kind, Node, NodeId, Result};
use rustc_hash::FxHashSet;

use super::problem;
use super::rings::{MAX_DEPENDANTS, Reached};
use super::subject::Subject;
use crate::cuts::Cuts;
use crate::{Query, terms};

/// A line that may depend on a changed definition.
pub(crate) struct Possible {
    pub caller: NodeId,
    pub line: u32,
    pub callee: String,
    pub problem: Option<Problem>,
    /// If it does, the change has broken it, or may have.
    pub is_at_risk: bool,
}

pub(crate) struct Doubts {
    /// Those at risk come first.
    pub possible: Vec<Possible>,
    /// The likeliest first, and the account of those that even the longest list leaves out.
    pub mentions: (Vec<Mention>, Option<Omitted>),
    /// Why `broken` may not be all. None, if it is.
    pub notices: Vec<String>,
}

impl Query<'_> {
    /// At most `rows` mentions are listed.
    pub(super) fn doubts(&self, subject: &Subject, starts: &[Node], direct: &[Reached], rows: usize) -> Result<Doubts> {
        let possible = self.possible(subject, starts, direct)?;
        let mut notices = Vec::new();
        let sites = possible.iter().filter(|site| site.is_at_risk).count();
        let mentions = self.remaining_mentions(subject, rows, &mut notices)?;
        let texts = mentions.0.len() + mentions.1.as_ref().map_or(0, |cut| cut.count);
        let texts = if subject.broken.is_some() { texts } else { 0 };
        let counts = [(sites, "possible"), (texts, "mentions")].into_iter().filter(|&(count, _)| count > 0);
        let counts: Vec<String> = counts.map(|(count, list)| format!("{count} under `{list}`")).collect();
        if !counts.is_empty() {
            notices.push(format!("Lines that `broken` does not list may be broken too: {}.", counts.join(" and ")));
        }
        notices.extend(self.unnamed_callers(subject)?);
        if notices.is_empty() {
            notices.extend(self.unexplained_name(subject)?);
        }
        Ok(Doubts { possible, mentions, notices })
    }

    /// Where text holds a name that was asked about or that the diff broke, and the graph has no edge.
    fn remaining_mentions(
        &self,
        subject: &Subject,
        rows: usize,
        notices: &mut Vec<String>,
    ) -> Result<(Vec<Mention>, Option<Omitted>)> {
        let breaking = subject.breaking.iter().map(|(node, _)| node);
        // A constructor is written by its type's name.
        let nodes: Vec<Node> =
            breaking.chain(&subject.named).filter(|node| node.kind != Kind::Constructor).cloned().collect();
        let broken = subject.broken.iter().flatten().chain(&subject.doubtful);
        let mut known: FxHashSet<(String, u32)> = broken.map(|it| (it.path.clone(), it.line)).collect();
        for node in nodes.iter().take_while(|_| !self.deadline.has_passed()) {
            known.extend(self.graph.edges(node.id, Direction::In)?.into_iter().map(|edge| (edge.path, edge.line)));
        }
        let (writings, mut cuts) = (self.writings(&nodes, Coverage::Strings)?, Cuts::new(rows));
        let is_known = |path: &str, line| known.contains(&(path.to_owned(), line));
        let mentions = self.mentions(&nodes, &writings, is_known, &mut cuts, notices)?;
        Ok((mentions, cuts.omitted.into_iter().find(|cut| cut.list == List::Mentions)))
    }

    /// The lines that may be broken, and the unresolved calls that could mean a changed or removed definition.
    fn possible(&self, subject: &Subject, starts: &[Node], direct: &[Reached]) -> Result<Vec<Possible>> {
        let doubtful = subject.doubtful.iter().map(|lost| Possible {
            caller: lost.source,
            line: lost.line,
            callee: terms::symbol(&lost.target),
            problem: problem(lost.breakage),
            is_at_risk: true,
        });
        let mut possible: Vec<_> = doubtful.collect();
        let known = subject.broken.iter().flatten().chain(&subject.doubtful);
        let mut lines: FxHashSet<(NodeId, u32)> = known.map(|broken| (broken.source, broken.line)).collect();
        let mut listed: FxHashSet<_> = starts.iter().chain(direct.iter().map(|it| &it.node)).map(|it| it.id).collect();

        let reshaped = subject.breaking.iter().filter(|(_, change)| *change == ChangeKind::Signature);
        let at_risk = subject.removed.iter().chain(reshaped.map(|(node, _)| node)).map(|node| (node, true));
        let mut asked = FxHashSet::default();
        for (callee, is_at_risk) in at_risk.chain(starts.iter().map(|node| (node, false))) {
            // A constructor is called by its type's name; a call by its own is another type's call to its base.
            if callee.kind == Kind::Constructor || !asked.insert((&callee.name, callee.kind)) {
                continue;
            }
            let room = MAX_DEPENDANTS.saturating_sub(possible.len());
            if room == 0 || self.deadline.has_passed() {
                break;
            }
            for call in self.graph.possible_callers(callee, room)?.rows {
                let (caller, line) = (call.caller, call.line);
                // Each line at risk needs a look, whatever else its function is listed for.
                if lines.insert((caller, line)) && (listed.insert(caller) || is_at_risk) {
                    possible.push(Possible { caller, line, callee: terms::symbol(callee), problem: None, is_at_risk });
                }
            }
        }
        Ok(possible)
    }
}
