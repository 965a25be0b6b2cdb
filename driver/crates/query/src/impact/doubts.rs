//! What the resolved references do not show: the calls that may mean a changed definition, and the texts that name it.

use graphify_api::{ChangeKind, Problem};
use graphify_index::{Kind, Node, NodeId, Result};
use rustc_hash::FxHashSet;

use super::problem;
use super::rings::{MAX_DEPENDANTS, Reached};
use super::subject::Subject;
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
    /// Why `broken` may not be all. None, if it is.
    pub notices: Vec<String>,
}

impl Query<'_> {
    pub(super) fn doubts(&self, subject: &Subject, starts: &[Node], direct: &[Reached]) -> Result<Doubts> {
        let possible = self.possible(subject, starts, direct)?;
        let mut notices = Vec::new();
        let sites = possible.iter().filter(|site| site.is_at_risk).count();
        let counts = [(sites, "possible")].into_iter().filter(|&(count, _)| count > 0);
        let counts: Vec<String> = counts.map(|(count, list)| format!("{count} under `{list}`")).collect();
        if !counts.is_empty() {
            notices.push(format!("Lines that `broken` does not list may be broken too: {}.", counts.join(" and ")));
        }
        Ok(Doubts { possible, notices })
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
