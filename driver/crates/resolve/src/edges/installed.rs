//! The second pass over a file: the members that the first left in doubt, with installed packages' types in sight.

use crate::{Edge, Edges, Evaluator, Resolution, Unit, Unresolved, Why};
use graphify_facts::{Name, Relation, Site};
use rustc_hash::{FxHashMap, FxHashSet};

/// What the second pass made of a site. Of the namesakes on one line, the least counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Finding {
    Nothing,
    /// The member is a package's own. A subtype in the repo may still override it.
    Library,
    /// It has edges, and may have more.
    Open,
    Resolved,
}

/// A line, the name of a member, and whether that is called.
type Place = (u32, Name, bool);

impl Edges {
    /// Whether types that were not read could settle any site.
    pub(crate) fn has_doubted_members(&self) -> bool {
        self.0.unresolved.iter().chain(&self.0.unresolved_uses).any(is_doubted_member)
    }

    fn doubted_members(&self) -> FxHashSet<Place> {
        let calls = self.0.unresolved.iter().map(|site| (site, true));
        let sites = calls.chain(self.0.unresolved_uses.iter().map(|site| (site, false)));
        sites
            .filter(|(site, _)| is_doubted_member(site))
            .map(|(site, is_call)| (site.line, site.name, is_call))
            .collect()
    }

    fn take_in(&mut self, findings: &FxHashMap<Place, Finding>) {
        let Resolution { unresolved, unresolved_uses, tally, .. } = &mut self.0;
        for (sites, is_call) in [(unresolved, true), (unresolved_uses, false)] {
            sites.retain_mut(|site| {
                let finding = findings.get(&(site.line, site.name, is_call)).filter(|_| is_doubted_member(site));
                let (why, count) = match finding {
                    None | Some(Finding::Nothing) => return true,
                    Some(Finding::Library) => (Some(Why::LibraryValue), &mut tally.external),
                    Some(Finding::Open) => (Some(Why::Open), &mut tally.resolved),
                    Some(Finding::Resolved) => (None, &mut tally.resolved),
                };
                if is_call && tally.unknown > 0 {
                    *count += 1;
                    tally.unknown -= 1;
                }
                site.why = why.unwrap_or(site.why);
                why.is_some()
            });
        }
    }
}

fn is_doubted_member(site: &Unresolved) -> bool {
    site.through_receiver && matches!(site.why, Why::Unknown | Why::Missing | Why::LibraryValue)
}

impl<'a> Evaluator<'a> {
    /// Adds to the `edges` of the first pass, and takes away the doubts that it can.
    pub(crate) fn settle(&self, unit: &'a Unit<'a>, edges: &mut Edges) {
        let doubted = edges.doubted_members();
        let mut known: FxHashSet<Edge> = edges.0.edges.iter().copied().collect();
        let mut findings = FxHashMap::default();
        for site in &unit.facts.sites {
            let Some((name, true)) = unit.facts.written_name(unit.facts.named_by(site)) else { continue };
            let place = (site.line, name, site.relation == Relation::Calls);
            if doubted.contains(&place) {
                let (found, finding) = self.try_again(unit, site);
                edges.0.edges.extend(found.into_iter().filter(|&edge| known.insert(edge)));
                findings.entry(place).and_modify(|least| *least = finding.min(*least)).or_insert(finding);
            }
        }
        edges.take_in(&findings);
    }

    fn try_again(&self, unit: &'a Unit<'a>, site: &Site) -> (Vec<Edge>, Finding) {
        let mut again = Edges::default();
        self.next_site();
        match site.relation {
            Relation::Calls => self.call_site(unit, site, &mut again),
            _ => self.naming_site(unit, site, &mut again),
        }
        let Resolution { edges, unresolved, unresolved_uses, .. } = again.0;
        let finding = match (edges.is_empty(), unresolved.is_empty() && unresolved_uses.is_empty()) {
            (true, false) => Finding::Nothing,
            (true, true) => Finding::Library,
            (false, false) => Finding::Open,
            (false, true) => Finding::Resolved,
        };
        (edges, finding)
    }
}
